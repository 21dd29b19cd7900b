#include "tests/profile/capture.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static char text[1 << 16];
static int ends[2];
static int saved;

void capture_start(void) {
    CHECK(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK, 0, ends) == 0);
    saved = dup(STDERR_FILENO);
    (void)dup2(ends[1], STDERR_FILENO);
}

void profile_start(void) {
    (void)setenv("RILL_PROFILE", "1", 1); // NOLINT(concurrency-mt-unsafe): no stream is running
    capture_start();
}

int capture_stop(void) {
    int writes = 0;
    size_t size = 0;
    (void)dup2(saved, STDERR_FILENO);
    for (ssize_t n; (n = read(ends[0], text + size, sizeof text - 1 - size)) > 0; writes++)
        size += (size_t)n;
    text[size] = '\0';
    (void)close(saved);
    (void)close(ends[0]);
    (void)close(ends[1]);
    return writes;
}

const char *captured(void) {
    return text;
}

double number_after(const char *words) {
    const char *const found = strstr(text, words);
    return found ? strtod(found + strlen(words), NULL) : -1;
}

bool has_row(int64_t in, int64_t out, const char *label) {
    char counts[2][24] = {"-", "-"};
    char row[256];
    if (in != DASH) (void)snprintf(counts[0], sizeof counts[0], "%" PRId64, in);
    if (out != DASH) (void)snprintf(counts[1], sizeof counts[1], "%" PRId64, out);
    (void)snprintf(row, sizeof row, " %13s %13s  %s", counts[0], counts[1], label);
    return strstr(text, row) != NULL;
}

#include "tool/label.h"

#include "tool/hash.h"

#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FINGERPRINT_SIZE = 48 };

/* With its length, so that no text can pass for another line. */
static void write_text(FILE *out, const char *key, const char *text) {
    if (text) (void)fprintf(out, "%s %zu %s\n", key, strlen(text), text);
}

/* Simulations name their files alike, run after run, so a sample of the bytes is hashed.
 * Neither the folder nor the date counts, since each node may read a copy of its own. */
static void fingerprint(const char *path, char out[FINGERPRINT_SIZE]) {
    enum { BLOCK = 4096, STEPS = 16 };
    struct stat file = {0};
    uint64_t hash = CLI_HASH_START;
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    (void)fstat(fd, &file);
    const off_t last = file.st_size > BLOCK ? file.st_size - BLOCK : 0;
    for (off_t step = 0; step <= STEPS; step++) {
        uint8_t block[BLOCK];
        const ssize_t n = pread(fd, block, BLOCK, last - last / STEPS * step);
        if (n > 0) hash = cli_hash(hash, block, (size_t)n);
    }
    (void)close(fd);
    (void)snprintf(out, FINGERPRINT_SIZE, "\n%jd %016" PRIx64 " ", (intmax_t)file.st_size, hash);
}

void cli_label_write_file(FILE *out, const char *path) {
    char line[FINGERPRINT_SIZE];
    fingerprint(path, line);
    (void)fputs(line + 1, out);
    write_text(out, "file", basename(path));
}

bool cli_label_has_file(const char *label, const char *path) {
    char line[FINGERPRINT_SIZE];
    fingerprint(path, line);
    return strstr(label, line);
}

void cli_label_write(FILE *out, const cli_options *o) {
    /* A rill that has no --log must not take its part for an ordinary histogram's. */
    (void)fprintf(out, "rill %s%s %zu %zu %d %a %a\n", o->command->name, o->log ? "-log" : "",
                  o->bins, o->count, o->smallest, o->range.low, o->range.high);
    if (o->filtered)
        (void)fprintf(out, "where %a %a %.0Lf %.0Lf\n", o->where.low, o->where.high, o->where.first,
                      o->where.last);
    write_text(out, "slice", o->file.slice);
    write_text(out, "field", o->file.field);
    write_text(out, "dtype", o->file.dtype);
    write_text(out, "dataset", o->dataset);
    if (o->no_decode) (void)fputs("no-decode\n", out);
    if (o->offset) (void)fprintf(out, "offset %" PRIu64 "\n", o->offset);
    if (o->skip_absent) (void)fputs("skip-absent\n", out);
    for (size_t i = 0; i < o->operand_count; i++) cli_label_write_file(out, o->operands[i]);
}

bool cli_label_read(const char *label, const cli_command *const *commands, cli_options *o) {
    if (strncmp(label, "rill ", 5) != 0) return false;
    label += 5;
    o->log = strncmp(label, "hist-log ", 9) == 0;
    const size_t length = strcspn(label, o->log ? "-" : " ");
    const cli_command *const *c = commands;
    while (*c && (strlen((*c)->name) != length || strncmp(label, (*c)->name, length) != 0)) c++;
    if (!*c) return false;
    char *at;
    o->command = *c;
    o->bins = strtoull(label + strcspn(label, " "), &at, 10);
    o->count = strtoull(at, &at, 10);
    o->smallest = strtoull(at, &at, 10);
    o->range.low = strtod(at, &at);
    o->range.high = strtod(at, &at);
    return *at == '\n' && (!((*c)->options & CLI_OPTIONS_HIST) ||
                           (isfinite(o->range.low) && isfinite(o->range.high)));
}

#include "tests/fuzz/target.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *seed_folder;

void broken(const char *file, int line, const char *condition) {
    (void)fprintf(stderr, "%s:%d: %s is false; last error: %s\n", file, line, condition,
                  rill_last_error());
    abort();
}

void *copy_of(const void *bytes, size_t size, size_t extra) {
    void *const copy = calloc(size + extra ? size + extra : 1, 1);
    REQUIRE(copy);
    return memcpy(copy, bytes, size);
}

void add_seed(const void *head, size_t head_size, const void *rest, size_t rest_size) {
    static unsigned count;
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/seed-%03u", seed_folder, count++);
    FILE *const file = fopen(path, "wb");
    REQUIRE(file);
    REQUIRE(fwrite(head, 1, head_size, file) == head_size);
    REQUIRE(fwrite(rest, 1, rest_size, file) == rest_size);
    REQUIRE(fclose(file) == 0);
}

/* libFuzzer calls this before it reads its corpus, the folder that is its last argument. */
int LLVMFuzzerInitialize(const int *argc, char **const *argv) {
    seed_folder = (*argv)[*argc - 1];
    if (getenv("RILL_FUZZ_MAKE_SEEDS")) make_seeds();
    return 0;
}

#include "cli/ranks.h"

const bool cli_has_ranks = false;

void cli_ranks_begin(void) {}

void cli_ranks_end(void) {}

void cli_ranks_shard(rill_stream *s, const char *const *paths, size_t n) {
    (void)s, (void)paths, (void)n;
}

rill_status cli_ranks_merge(rill_status so_far, rill_partial *partial) {
    (void)partial;
    return so_far;
}

#include "tool/ranks.h"

#include <stdlib.h>
#include <string.h>

const bool cli_has_ranks = false;

void cli_ranks_begin(void) {}

void cli_ranks_end(void) {}

void cli_ranks_shard(rill_stream *s, const char *const *paths, size_t n) {
    (void)s, (void)paths, (void)n;
}

size_t cli_rank(void) {
    return 0;
}

size_t cli_rank_count(void) {
    return 1;
}

rill_status cli_ranks_agree(rill_status so_far) {
    return so_far;
}

rill_status cli_ranks_gather(rill_status so_far, const void *bytes, size_t size, char **all,
                             size_t *total) {
    *all = so_far ? NULL : calloc(size + 1, 1);
    *total = *all ? size : 0;
    if (!*all) return so_far ? so_far : rill_fail(RILL_ERR_NO_MEMORY, "out of memory");
    if (size) memcpy(*all, bytes, size);
    return RILL_OK;
}

rill_status cli_ranks_merge(rill_status so_far, rill_partial *partial) {
    (void)partial;
    return so_far;
}

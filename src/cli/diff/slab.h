/* The boxes in which two datasets of one shape are read. Where they can, they hold whole chunks of
 * both, so that none is decompressed again for the next box. */
#ifndef RILL_CLI_DIFF_SLAB_H
#define RILL_CLI_DIFF_SLAB_H

#include "cli/diff/side.h"

#include <rill/slice.h>

typedef struct diff_slab {
    const rill_dimension *dimensions;
    size_t rank;
    uint64_t start[RILL_SLICE_MAX_ITEMS];
    uint64_t lengths[RILL_SLICE_MAX_ITEMS]; /* unless the dataset ends sooner */
} diff_slab;

enum {
    DIFF_SLICE_SIZE = RILL_SLICE_MAX_ITEMS * sizeof ",18446744073709551615:18446744073709551615"
};

/* No later one is larger. */
rill_status diff_slab_first(diff_slab *slab, const diff_variable pair[2], int threads);

/* False after the last. */
bool diff_slab_next(diff_slab *slab);

uint64_t diff_slab_size(const diff_slab *slab);

/* Returns the text, or null for a scalar. */
const char *diff_slab_slice(const diff_slab *slab, char text[DIFF_SLICE_SIZE]);

/* The flat index in the dataset of the slab's cell i. */
uint64_t diff_slab_position(const diff_slab *slab, uint64_t i);

#endif

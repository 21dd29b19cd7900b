/* An order in which a collector would like to get the positions of a C-order array. */
#ifndef RILL_PIPELINE_TILING_H
#define RILL_PIPELINE_TILING_H

#include <rill/view.h>

/* Some of the array's axes, the fastest first. */
typedef struct rill_strides {
    size_t rank;
    uint64_t length[RILL_MAX_BOX_RANK];
    uint64_t pitch[RILL_MAX_BOX_RANK]; /* in positions */
} rill_strides;

/* The array is rows of consecutive positions, each cut into pieces. For each place on the outer
 * axes and for each piece, the order takes that piece of all the rows on the inner axes. */
typedef struct rill_tiling {
    uint64_t extent; /* the number of positions */
    uint64_t row;
    uint64_t piece; /* the last of a row may be shorter */
    rill_strides outer;
    rill_strides inner;
} rill_tiling;

/* False for a zeroed one, which stands for the positions' own order. */
static inline bool rill_is_tiled(const rill_tiling *t) {
    return t->inner.rank > 0;
}

#endif

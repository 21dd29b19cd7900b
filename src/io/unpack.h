/* Turns stored values into a stream's elements. */
#ifndef RILL_IO_UNPACK_H
#define RILL_IO_UNPACK_H

#include "io/cf.h"

/* The loops here take whole blocks, so that they vectorise without a remainder. So the values and
 * every buffer must be aligned, and have this many bytes after their end. */
#define RILL_UNPACK_BLOCK 32
#define RILL_UNPACK_SLACK (RILL_UNPACK_BLOCK * sizeof(double))

typedef struct rill_unpacker {
    void *scratch[2];  /* each with room for a batch of doubles */
    uint8_t *masks[2]; /* and for its mask */
    rill_kind kind;    /* of the elements, which holds all results exactly */
} rill_unpacker;

/* Returns n values of `dtype` as elements: `values` itself if they need no change, and otherwise a
 * scratch buffer. A masked float is NaN. If any integer is masked, *mask is set to all that are
 * not. */
const void *rill_unpack(const rill_unpacker *unpacker, const void *values, size_t n,
                        rill_dtype dtype, const rill_cf *cf, const uint8_t **mask);

#endif

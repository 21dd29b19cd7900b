/* Turns stored values into a stream's elements. */
#ifndef RILL_IO_DECODE_H
#define RILL_IO_DECODE_H

#include "io/dtype.h"

/* The loops here take whole blocks, so that they vectorise without a remainder. Every buffer must
 * have room for n values rounded up to a multiple of this, and be aligned for them. */
#define RILL_DECODE_BLOCK 32

typedef struct rill_decoder {
    void *scratch[2]; /* each with room for a batch of doubles */
} rill_decoder;

/* Returns n values of `dtype` as elements of `kind`, which holds them all exactly. The result is
 * `values` itself if they need no change, and is otherwise in the scratch buffers. */
const void *rill_decode(const rill_decoder *decoder, const void *values, size_t n, rill_dtype dtype,
                        rill_kind kind);

#endif

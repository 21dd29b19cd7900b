/* Moving boxes of values about in memory. No lock is needed. */
#ifndef RILL_IO_HDF5_BOX_H
#define RILL_IO_HDF5_BOX_H

#include "base/arith.h"

#include <rill/slice.h>

typedef struct rill_h5_span {
    uint64_t count;
    uint64_t from; /* strides, in bytes */
    uint64_t to;
} rill_h5_span;

/* Values have 1, 2, 4 or 8 bytes. */
void rill_h5_copy(const rill_h5_span *axis, uint32_t rank, size_t size, const uint8_t *from,
                  uint8_t *to);

static inline void rill_h5_fill(const void *value, size_t size, uint64_t count, void *to) {
    rill_h5_copy(&(rill_h5_span){count, 0, size}, 1, size, value, to);
}

/* How many of a range's indexes, which rise, are below the extent. */
static inline uint64_t rill_h5_stored(rill_slice_range range, uint64_t extent) {
    if (range.start >= extent) return 0;
    return rill_least(range.count, rill_divide_up(extent - range.start, (uint64_t)range.step));
}

#endif

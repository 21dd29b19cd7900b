/* Moving boxes of values about in memory. No lock is needed. */
#ifndef RILL_IO_HDF5_BOX_H
#define RILL_IO_HDF5_BOX_H

#include <stddef.h>
#include <stdint.h>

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

#endif

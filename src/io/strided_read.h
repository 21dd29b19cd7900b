/* Reads a box of an array from a file in few calls, however it is laid out there. */
#ifndef RILL_IO_STRIDED_READ_H
#define RILL_IO_STRIDED_READ_H

#include "io/axes.h"

/* The size of one read: large enough to hide the call, and small enough to stay in L2. */
#define RILL_PIECE ((size_t)256 << 10)

typedef struct rill_strided_file {
    int fd;
    size_t value_size; /* 1, 2, 4 or 8 */
    uint8_t *window;   /* RILL_PIECE bytes of scratch */
} rill_strided_file;

/* Copies the values of `box`, whose first is at `offset` in the file, to where its steps put them
 * in `to`. The box has elements, and is left changed. */
rill_status rill_read_strided(const rill_strided_file *from, uint64_t offset, rill_axes *box,
                              uint8_t *to);

/* The same from memory, where the strides are positive. The axes are left as they were. */
void rill_copy_box(const uint8_t *from, rill_axis *axis, uint32_t rank, size_t size, uint8_t *to);

#endif

/* Copies between layouts. */
#ifndef RILL_KERNELS_STRIDED_COPY_H
#define RILL_KERNELS_STRIDED_COPY_H

#include <stddef.h>

/* Copies n items of `size` bytes, which need no alignment. Strides are in bytes. */
void rill_copy_strided(void *restrict out, size_t out_stride, const void *restrict in,
                       ptrdiff_t in_stride, size_t size, size_t n);

#endif

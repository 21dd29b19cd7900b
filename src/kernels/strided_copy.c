#include "kernels/strided_copy.h"

#include <string.h>

/* Moves each item as its first and last `piece` bytes, which may overlap, so that items of up to
 * twice that size cost no call. */
static inline __attribute__((always_inline)) void copy(char *restrict out, size_t out_stride,
                                                       const char *restrict in, ptrdiff_t in_stride,
                                                       size_t size, size_t piece, size_t n) {
#pragma GCC unroll 4
    for (size_t i = 0; i < n; i++) {
        const char *const from = in + (ptrdiff_t)i * in_stride;
        char *const to = out + i * out_stride;
        memcpy(to, from, piece);
        if (size != piece) memcpy(to + size - piece, from + size - piece, piece);
    }
}

void rill_copy_strided(void *restrict out, size_t out_stride, const void *restrict in,
                       ptrdiff_t in_stride, size_t size, size_t n) {
    if (size == 1)
        copy(out, out_stride, in, in_stride, 1, 1, n);
    else if (size == 4)
        copy(out, out_stride, in, in_stride, 4, 4, n);
    else if (size == 8)
        copy(out, out_stride, in, in_stride, 8, 8, n);
    else if (size < 4)
        copy(out, out_stride, in, in_stride, size, 2, n);
    else if (size < 8)
        copy(out, out_stride, in, in_stride, size, 4, n);
    else if (size < 16)
        copy(out, out_stride, in, in_stride, size, 8, n);
    else if (size <= 32)
        copy(out, out_stride, in, in_stride, size, 16, n);
    else if (size <= 64)
        copy(out, out_stride, in, in_stride, size, 32, n);
    else
        copy(out, out_stride, in, in_stride, size, size, n);
}

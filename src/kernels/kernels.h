/* rill's own vector loops. The bodies in forms/ are compiled once for each instruction set, and
 * every form gives the same results. No kernel reads past its input or takes more than
 * RILL_KERNEL_MAX elements. */
#ifndef RILL_KERNELS_KERNELS_H
#define RILL_KERNELS_KERNELS_H

#include "kernels/ahead.h"

#include <rill/types.h>

#define RILL_KERNEL_MAX 1024

/* A mask has a byte an element, which is not zero for those kept. Masks and outputs must have 64
 * bytes of slack. */
typedef struct rill_kernel_table {
    size_t (*count_kept)(const uint8_t *mask, size_t n);
    /* Copies the kept elements to `out`, which has room for all n, and returns their number. */
    size_t (*compress)(const void *in, size_t size, const uint8_t *mask, size_t n, void *out,
                       rill_ahead *ahead);
    /* Writes the indexes of the kept, and returns their number. */
    size_t (*kept_offsets)(const uint8_t *mask, size_t n, uint64_t *out);
    /* For f32 and f64. Returns true if there is no NaN, and otherwise writes the mask. */
    bool (*mask_not_nan)(const void *in, rill_kind kind, size_t n, uint8_t *mask,
                         rill_ahead *ahead);
} rill_kernel_table;

/* The table for rill_active_isa(). */
const rill_kernel_table *rill_kernels(void);

extern const rill_kernel_table rill_kernels_portable;
#ifdef __x86_64__
extern const rill_kernel_table rill_kernels_avx2;
extern const rill_kernel_table rill_kernels_avx512;
#endif

#endif

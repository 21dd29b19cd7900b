/* Bounds and fills, turned exactly and once into ranges of a type's keys (key.h), so that no
 * element is ever converted. */
#ifndef RILL_KERNELS_KEY_RANGE_H
#define RILL_KERNELS_KEY_RANGE_H

#include "kernels/kernels.h"

#include <string.h>

typedef struct rill_number {
    bool whole;
    rill_int128 integer; /* if whole */
    double real;         /* otherwise */
} rill_number;

static inline rill_number rill_real(double x) {
    return (rill_number){.real = x};
}

static inline rill_number rill_whole(rill_int128 n) {
    return (rill_number){.whole = true, .integer = n};
}

/* As the kernel `mask_keys` takes them. */
typedef struct rill_key_range {
    int64_t first;
    uint64_t span;
    bool none;
    bool all;
} rill_key_range;

/* These two need the default floating-point mode. The bounds are not NaN. */
rill_key_range rill_keys_between(rill_number low, rill_number high, rill_kind kind);
rill_key_range rill_keys_besides(rill_number fill, rill_kind kind);

/* Returns true if all n numbers are in the range, or else writes the mask of those that are. */
static inline bool rill_mask_range(const rill_kernel_table *kernels, const rill_key_range *range,
                                   const void *in, rill_kind kind, size_t n, uint8_t *mask,
                                   rill_ahead *ahead) {
    if (range->none) memset(mask, 0, n);
    return !range->none && kernels->mask_keys(in, kind, n, range->first, range->span, mask, ahead);
}

#endif

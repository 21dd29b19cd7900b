/* Adding terms to one level of many compact sums. Terms may share a sum, so the additions are made
 * one at a time. Their errors, which take five times the arithmetic, are then found together. */
#ifndef RILL_KERNELS_FORMS_LEVELS_H
#define RILL_KERNELS_FORMS_LEVELS_H

#include "kernels/compact.h"
#include "kernels/forms/vector.h"

INLINE void add_to_one_level(double *level, const double *x, double *before) {
    const double old = *level;
    *level = old + *x;
    *before = old;
}

INLINE void add_scattered(rill_levels_at to, const double *x, size_t n, double *before,
                          rill_ahead *ahead) {
    const size_t step = LINE / sizeof *x;
    fetcher f = claim(ahead, n / step, 0, x);
    size_t i = 0;
    for (; i + step <= n; i += step) {
        fetch(&f);
        UNROLLED for (size_t k = 0; k < step; k++) add_to_one_level(
            (void *)(to.first + to.ids[i + k] * to.stride), x + i + k, before + i + k);
    }
    for (; i < n; i++)
        add_to_one_level((void *)(to.first + to.ids[i] * to.stride), x + i, before + i);
}

/* The level stays in a register, or each addition would wait for the last one's store. */
INLINE void add_together(double *level, const double *x, size_t n, double *before,
                         rill_ahead *ahead) {
    const size_t step = LINE / sizeof *x;
    fetcher f = claim(ahead, n / step, 0, x);
    double sum = *level;
    size_t i = 0;
    for (; i + step <= n; i += step) {
        fetch(&f);
        UNROLLED for (size_t k = 0; k < step; k++)
            add_to_one_level(&sum, x + i + k, before + i + k);
    }
    for (; i < n; i++) add_to_one_level(&sum, x + i, before + i);
    *level = sum;
}

/* An error is NaN or under 2^971, so adding 1 to its exponent carries out only from a NaN. */
INLINE void find_errors(u64v before, u64v x, double *errors, u64v *any, u64v *carried) {
    const f64v sum = (f64v)before + (f64v)x;
    const u64v error = (u64v)RILL_ADDITION_ERROR((f64v)before, (f64v)x, sum);
    store(errors, error);
    *any |= error;
    *carried |= (error & INT64_MAX) + ((uint64_t)1 << 52);
}

KERNEL rill_left add_to_levels(rill_levels_at to, const double *x, size_t n, double *before,
                               double *errors, rill_ahead *ahead) {
    if (to.stride)
        add_scattered(to, x, n, before, ahead);
    else
        add_together((void *)to.first, x, n, before, ahead);
    u64v any = {0};
    u64v carried = {0};
    size_t i = 0;
    for (; i + LANES <= n; i += LANES)
        find_errors(load(before + i), load(x + i), errors + i, &any, &carried);
    if (i < n) {
        const size_t bytes = (n - i) * sizeof *x;
        find_errors(load_tail(before + i, bytes), load_tail(x + i, bytes), errors + i, &any,
                    &carried);
    }
    if (any_bit(carried >> 63)) return RILL_LEFT_NAN;
    return any_bit(any << 1) ? RILL_LEFT_ERRORS : RILL_LEFT_NOTHING;
}

#endif

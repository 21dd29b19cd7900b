/* Products of doubles, as a rounded product and its error. */
#ifndef RILL_KERNELS_FORMS_PRODUCTS_H
#define RILL_KERNELS_FORMS_PRODUCTS_H

#include "kernels/forms/vector.h"

/* x * y - product. It is not finite if anything overflowed. */
INLINE f64v product_error(f64v x, f64v y, f64v product) {
#if FORM_BYTES > 16
    return NATIVE(fmsub_pd)(x, y, product);
#else
    /* Dekker's method: halves of 26 bits multiply exactly. */
    const f64v x_scaled = x * (0x1p27 + 1);
    const f64v y_scaled = y * (0x1p27 + 1);
    const f64v x_high = x_scaled - (x_scaled - x);
    const f64v y_high = y_scaled - (y_scaled - y);
    const f64v x_low = x - x_high;
    const f64v y_low = y - y_high;
    return x_high * y_high - product + x_high * y_low + x_low * y_high + x_low * y_low;
#endif
}

/* Returns lanes whose sign is set where the two parts may not be exact. */
INLINE u64v split(u64v x, u64v y, double *high, double *low) {
    const u64v smallest = (u64v)((f64v){0} + RILL_LEAST_SPLIT_PRODUCT);
    const f64v product = (f64v)x * (f64v)y;
    const f64v error = product_error((f64v)x, (f64v)y, product);
    store(high, (u64v)product);
    store(low, (u64v)error);
    const u64v tiny = ((u64v)product & INT64_MAX) - smallest;
    const u64v not_finite = ((u64v)error & INT64_MAX) + ((uint64_t)1 << 52);
    return (tiny & -(x & INT64_MAX) & -(y & INT64_MAX)) | not_finite;
}

INLINE bool split_all(const double *x, const double *y, size_t n, double *high, double *low,
                      rill_ahead *ahead) {
    const size_t step = LINE / sizeof *x;
    fetcher f = claim(ahead, n / step, 0, x);
    u64v unsafe = {0};
    size_t i = 0;
    for (; i + step <= n; i += step) {
        fetch(&f);
        UNROLLED for (size_t k = 0; k < step; k += LANES) {
            const u64v left = load(x + i + k);
            unsafe |= split(left, x == y ? left : load(y + i + k), high + i + k, low + i + k);
        }
    }
    for (; i < n; i += LANES) {
        const size_t bytes = (n - i) * sizeof *x;
        unsafe |= split(load_tail(x + i, bytes), load_tail(y + i, bytes), high + i, low + i);
    }
    return !any_bit(unsafe >> 63);
}

/* Squares get a loop of their own, which has less to do. */
KERNEL bool split_products(const double *x, const double *y, size_t n, double *high, double *low,
                           rill_ahead *ahead) {
    return x == y ? split_all(x, x, n, high, low, ahead) : split_all(x, y, n, high, low, ahead);
}

#endif

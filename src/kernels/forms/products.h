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
INLINE u64v split(u64v x, u64v y, u64v *high, u64v *low) {
    const uint64_t smallest = (uint64_t)(1023 - 960)
                              << 52; /* with an error that cannot underflow */
    *high = (u64v)((f64v)x * (f64v)y);
    *low = (u64v)product_error((f64v)x, (f64v)y, (f64v)*high);
    const u64v tiny = (*high & INT64_MAX) - smallest;
    const u64v not_finite = (*low & INT64_MAX) + ((uint64_t)1 << 52);
    return (tiny & -(x & INT64_MAX) & -(y & INT64_MAX)) | not_finite;
}

KERNEL bool split_products(const double *x, const double *y, size_t n, double *high, double *low,
                           rill_ahead *ahead) {
    fetcher f = claim(ahead, n / LANES, 0, x);
    u64v unsafe = {0};
    for (size_t i = 0; i < n; i += LANES) {
        const size_t bytes = (n - i) * sizeof *x;
        u64v product;
        u64v error;
        fetch(&f);
        unsafe |= split(load_part(x + i, bytes), load_part(y + i, bytes), &product, &error);
        store(high + i, product);
        store(low + i, error);
    }
    return !any_bit(unsafe >> 63);
}

#endif

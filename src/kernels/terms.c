#include "kernels/terms.h"

#include "kernels/kernels.h"
#include "kernels/key.h"

#include <math.h>

#define COLUMN(name) _Alignas(RILL_CACHE_LINE) double name[RILL_KERNEL_MAX]

/* Whether a double holds each of the numbers. */
static bool are_doubles(const void *in, rill_kind kind, size_t n) {
    if (kind != RILL_I64 && kind != RILL_U64) return true;
    const uint64_t *const x = in;
    const uint64_t bias = kind == RILL_I64 ? (uint64_t)1 << 52 : 0;
    uint64_t bits = 0;
#pragma omp simd reduction(| : bits)
    for (size_t i = 0; i < n; i++) bits |= x[i] + bias;
    return bits >> 53 == 0;
}

/* Cuts 64-bit integers in the middle. */
static void halve(const uint64_t *x, rill_kind kind, size_t n, double *upper, double *lower) {
    const uint32_t flip = kind == RILL_U64 ? 1U << 31 : 0;
    const double bias = flip;
#pragma omp simd
    for (size_t i = 0; i < n; i++) {
        upper[i] = ((int32_t)((uint32_t)(x[i] >> 32) ^ flip) + bias) * 0x1p32;
        lower[i] = (uint32_t)x[i];
    }
}

rill_status rill_add_numbers(const rill_adder *to, const void *in, rill_kind kind, size_t n) {
    if (kind == RILL_F64) return to->add(to, 0, in, n);
    COLUMN(upper);
    COLUMN(lower);
    if (are_doubles(in, kind, n)) {
        rill_kernels()->to_doubles(in, kind, n, upper);
        return to->add(to, 0, upper, n);
    }
    halve(in, kind, n, upper, lower);
    const rill_status status = to->add(to, 0, upper, n);
    return status ? status : to->add(to, 0, lower, n);
}

/* Puts right those products that split_products may have got wrong. */
static rill_status mend_products(const rill_adder *to, const double *x, const double *y, size_t n,
                                 double *high, double *low) {
    for (size_t i = 0; i < n; i++) {
        if (isfinite(low[i]) && fabs(high[i]) >= RILL_LEAST_SPLIT_PRODUCT) continue;
        low[i] = 0;
        if (x[i] == 0 || y[i] == 0 || !isfinite(x[i]) || !isfinite(y[i])) continue;
        high[i] = 0;
        rill_wide *const wide = rill_spill_wide(to->spill(to, i));
        if (!wide) return RILL_ERR_NO_MEMORY;
        rill_wide_add_product(wide, x[i], y[i]);
    }
    return RILL_OK;
}

rill_status rill_add_products(const rill_adder *to, const double *x, const double *y, size_t n) {
    COLUMN(high);
    COLUMN(low);
    rill_ahead none;
    rill_ahead_reset(&none);
    rill_status status = rill_kernels()->split_products(x, y, n, high, low, &none)
                             ? RILL_OK
                             : mend_products(to, x, y, n, high, low);
    if (!status) status = to->add(to, 0, high, n);
    return status ? status : to->add(to, 1, low, n);
}

/* The square of a long integer is cut into three. The lower two leave room in their component for
 * the carries of many terms. */
static rill_status add_long_squares(const rill_adder *to, const uint64_t *x, rill_kind kind,
                                    size_t n) {
    const uint64_t piece = ((uint64_t)1 << 38) - 1;
    COLUMN(top);
    COLUMN(middle);
    COLUMN(bottom);
    for (size_t i = 0; i < n; i++) {
        const uint64_t sign = kind == RILL_I64 ? -(x[i] >> 63) : 0;
        const uint64_t size = (x[i] ^ sign) - sign;
        const rill_uint128 square = (rill_uint128)size * size;
        top[i] = (double)(int64_t)(square >> 76) * 0x1p76;
        middle[i] = (double)(int64_t)(square >> 38 & piece) * 0x1p38;
        bottom[i] = (double)(int64_t)(square & piece);
    }
    rill_status status = to->add(to, 0, top, n);
    if (!status) status = to->add(to, 1, middle, n);
    return status ? status : to->add(to, 1, bottom, n);
}

rill_status rill_add_squares(const rill_adder *to, const void *in, rill_kind kind, size_t n) {
    if (kind == RILL_F64) return rill_add_products(to, in, in, n);
    if (!are_doubles(in, kind, n)) return add_long_squares(to, in, kind, n);
    COLUMN(x);
    rill_kernels()->to_doubles(in, kind, n, x);
    if (kind != RILL_F32 && rill_number_size(kind) > 2) return rill_add_products(to, x, x, n);
#pragma omp simd
    for (size_t i = 0; i < n; i++) x[i] *= x[i];
    return to->add(to, 0, x, n);
}

/* The quickest exact sum of doubles. It adds the whole and the fractional parts of the scaled terms
 * in ordinary floating point, and then asks the processor whether anything was rounded. */
#ifndef RILL_KERNELS_FORMS_QUICK_SUM_H
#define RILL_KERNELS_FORMS_QUICK_SUM_H

#include "base/fpenv.h"
#include "kernels/forms/vector.h"

/* Unoptimised, gcc's macros for the two roundings convert the signs of their own masks. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-conversion"

#if FORM_BYTES > 16

/* Compilers do not order arithmetic against the flags. So terms are loaded after the one, which may
 * seem to change memory, and totals are made before the other, which seems to read them. */
INLINE void clear_flags(void) {
    const uint32_t clear = RILL_SSE_DEFAULT;
    __asm__ volatile("vldmxcsr %0" : : "m"(clear) : "memory");
}

INLINE bool was_exact(rill_int128 made, rill_int128 also_made) {
    uint32_t flags;
    __asm__ volatile("vstmxcsr %0" : "=m"(flags) : "r"(made), "r"(also_made));
    return !(flags & (_MM_EXCEPT_INEXACT | _MM_EXCEPT_INVALID));
}

/* This rounding alone raises no flag. */
INLINE f64v nearest_integers(f64v x) {
#if FORM_BYTES == 64
    return _mm512_roundscale_pd(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
#else
    return _mm256_round_pd(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
#endif
}

typedef struct parted {
    f64v wholes;
    f64v fractions;
} parted;

INLINE void add_parts(parted *sum, f64v x, f64v scale) {
    const f64v whole = nearest_integers(x * scale);
    sum->wholes += whole;
    sum->fractions += NATIVE(fmsub_pd)(x, scale, whole);
}

INLINE parted joined(parted a, parted b) {
    return (parted){a.wholes + b.wholes, a.fractions + b.fractions};
}

INLINE f64v scale_for(int32_t unit) {
    return (f64v)((u64v){0} + ((uint64_t)(1023 - unit) << 52));
}

/* A total that is no integer, or is too large, infinite or NaN, raises a flag here. */
INLINE int64_t total_of(f64v v) {
#if FORM_BYTES == 64
    const __m256d four = _mm512_castpd512_pd256(v) + _mm512_extractf64x4_pd(v, 1);
#else
    const __m256d four = v;
#endif
    const __m128d two = _mm256_castpd256_pd128(four) + _mm256_extractf128_pd(four, 1);
    return _mm_cvtsd_si64(_mm_add_sd(two, _mm_unpackhi_pd(two, two)));
}

/* In units of 2^-53. */
INLINE rill_int128 value_of(parted sum) {
    return (rill_int128)total_of(sum.wholes) * ((int64_t)1 << 53) +
           total_of(sum.fractions * 0x1p53);
}

KERNEL bool add_quickly(rill_wide *sum, const double *in, size_t n, int32_t unit,
                        rill_ahead *ahead) {
    enum { CHAINS = 4, STEP = CHAINS * LANES };
    fetcher f = claim(ahead, n / STEP * (STEP * sizeof *in / LINE), 0, in);
    const f64v scale = scale_for(unit);
    parted sums[CHAINS];
    UNROLLED for (size_t k = 0; k < CHAINS; k++) sums[k] = (parted){{0}, {0}};
    clear_flags();
    size_t i = 0;
    for (; i + STEP <= n; i += STEP) {
        UNROLLED for (size_t k = 0; k < CHAINS; k++) {
            if (k * FORM_BYTES % LINE == 0) fetch(&f);
            add_parts(&sums[k], (f64v)load(in + i + k * LANES), scale);
        }
    }
    for (; i < n; i += LANES) add_parts(sums, (f64v)load_part(in + i, (n - i) * sizeof *in), scale);
    const rill_int128 total = value_of(joined(joined(sums[0], sums[1]), joined(sums[2], sums[3])));
    if (!was_exact(total, 0)) return false;
    rill_wide_add_scaled(sum, total, unit - 53);
    return true;
}

#endif

/* Only AVX-512 can round a product and raise no flag. */
#if FORM_BYTES == 64

INLINE void add_product(parted sums[2], const f64v scales[2], f64v x, f64v y) {
    const f64v product = _mm512_mul_round_pd(x, y, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
    add_parts(&sums[0], product, scales[0]);
    add_parts(&sums[1], _mm512_fmsub_pd(x, y, product), scales[1]);
}

KERNEL bool add_products_quickly(rill_wide *sum, const double *x, const double *y, size_t n,
                                 int32_t unit, rill_ahead *ahead) {
    fetcher f = claim(ahead, n / LANES, 0, x);
    const f64v scales[2] = {scale_for(unit), scale_for(unit - 53)};
    parted sums[2] = {{{0}, {0}}, {{0}, {0}}};
    clear_flags();
    size_t i = 0;
    for (; i + LANES <= n; i += LANES) {
        fetch(&f);
        add_product(sums, scales, (f64v)load(x + i), (f64v)load(y + i));
    }
    const size_t rest = (n - i) * sizeof *x;
    add_product(sums, scales, (f64v)load_part(x + i, rest), (f64v)load_part(y + i, rest));
    const rill_int128 rounded = value_of(sums[0]);
    const rill_int128 errors = value_of(sums[1]);
    if (!was_exact(rounded, errors)) return false;
    rill_wide_add_scaled(sum, rounded, unit - 53);
    rill_wide_add_scaled(sum, errors, unit - 106);
    return true;
}

#endif

#pragma GCC diagnostic pop
#endif

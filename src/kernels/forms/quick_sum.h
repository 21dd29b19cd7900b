/* The quickest exact sum of doubles. It adds the whole and the fractional parts of the scaled terms
 * in ordinary floating point, and then asks the processor whether anything was rounded. */
#ifndef RILL_KERNELS_FORMS_QUICK_SUM_H
#define RILL_KERNELS_FORMS_QUICK_SUM_H

#include "base/fpenv.h"
#include "kernels/forms/vector.h"

#if FORM_BYTES > 16

/* Compilers do not order arithmetic against the flags, so these two pass values through. */
INLINE void clear_flags(f64v *before_this_is_used) {
    const uint32_t clear = RILL_SSE_DEFAULT;
    __asm__ volatile("vldmxcsr %1" : "+v"(*before_this_is_used) : "m"(clear));
}

INLINE bool was_exact(int64_t made, int64_t also_made) {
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

INLINE void add_parts(f64v *wholes, f64v *fractions, f64v x, f64v scale) {
    const f64v whole = nearest_integers(x * scale);
    *wholes += whole;
    *fractions += NATIVE(fmsub_pd)(x, scale, whole);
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

KERNEL bool add_quickly(rill_wide *sum, const double *in, size_t n, int32_t unit,
                        rill_ahead *ahead) {
    enum { CHAINS = 4, STEP = CHAINS * LANES };
    fetcher f = claim(ahead, n / STEP * (STEP * sizeof *in / LINE), 0, in);
    f64v scale = (f64v)((u64v){0} + ((uint64_t)(1023 - unit) << 52));
    f64v wholes[CHAINS] = {{0}};
    f64v fractions[CHAINS] = {{0}};
    clear_flags(&scale);
    size_t i = 0;
    for (; i + STEP <= n; i += STEP) {
        UNROLLED for (size_t k = 0; k < CHAINS; k++) {
            if (k * FORM_BYTES % LINE == 0) fetch(&f);
            add_parts(&wholes[k], &fractions[k], (f64v)load(in + i + k * LANES), scale);
        }
    }
    for (; i < n; i += LANES)
        add_parts(wholes, fractions, (f64v)load_part(in + i, (n - i) * sizeof *in), scale);
    const int64_t high = total_of((wholes[0] + wholes[1]) + (wholes[2] + wholes[3]));
    const int64_t low =
        total_of(((fractions[0] + fractions[1]) + (fractions[2] + fractions[3])) * 0x1p53);
    if (!was_exact(high, low)) return false;
    rill_wide_add_scaled(sum, (rill_int128)high * ((int64_t)1 << 53) + low, unit - 53);
    return true;
}

#else

KERNEL bool add_quickly(rill_wide *sum, const double *in, size_t n, int32_t unit,
                        rill_ahead *ahead) {
    (void)sum, (void)in, (void)n, (void)unit, (void)ahead;
    return false;
}

#endif
#endif

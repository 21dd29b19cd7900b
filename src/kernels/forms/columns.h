/* From records of doubles to columns. */
#ifndef RILL_KERNELS_FORMS_COLUMNS_H
#define RILL_KERNELS_FORMS_COLUMNS_H

#include "kernels/forms/vector.h"

#if FORM_BYTES > 16
/* _mm256_loadu2_m128d, which gcc 8 lacks. */
INLINE __m256d two_pairs(const double *high, const double *low) {
    return _mm256_insertf128_pd(_mm256_castpd128_pd256(_mm_loadu_pd(low)), _mm_loadu_pd(high), 1);
}
#endif

/* The first two doubles of every other record, as far as a vector holds them. */
INLINE f64v alternate_pairs(const double *from, size_t width) {
#if FORM_BYTES > 16
    const __m256d low = two_pairs(from + 2 * width, from);
#endif
#if FORM_BYTES == 64
    return _mm512_insertf64x4(_mm512_castpd256_pd512(low),
                              two_pairs(from + 6 * width, from + 4 * width), 1);
#elif FORM_BYTES == 32
    return low;
#else
    (void)width;
    return (f64v)load(from);
#endif
}

INLINE void unzip_vector(const double *from, size_t width, double *x, double *y) {
#if FORM_BYTES == 64
    if (width == 2) {
        const i64v even = {0, 2, 4, 6, 8, 10, 12, 14};
        const native a = (native)load(from);
        const native b = (native)load(from + LANES);
        store(x, (u64v)_mm512_permutex2var_epi64(a, (native)even, b));
        store(y, (u64v)_mm512_permutex2var_epi64(a, (native)(even + 1), b));
        return;
    }
#endif
    const f64v a = alternate_pairs(from, width);
    const f64v b = alternate_pairs(from + width, width);
#if FORM_BYTES > 16
    store(x, (u64v)NATIVE(unpacklo_pd)(a, b));
    store(y, (u64v)NATIVE(unpackhi_pd)(a, b));
#else
    store(x, (u64v)(f64v){a[0], b[0]});
    store(y, (u64v)(f64v){a[1], b[1]});
#endif
}

INLINE void unzip_all(const double *records, size_t width, size_t n, double *x, double *y,
                      rill_ahead *ahead) {
    fetcher f = claim(ahead, n / LANES, 0, records);
    size_t i = 0;
    for (; i + LANES <= n; i += LANES) {
        fetch(&f);
        unzip_vector(records + i * width, width, x + i, y + i);
    }
    for (; i < n; i++) {
        x[i] = records[i * width];
        y[i] = records[i * width + 1];
    }
}

KERNEL void unzip(const double *records, size_t width, size_t n, double *x, double *y,
                  rill_ahead *ahead) {
    if (width == 2)
        unzip_all(records, 2, n, x, y, ahead);
    else
        unzip_all(records, width, n, x, y, ahead);
}

#endif

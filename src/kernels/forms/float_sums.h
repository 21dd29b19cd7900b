/* Exact sums of floating-point terms. */
#ifndef RILL_KERNELS_FORMS_FLOAT_SUMS_H
#define RILL_KERNELS_FORMS_FLOAT_SUMS_H

#include "kernels/forms/vector.h"

INLINE size_t term_size(rill_terms terms) {
    return terms == RILL_TERMS_F64 ? sizeof(double) : sizeof(float);
}

/* The `count` terms from index i on, or as many as fit, padded with zeros. */
INLINE f64v load_terms(const void *in, rill_terms terms, size_t i, size_t count) {
    if (terms == RILL_TERMS_F64) return (f64v)load_tail((const double *)in + i, count * 8);
    const float *const from = (const float *)in + i;
#if FORM_BYTES == 64
    const f64v x = _mm512_cvtps_pd(
        count >= LANES ? _mm256_loadu_ps(from)
                       : _mm256_maskz_loadu_ps((__mmask8)((1U << count) - 1), from));
#else
    float __attribute__((vector_size(FORM_BYTES / 2))) narrow = {0};
    memcpy(&narrow, from, rill_least(count, LANES) * sizeof(float));
#if FORM_BYTES == 32
    const f64v x = _mm256_cvtps_pd(narrow);
#else
    const f64v x = {narrow[0], narrow[1]};
#endif
#endif
    return terms == RILL_TERMS_F32 ? x : x * x;
}

/* Only the upper halves of the lanes matter. Taking 1 away sends zeros to the top. */
INLINE void bound_magnitudes(u64v *least, u64v *greatest, f64v x) {
    *least = lesser(*least, ((u64v)x - 1) & INT64_MAX, 4);
    *greatest = greater(*greatest, (u64v)x & INT64_MAX, 4);
}

INLINE rill_bounds exponents_of(const void *in, rill_terms terms, size_t n) {
    u64v greatest = {0};
    u64v least = greatest + INT64_MAX;
    size_t i = 0;
    for (; i + LANES <= n; i += LANES)
        bound_magnitudes(&least, &greatest, load_terms(in, terms, i, LANES));
    if (i < n) bound_magnitudes(&least, &greatest, load_terms(in, terms, i, n - i));
    uint64_t low = INT64_MAX;
    uint64_t high = 0;
    UNROLLED for (size_t lane = 0; lane < LANES; lane++) {
        low = rill_least(low, least[lane]);
        high = rill_most(high, greatest[lane]);
    }
    return (rill_bounds){(int64_t)(low >> 52), (int64_t)(high >> 52)};
}

KERNEL rill_bounds exponents(const void *in, rill_terms terms, size_t n) {
    switch (terms) {
    case RILL_TERMS_F64: return exponents_of(in, RILL_TERMS_F64, n);
    case RILL_TERMS_F32: return exponents_of(in, RILL_TERMS_F32, n);
    default: return exponents_of(in, RILL_TERMS_F32_SQUARED, n);
    }
}

/* Adding an anchor, 1.5 * 2^(unit + 52), rounds a term to whole units, and leaves their number in
 * the low bits of the result. So those bit patterns are summed as integers, and what the rounding
 * left, which is exact, goes on to the next slice. */
typedef struct slicer {
    u64v anchor[RILL_MAX_SLICES];
    u64v total[RILL_MAX_SLICES];
    u64v escaped; /* has a sign or exponent bit set if a term was too large or not finite */
    u64v left;    /* has a bit below the sign set if the last slice left something */
} slicer;

INLINE void slice(slicer *s, int32_t slices, f64v x) {
    UNROLLED for (int32_t j = 0; j < slices; j++) {
        const f64v anchored = x + (f64v)s->anchor[j];
        const f64v taken = anchored - (f64v)s->anchor[j];
        s->total[j] += (u64v)anchored;
        if (j == 0) s->escaped |= (u64v)anchored ^ s->anchor[0];
        if (j == slices - 1) s->left |= (u64v)taken ^ (u64v)x;
        x -= taken;
    }
}

INLINE bool add_slices(rill_wide *sum, const void *in, rill_terms terms, size_t n, int32_t unit,
                       int32_t slices, rill_ahead *ahead) {
    const size_t step = LINE / term_size(terms);
    fetcher f = claim(ahead, n / step, 0, in);
    slicer s;
    s.escaped = s.left = (u64v){0};
    UNROLLED for (int32_t j = 0; j < slices; j++) {
        const int32_t biased = unit - RILL_SLICE_BITS * j + 1075;
        s.total[j] = (u64v){0};
        s.anchor[j] = (u64v){0} + ((uint64_t)biased << 52 | (uint64_t)1 << 51);
    }
    size_t i = 0;
    for (; i + step <= n; i += step) {
        fetch(&f);
        UNROLLED for (size_t k = 0; k < step; k += LANES) {
            slice(&s, slices, load_terms(in, terms, i + k, LANES));
        }
    }
    for (; i < n; i += LANES) slice(&s, slices, load_terms(in, terms, i, n - i));
    if (any_bit(s.escaped >> 52 | s.left << 1)) return false;

    /* The lanes wrap around, but the true totals are within RILL_KERNEL_MAX * 2^51. */
    int64_t totals[RILL_MAX_SLICES];
    UNROLLED for (int32_t j = 0; j < slices; j++) {
        totals[j] = (int64_t)(add_lanes(s.total[j]) - i * s.anchor[j][0]);
    }
    UNROLLED for (int32_t j = 0; j < slices; j += 2) {
        const int32_t last = j + 1 < slices ? j + 1 : j;
        rill_int128 pair = totals[last];
        if (last > j) pair += (rill_int128)totals[j] * ((int64_t)1 << RILL_SLICE_BITS);
        rill_wide_add_scaled(sum, pair, unit - RILL_SLICE_BITS * last);
    }
    return true;
}

INLINE bool add_window(rill_wide *sum, const void *in, rill_terms terms, size_t n, rill_window w,
                       rill_ahead *ahead) {
    switch (w.slices) {
    case 1: return add_slices(sum, in, terms, n, w.unit, 1, ahead);
    case 2: return add_slices(sum, in, terms, n, w.unit, 2, ahead);
    case 3: return add_slices(sum, in, terms, n, w.unit, 3, ahead);
    case 4: return add_slices(sum, in, terms, n, w.unit, 4, ahead);
    case 5: return add_slices(sum, in, terms, n, w.unit, 5, ahead);
    default: return add_slices(sum, in, terms, n, w.unit, RILL_MAX_SLICES, ahead);
    }
}

KERNEL bool add_sliced(rill_wide *sum, const void *in, rill_terms terms, size_t n,
                       rill_window window, rill_ahead *ahead) {
    switch (terms) {
    case RILL_TERMS_F64: return add_window(sum, in, RILL_TERMS_F64, n, window, ahead);
    case RILL_TERMS_F32: return add_window(sum, in, RILL_TERMS_F32, n, window, ahead);
    default: return add_window(sum, in, RILL_TERMS_F32_SQUARED, n, window, ahead);
    }
}

/* The direct way cuts each term in two at a limb's edge. Limb 0 is worth 2^DIRECT_LOWEST. The
 * upper parts are below 2^52, so RILL_KERNEL_MAX of them fit in a limb. */
enum { DIRECT_LOWEST = -1088, DIRECT_LIMBS = 66, DIRECT_BLOCK = 64 };

typedef struct pieces {
    uint64_t limb[DIRECT_BLOCK];
    int64_t low[DIRECT_BLOCK];
    int64_t high[DIRECT_BLOCK];
} pieces;

/* Returns lanes that are not 0 for terms that are not finite. */
INLINE u64v cut(pieces *p, size_t at, f64v x) {
    const u64v biased = (u64v)x >> 52 & 0x7ff;
    const u64v subnormal = (biased - 1) >> 63;
    const u64v magnitude = ((u64v)x & 0xfffffffffffff) | (subnormal ^ 1) << 52;
    const u64v bit = biased + subnormal + (uint64_t)(-1075 - DIRECT_LOWEST);
    const u64v shift = bit & 31;
    const u64v sign = -((u64v)x >> 63);
    store(p->limb + at, bit >> 5);
#if FORM_BYTES > 16
    store(p->low + at, ((magnitude << shift & UINT32_MAX) ^ sign) - sign);
    store(p->high + at, (magnitude >> (32 - shift) ^ sign) - sign);
#else
    /* Baseline x86-64 cannot shift each lane by its own amount. */
    UNROLLED for (size_t i = 0; i < LANES; i++) {
        const int64_t mantissa = (int64_t)((magnitude ^ sign) - sign)[i];
        p->low[at + i] = (uint32_t)mantissa << shift[i];
        p->high[at + i] = mantissa >> (32 - shift[i]);
    }
#endif
    return (biased + 1) >> 11;
}

KERNEL void add_direct(rill_wide *sum, const void *in, rill_terms terms, size_t n,
                       rill_ahead *ahead) {
    int64_t limbs[DIRECT_LIMBS] = {0};
    fetcher f = claim(ahead, n / LANES, 0, in);
    u64v special = {0};
    for (size_t start = 0; start < n; start += DIRECT_BLOCK) {
        const size_t count = rill_least(n - start, DIRECT_BLOCK);
        pieces p;
        for (size_t i = 0; i < count; i += LANES) {
            fetch(&f);
            special |= cut(&p, i, load_terms(in, terms, start + i, count - i));
        }
        _Pragma("GCC unroll 4") for (size_t i = 0; i < count; i++) {
            limbs[p.limb[i]] += p.low[i];
            limbs[p.limb[i] + 1] += p.high[i];
        }
    }
    if (!any_bit(special)) {
        rill_wide_add_limbs(sum, limbs, DIRECT_LIMBS, DIRECT_LOWEST);
        return;
    }
    for (size_t i = 0; i < n; i += LANES) {
        const f64v x = load_terms(in, terms, i, n - i);
        if (!any_bit((((u64v)x >> 52 & 0x7ff) + 1) >> 11)) continue;
        for (size_t lane = 0; lane < LANES; lane++) rill_wide_add_double(sum, x[lane]);
    }
}

#endif

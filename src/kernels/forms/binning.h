/* From elements to histogram slots, and from pairs to columns. */
#ifndef RILL_KERNELS_FORMS_BINNING_H
#define RILL_KERNELS_FORMS_BINNING_H

#include "kernels/forms/vector.h"

INLINE double as_double(const void *in, rill_kind kind, size_t i) {
    switch (kind) {
    case RILL_I8: return ((const int8_t *)in)[i];
    case RILL_I16: return ((const int16_t *)in)[i];
    case RILL_I32: return ((const int32_t *)in)[i];
    case RILL_I64: return (double)((const int64_t *)in)[i];
    case RILL_U8: return ((const uint8_t *)in)[i];
    case RILL_U16: return ((const uint16_t *)in)[i];
    case RILL_U32: return ((const uint32_t *)in)[i];
    case RILL_U64: return (double)((const uint64_t *)in)[i];
    default: return ((const float *)in)[i];
    }
}

/* Groups of a fixed length, which compilers vectorise at -O2. */
INLINE void doubles_from(const void *restrict in, rill_kind kind, size_t n, double *restrict out) {
    size_t i = 0;
    for (; i + FORM_BYTES <= n; i += FORM_BYTES)
        for (size_t k = 0; k < FORM_BYTES; k++) out[i + k] = as_double(in, kind, i + k);
    for (; i < n; i++) out[i] = as_double(in, kind, i);
}

KERNEL void to_doubles(const void *restrict in, rill_kind kind, size_t n, double *restrict out) {
    switch (kind) {
    case RILL_I8: doubles_from(in, RILL_I8, n, out); break;
    case RILL_I16: doubles_from(in, RILL_I16, n, out); break;
    case RILL_I32: doubles_from(in, RILL_I32, n, out); break;
    case RILL_I64: doubles_from(in, RILL_I64, n, out); break;
    case RILL_U8: doubles_from(in, RILL_U8, n, out); break;
    case RILL_U16: doubles_from(in, RILL_U16, n, out); break;
    case RILL_U32: doubles_from(in, RILL_U32, n, out); break;
    case RILL_U64: doubles_from(in, RILL_U64, n, out); break;
    default: doubles_from(in, RILL_F32, n, out); break;
    }
}

/* `x` if it is below `limit`, and otherwise, as when it is NaN, `limit`. */
INLINE f64v at_most(f64v x, f64v limit) {
#if FORM_BYTES > 16
    return NATIVE(min_pd)(x, limit);
#else
    return (f64v)blend((u64v)limit, (u64v)x, (u64v)(x < limit));
#endif
}

/* `limit` if `x` is below it, and otherwise, as when it is NaN, `x`. */
INLINE f64v raised_to(f64v limit, f64v x) {
#if FORM_BYTES > 16
    return NATIVE(max_pd)(limit, x);
#else
    return (f64v)blend((u64v)x, (u64v)limit, (u64v)(x < limit));
#endif
}

/* Returns lanes whose sign is set where the guess is in doubt. */
INLINE u64v guess(const rill_ruler *r, f64v x, uint64_t *slots) {
    const f64v zero = {0};
    const f64v rounder = zero + 0x1p52;
    f64v place = (x - r->low) * r->scale + 0.5;
    /* A NaN passes the first two limits, and stops at the third. */
    place = at_most(zero + r->above, raised_to(zero, place));
    place = at_most(place, zero + (r->above + 1));
    const f64v rounded = place + rounder;
    const f64v distance = (f64v)((u64v)(place - (rounded - rounder)) & INT64_MAX);
    store(slots, (u64v)rounded ^ (u64v)rounder);
    return (u64v)(r->sure - distance);
}

/* Counting runs a few lines behind guessing, so that scalar work, vector work and prefetching all
 * overlap, and no load waits for a store. */
KERNEL bool guess_slots(const rill_ruler *ruler, const double *x, size_t n, uint64_t *slots,
                        uint64_t *counts, rill_ahead *ahead) {
    const rill_ruler r = *ruler;
    const size_t step = LINE / sizeof *x;
    const size_t lag = 16 * step;
    fetcher f = claim(ahead, n / step, 0, x);
    u64v doubt = {0};
    size_t i = 0;
    for (; i + step <= n; i += step) {
        fetch(&f);
        UNROLLED for (size_t k = 0; k < step; k += LANES) {
            doubt |= guess(&r, (f64v)load(x + i + k), slots + i + k);
        }
        if (!counts || i < lag) continue;
        UNROLLED for (size_t k = 0; k < step; k++) counts[slots[i - lag + k]]++;
    }
    const size_t counted = i < lag ? 0 : i - lag;
    for (; i < n; i += LANES)
        doubt |= guess(&r, (f64v)load_tail(x + i, (n - i) * sizeof *x), slots + i);
    if (counts) UNROLLED for (i = counted; i < n; i++) counts[slots[i]]++;
    return !any_bit(doubt >> 63);
}

#endif

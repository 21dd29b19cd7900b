/* Extremes, found on keys so that one integer comparison serves every type. */
#ifndef RILL_KERNELS_FORMS_BOUNDS_H
#define RILL_KERNELS_FORMS_BOUNDS_H

#include "kernels/forms/vector.h"
#include "kernels/key.h"

#include <math.h>

INLINE u64v keys_of(u64v v, rill_kind kind) {
    if (kind == RILL_F64) return v ^ ((u64v)((i64v)v >> 63) & INT64_MAX);
    if (kind == RILL_F32) return v ^ (u64v)(((i32v)v >> 31) & INT32_MAX);
    return rill_is_signed(kind) ? v : v ^ sign_bits(rill_number_size(kind));
}

INLINE void include(rill_bounds *b, int64_t least, int64_t greatest) {
    b->least = least < b->least ? least : b->least;
    b->greatest = greatest > b->greatest ? greatest : b->greatest;
}

INLINE void include_each(rill_bounds *b, const char *in, rill_kind kind, size_t n) {
    for (size_t i = 0; i < n; i++) {
        const int64_t key = rill_key_at(in, kind, i);
        include(b, key, key);
    }
}

/* The keys of a line are compared among themselves first, which shortens the chain of latencies. */
INLINE void include_line(u64v *least, u64v *greatest, const char *line, rill_kind kind) {
    const size_t size = rill_number_size(kind);
    u64v low = keys_of(load(line), kind);
    u64v high = low;
    UNROLLED for (size_t at = FORM_BYTES; at < LINE; at += FORM_BYTES) {
        const u64v keys = keys_of(load(line + at), kind);
        low = lesser(low, keys, size);
        high = greater(high, keys, size);
    }
    *least = lesser(*least, low, size);
    *greatest = greater(*greatest, high, size);
}

INLINE rill_bounds bounds_of(const char *in, rill_kind kind, size_t n, rill_ahead *ahead) {
    const size_t size = rill_number_size(kind);
    const size_t lines = n * size / LINE;
    /* Baseline x86-64 cannot compare 64-bit lanes, and imitating that is slower than scalars. */
    const bool scalar = FORM_BYTES == 16 && size == 8;
    fetcher f = claim(ahead, lines, 0, in);
    rill_bounds b = {INT64_MAX, INT64_MIN};
    u64v greatest = (u64v){0} + sign_bits(size);
    u64v least = ~greatest;
    size_t line = 0;
    for (; !scalar && line + 4 <= lines; line += 4) {
        fetch_lines(&f, 4);
        UNROLLED for (size_t k = 0; k < 4; k++)
            include_line(&least, &greatest, in + (line + k) * LINE, kind);
    }
    for (; line < lines; line++) {
        fetch(&f);
        if (scalar)
            include_each(&b, in + line * LINE, kind, LINE / size);
        else
            include_line(&least, &greatest, in + line * LINE, kind);
    }
    /* Gathers the extremes of each 64 bits at their top. */
    UNROLLED for (size_t bits = 32; bits >= 8 * size; bits /= 2) {
        least = lesser(least, least << bits, size);
        greatest = greater(greatest, greatest << bits, size);
    }
    const size_t spare = 64 - 8 * size;
    UNROLLED for (size_t i = 0; i < LANES; i++) {
        include(&b, (int64_t)least[i] >> spare, (int64_t)greatest[i] >> spare);
    }
    include_each(&b, in + lines * LINE, kind, n % (LINE / size));
    return b;
}

KERNEL rill_bounds key_bounds(const void *in, rill_kind kind, size_t n, rill_ahead *ahead) {
    switch (kind) {
    case RILL_I8: return bounds_of(in, RILL_I8, n, ahead);
    case RILL_I16: return bounds_of(in, RILL_I16, n, ahead);
    case RILL_I32: return bounds_of(in, RILL_I32, n, ahead);
    case RILL_I64: return bounds_of(in, RILL_I64, n, ahead);
    case RILL_U8: return bounds_of(in, RILL_U8, n, ahead);
    case RILL_U16: return bounds_of(in, RILL_U16, n, ahead);
    case RILL_U32: return bounds_of(in, RILL_U32, n, ahead);
    case RILL_U64: return bounds_of(in, RILL_U64, n, ahead);
    case RILL_F32: return bounds_of(in, RILL_F32, n, ahead);
    default: return bounds_of(in, RILL_F64, n, ahead);
    }
}

#if FORM_BYTES > 16

/* The processor's minimum and maximum are quicker than comparing keys, but blind to NaNs and to the
 * sign of zero. An extreme of 0 means that no number lies beyond, so any sign of that side is a
 * zero's. */
typedef struct running_extreme {
    f64v best;
    u64v signs;
} running_extreme;

INLINE f64v better(f64v a, f64v b, bool greatest) {
    return greatest ? NATIVE(max_pd)(a, b) : NATIVE(min_pd)(a, b);
}

/* Returns lanes that are not 0 for NaNs. */
INLINE uint32_t include_two(running_extreme *e, f64v a, f64v b, bool greatest) {
    e->best = better(e->best, better(a, b, greatest), greatest);
    e->signs = greatest ? e->signs & (u64v)a & (u64v)b : e->signs | (u64v)a | (u64v)b;
#if FORM_BYTES == 64
    return _mm512_cmp_pd_mask(a, b, _CMP_UNORD_Q);
#else
    return (uint32_t)_mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_UNORD_Q));
#endif
}

INLINE double extreme_of(const double *in, size_t n, bool greatest, rill_ahead *ahead) {
    enum { STEP = 8 * LANES };
    fetcher f = claim(ahead, n * sizeof *in / LINE, 0, in);
    running_extreme e[2] = {{(f64v)load(in), load(in)}, {(f64v)load(in), load(in)}};
    uint32_t nans = 0;
    size_t i = 0;
    for (; i < n / STEP * STEP; i += STEP) {
        fetch_lines(&f, STEP * sizeof *in / LINE);
        UNROLLED for (size_t k = 0; k < STEP; k += 2 * LANES) {
            nans |= include_two(&e[k / (2 * LANES) % 2], in_register((f64v)load(in + i + k)),
                                in_register((f64v)load(in + i + k + LANES)), greatest);
        }
    }
    for (; i < n; i += LANES) {
        const f64v last = (f64v)load(in + rill_least(i, n - LANES));
        nans |= include_two(e, last, last, greatest);
    }
    if (nans) return NAN;
    const f64v best = better(e[0].best, e[1].best, greatest);
    double one = best[0];
    UNROLLED for (size_t lane = 1; lane < LANES; lane++) {
        one = (greatest ? best[lane] > one : best[lane] < one) ? best[lane] : one;
    }
    if (one != 0) return one;
    const bool beyond =
        any_bit((greatest ? ~(e[0].signs & e[1].signs) : e[0].signs | e[1].signs) >> 63);
    return beyond == greatest ? 0.0 : -0.0;
}

#endif

KERNEL int64_t extreme_key(const double *in, size_t n, bool greatest, rill_ahead *ahead) {
    const int64_t nan = greatest ? INT64_MAX : INT64_MIN;
#if FORM_BYTES > 16
    if (n >= LANES) {
        const double x =
            greatest ? extreme_of(in, n, true, ahead) : extreme_of(in, n, false, ahead);
        return isnan(x) ? nan : rill_key_at(&x, RILL_F64, 0);
    }
#endif
    const rill_bounds b = key_bounds(in, RILL_F64, n, ahead);
    if (rill_key_is_nan(b.least, RILL_F64) || rill_key_is_nan(b.greatest, RILL_F64)) return nan;
    return greatest ? b.greatest : b.least;
}

/* Skips the whole vectors from index i on that do not hold `bits`. */
INLINE size_t skip_others(const char *in, size_t size, size_t i, size_t n, uint64_t bits) {
    for (; i + FORM_BYTES / size <= n; i += FORM_BYTES / size) {
        /* Only a lane of zeros gains a sign bit when 1 is taken from it. */
        const u64v differ = load(in + i * size) ^ repeated(bits, size);
        if (any_bit((differ - repeated(1, size)) & ~differ & sign_bits(size))) break;
    }
    return i;
}

KERNEL size_t find_key(const void *in, rill_kind kind, size_t from, size_t n, int64_t key) {
    const uint64_t bits = (uint64_t)rill_key_flip(key, kind);
    size_t i;
    switch (rill_number_size(kind)) {
    case 1: i = skip_others(in, 1, from, n, bits); break;
    case 2: i = skip_others(in, 2, from, n, bits); break;
    case 4: i = skip_others(in, 4, from, n, bits); break;
    default: i = skip_others(in, 8, from, n, bits); break;
    }
    while (i < n && rill_key_at(in, kind, i) != key) i++;
    return i;
}

#endif

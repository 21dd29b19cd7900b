/* Adding to many cells at once, whose members each lie in an array of their own. */
#ifndef RILL_KERNELS_FORMS_TILES_H
#define RILL_KERNELS_FORMS_TILES_H

#include "kernels/compact.h"
#include "kernels/forms/float_sums.h"
#include "kernels/forms/masks.h"

#include <math.h>

/* The first n <= LANES doubles, and zeros. Short rows are mostly tails, so this makes no call. */
INLINE f64v load_first(const double *in, size_t n) {
#if FORM_BYTES == 64
    return _mm512_maskz_loadu_pd((__mmask8)_bzhi_u32(UINT32_MAX, (uint32_t)n), in);
#elif FORM_BYTES == 32
    return _mm256_maskload_pd(in, (native)((i64v){0, 1, 2, 3} < (int64_t)n));
#else
    return (f64v){n > 0 ? in[0] : 0, n > 1 ? in[1] : 0};
#endif
}

INLINE u64v finite_lanes(f64v x) {
    return (u64v)((f64v)((u64v)x & INT64_MAX) < INFINITY);
}

INLINE u64v or_difference(u64v bits, f64v a, f64v b) {
#if FORM_BYTES == 64
    return (u64v)_mm512_ternarylogic_epi64((native)bits, (native)a, (native)b, 0xf6);
#else
    return bits | ((u64v)a ^ (u64v)b);
#endif
}

/* Sets some bit of each lane where sum is not exactly a + b, unless all three are NaN. */
INLINE u64v or_inexact(u64v bits, f64v a, f64v b, f64v sum) {
    return or_difference(or_difference(bits, sum - a, b), sum - b, a);
}

typedef struct levels {
    f64v high;
    f64v low;
} levels;

/* What the levels could not take, for each of `count` terms. It is zeroed when first needed. */
typedef struct leftovers {
    double *terms;
    size_t count;
    bool any;
} leftovers;

/* Adds any terms, and notes what is left of them. One that overflows is left whole. */
static __attribute__((noinline, cold)) FORM_TARGET void
add_with_care(levels *sum, const f64v *terms, leftovers *left, size_t at) {
    const f64v x = *terms;
    const f64v high = sum->high + x;
    const f64v error = RILL_ADDITION_ERROR(sum->high, x, high);
    const f64v low = sum->low + error;
    const f64v rest = RILL_ADDITION_ERROR(sum->low, error, low);
    const u64v overflowed = finite_lanes(sum->high) & finite_lanes(x) & ~finite_lanes(rest);
    const u64v unplaced = blend((u64v)rest & finite_lanes(rest), (u64v)x, overflowed);
    sum->high = (f64v)blend((u64v)high, (u64v)sum->high, overflowed);
    sum->low = (f64v)blend((u64v)low, (u64v)sum->low, overflowed);
    if (!any_bit(unplaced)) return;
    if (!left->any) memset(left->terms, 0, (left->count + LANES) * sizeof *left->terms);
    left->any = true;
    store(left->terms + at, load(left->terms + at) | unplaced);
}

INLINE levels add_to_both(levels sum, f64v x, leftovers *left, size_t at) {
    const f64v high = sum.high + x;
    const f64v error = RILL_ADDITION_ERROR(sum.high, x, high);
    const f64v low = sum.low + error;
    if (__builtin_expect(!any_bit(or_inexact((u64v){0}, sum.low, error, low)), 1))
        return (levels){high, low};
    levels copy = sum;
    add_with_care(&copy, &(f64v[]){x}[0], left, at);
    return copy;
}

/* For `lanes` cells, whose sums stay in registers while the rows go by. */
INLINE void add_down(double *high, double *low, const double *in, size_t at, size_t rows,
                     size_t width, size_t lanes, leftovers *left) {
    levels sum = {(f64v)load(high), (f64v)load(low)};
    for (size_t row = 0; row < rows; row++, at += width)
        sum = add_to_both(sum, lanes < LANES ? load_first(in + at, lanes) : (f64v)load(in + at),
                          left, at);
    store(high, (u64v)sum.high);
    store(low, (u64v)sum.low);
}

KERNEL bool add_across(double *high, double *low, const double *in, size_t rows, size_t width,
                       double *rest, rill_ahead *ahead) {
    enum { STEP = 2 * LINE / sizeof(double) };
    const size_t stepped = width / STEP * STEP;
    leftovers left = {rest, rows * width, false};
    fetcher f = claim(ahead, rows * rill_divide_up(width * sizeof *in, LINE), 0, in);
    for (size_t at = 0; stepped && at < left.count; at += width) {
        for (size_t j = 0; j < stepped; j += STEP) {
            fetch_lines(&f, 2);
            UNROLLED for (size_t k = 0; k < STEP; k += LANES) {
                add_down(high + j + k, low + j + k, in, at + j + k, 1, 0, LANES, &left);
            }
        }
        if (stepped < width) fetch_lines(&f, 2);
    }
    size_t j = stepped;
    for (; j + LANES <= width; j += LANES)
        add_down(high + j, low + j, in, j, rows, width, LANES, &left);
    if (j < width) add_down(high + j, low + j, in, j, rows, width, width - j, &left);
    return left.any;
}

/* Adds up to four vectors of floats if none rounds, and says whether it did. */
INLINE bool add_floats(double *high, const float *in, size_t vectors, size_t lanes) {
    f64v sums[4];
    u64v inexact = {0};
    UNROLLED for (size_t k = 0; k < vectors; k++) {
        const f64v old = in_register((f64v)load(high + k * LANES));
        const f64v x = load_terms(in, RILL_TERMS_F32, k * LANES, lanes);
        sums[k] = old + x;
        inexact = or_inexact(inexact, old, x, sums[k]);
    }
    if (__builtin_expect(any_bit(inexact), 0)) return false;
    UNROLLED for (size_t k = 0; k < vectors; k++) store(high + k * LANES, (u64v)sums[k]);
    return true;
}

/* Sums of floats nearly always fit one level. */
KERNEL size_t add_floats_across(double *high, const float *in, size_t width, rill_ahead *ahead) {
    enum { STEP = 2 * LINE / sizeof(float), AT_ONCE = 4 };
    fetcher f = claim(ahead, rill_divide_up(width * sizeof *in, LINE), 0, in);
    size_t j = 0;
    for (; j + STEP <= width; j += STEP) {
        fetch_lines(&f, 2);
        UNROLLED for (size_t k = 0; k < STEP; k += AT_ONCE * LANES) {
            if (!add_floats(high + j + k, in + j + k, AT_ONCE, LANES)) return j + k;
        }
    }
    if (j < width) fetch_lines(&f, 2);
    for (; j + LANES <= width; j += LANES)
        if (!add_floats(high + j, in + j, 1, LANES)) return j;
    return j == width || add_floats(high + j, in + j, 1, width - j) ? width : j;
}

INLINE void add_split(levels *sum, f64v x, double anchor) {
    const f64v whole = (x + anchor) - anchor;
    sum->high += whole;
    sum->low += x - whole;
}

INLINE void store_totals(levels sum, double *high, double *low) {
#if FORM_BYTES > 16
    const f64v pairs =
        NATIVE(unpacklo_pd)(sum.high, sum.low) + NATIVE(unpackhi_pd)(sum.high, sum.low);
#if FORM_BYTES == 64
    const __m256d four = _mm512_castpd512_pd256(pairs) + _mm512_extractf64x4_pd(pairs, 1);
#else
    const __m256d four = pairs;
#endif
    const __m128d two = _mm256_castpd256_pd128(four) + _mm256_extractf128_pd(four, 1);
#else
    const f64v two = {sum.high[0] + sum.high[1], sum.low[0] + sum.low[1]};
#endif
    *high = two[0];
    *low = two[1];
}

KERNEL void sum_rows(const double *in, const uint16_t *ends, size_t rows, double anchor,
                     double *wholes, double *fractions, rill_ahead *ahead) {
    enum { STEP = 2 * LINE / sizeof(double) };
    fetcher f = claim(ahead, ends[rows - 1] * sizeof *in / LINE + 1, 0, in);
    size_t i = 0;
    for (size_t row = 0; row < rows; row++) {
        const size_t end = ends[row];
        levels sum = {{0}, {0}};
        for (; i + STEP < end; i += STEP) {
            fetch_lines(&f, 2);
            UNROLLED for (size_t k = 0; k < STEP; k += LANES) {
                add_split(&sum, in_register((f64v)load(in + i + k)), anchor);
            }
        }
        fetch_lines(&f, 1);
        for (; i + LANES < end; i += LANES) add_split(&sum, (f64v)load(in + i), anchor);
        add_split(&sum, load_first(in + i, end - i), anchor);
        store_totals(sum, wholes + row, fractions + row);
        i = end;
    }
}

KERNEL void round_levels(const double *high, const double *low, size_t n, double *out) {
    const u64v nan = (u64v)((f64v){0} + NAN);
    for (size_t i = 0; i < n; i += LANES) {
        const f64v first = (f64v)load(high + i);
        const f64v sum = first + (f64v)(load(low + i) & finite_lanes(first));
        const u64v rounded =
            blend(nan, (u64v)sum, (u64v)(sum == sum)); /* NOLINT(misc-redundant-*) */
        if (i + LANES <= n)
            store(out + i, rounded);
        else
            memcpy(out + i, &rounded, (n - i) * sizeof *out);
    }
}

KERNEL void count_across(uint64_t *counts, const uint8_t *mask, size_t rows, size_t width) {
    const size_t whole = width / LANES * LANES;
    for (size_t j = 0; !mask && j < whole; j += LANES) store(counts + j, load(counts + j) + rows);
    for (size_t at = 0; mask && whole && at < rows * width; at += width) {
        _Pragma("GCC unroll 4") for (size_t j = 0; j < whole; j += LANES) {
            store(counts + j, load(counts + j) - ~dropped_lanes(mask + at + j, sizeof *counts));
        }
    }
    for (size_t j = whole; j < width; j++) {
        size_t count = rows;
        for (size_t row = 0; mask && row < rows; row++) count -= !mask[row * width + j];
        counts[j] += count;
    }
}

KERNEL void to_scores(const void *in, rill_kind kind, size_t n, bool greatest, uint64_t *out,
                      rill_ahead *ahead) {
    const uint64_t sign = (uint64_t)1 << 63;
    const uint64_t flip = (kind == RILL_U64 ? 0 : sign) ^ (greatest ? 0 : UINT64_MAX);
    const uint64_t magnitude = kind == RILL_F64 ? ~sign : 0;
    fetcher f = claim(ahead, n / LANES, 0, in);
    for (size_t i = 0; i < n; i += LANES) {
        fetch(&f);
        const u64v bits = (u64v)load_first((const double *)in + i, rill_least(n - i, LANES));
        const u64v nan = (u64v)((i64v)(bits & magnitude) > (int64_t)0x7ff << 52);
        store(out + i, (bits ^ ((u64v)((i64v)bits < 0) & magnitude) ^ flip) | nan);
    }
}

KERNEL void best_across(uint64_t *scores, uint64_t *places, const uint64_t *in, const uint8_t *mask,
                        size_t width, uint64_t place, uint64_t step) {
    u64v lane;
    UNROLLED for (size_t k = 0; k < LANES; k++) lane[k] = k;
    for (size_t j = 0; j < width; j += LANES, lane += LANES) {
        const u64v score = (u64v)load_first((const double *)in + j, rill_least(width - j, LANES));
        const u64v own = place - (lane & -step);
        const u64v old_score = load(scores + j);
        const u64v old_place = load(places + j);
        u64v wins = (u64v)((score > old_score) | ((score == old_score) & (own > old_place)));
        wins &= (u64v)((i64v)lane < (int64_t)width);
        if (mask) wins &= ~dropped_lanes(mask + j, sizeof *in);
        store(scores + j, blend(old_score, score, wins));
        store(places + j, blend(old_place, own, wins));
    }
}

#endif

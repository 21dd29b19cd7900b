/* A row is WIDTH words in one register. These are all the steps of sorting that depend on the
 * instruction set:
 *
 *     lows, highs       the lesser and the greater, lane by lane
 *     exchange          lane i gets lane i ^ mask
 *     mix               takes from b the lanes whose number has `bit`, and the rest from a
 *     zip               interleaves the lower (0) or upper (1) halves of two rows
 *     load_some         the first n words, or all if n is larger, padded with INT64_MAX
 *     store_some        the inverse
 *     deal              writes the words below the pivot from `low` up and the others from `high`
 *                       down, and counts the former. It may spoil a row's room at both places */
#ifndef RILL_KERNELS_SORT_ROWS_H
#define RILL_KERNELS_SORT_ROWS_H

#include "kernels/forms/vector.h"

#if FORM_BYTES == 64

enum { WIDTH_BITS = 3 };
typedef i64v row;
static const row lane_numbers = {0, 1, 2, 3, 4, 5, 6, 7};

INLINE row lows(row a, row b) {
    return (row)_mm512_min_epi64((native)a, (native)b);
}

INLINE row highs(row a, row b) {
    return (row)_mm512_max_epi64((native)a, (native)b);
}

INLINE row exchange(row v, int mask) {
    return (row)_mm512_permutexvar_epi64((native)(lane_numbers ^ mask), (native)v);
}

INLINE row mix(row a, row b, int bit) {
    const __mmask8 lanes = bit == 1 ? 0xaa : bit == 2 ? 0xcc : 0xf0;
    return (row)_mm512_mask_blend_epi64(lanes, (native)a, (native)b);
}

INLINE row zip(row a, row b, int half) {
    const row from = {0, 8, 1, 9, 2, 10, 3, 11};
    return (row)_mm512_permutex2var_epi64((native)a, (native)(from + 4 * half), (native)b);
}

INLINE __mmask8 first_lanes(size_t n) {
    return (__mmask8)_bzhi_u32(0xff, (uint32_t)n);
}

INLINE row load_some(const int64_t *from, size_t n) {
    return (row)_mm512_mask_loadu_epi64(_mm512_set1_epi64(INT64_MAX), first_lanes(n), from);
}

INLINE void store_some(int64_t *to, row v, size_t n) {
    _mm512_mask_storeu_epi64(to, first_lanes(n), (native)v);
}

INLINE size_t deal(row v, int64_t pivot, int64_t *low, int64_t *high) {
    const __mmask8 below = _mm512_cmplt_epi64_mask((native)v, _mm512_set1_epi64(pivot));
    const row others = (row)_mm512_mask_compress_epi64((native)v, _knot_mask8(below), (native)v);
    const native both = _mm512_mask_compress_epi64((native)exchange(others, 7), below, (native)v);
    store(low, (u64v)both);
    store(high - LANES, (u64v)both);
    return (size_t)__builtin_popcountll(below);
}

#elif FORM_BYTES == 32

enum { WIDTH_BITS = 2 };
typedef i64v row;
static const row lane_numbers = {0, 1, 2, 3};

INLINE row lows(row a, row b) {
    return a ^ ((a ^ b) & (a > b));
}

INLINE row highs(row a, row b) {
    return b ^ ((a ^ b) & (a > b));
}

INLINE row exchange(row v, int mask) {
    if (mask == 1) return (row)_mm256_shuffle_epi32((native)v, 0x4e);
    if (mask == 2) return (row)_mm256_permute4x64_epi64((native)v, 0x4e);
    return (row)_mm256_permute4x64_epi64((native)v, 0x1b);
}

INLINE row mix(row a, row b, int bit) {
    if (bit == 1) return (row)_mm256_blend_epi32((native)a, (native)b, 0xcc);
    return (row)_mm256_blend_epi32((native)a, (native)b, 0xf0);
}

INLINE row zip(row a, row b, int half) {
    const native even = _mm256_unpacklo_epi64((native)a, (native)b);
    const native odd = _mm256_unpackhi_epi64((native)a, (native)b);
    if (half) return (row)_mm256_permute2x128_si256(even, odd, 0x31);
    return (row)_mm256_permute2x128_si256(even, odd, 0x20);
}

INLINE row load_some(const int64_t *from, size_t n) {
    const row wanted = lane_numbers < (int64_t)n;
    return (row)_mm256_maskload_epi64((const void *)from, (native)wanted) | (~wanted & INT64_MAX);
}

/* Masked stores are slow on some processors. */
INLINE void store_some(int64_t *to, row v, size_t n) {
    if (n >= LANES) {
        store(to, (u64v)v);
        return;
    }
    if (n > 0) to[0] = v[0];
    if (n > 1) to[1] = v[1];
    if (n > 2) to[2] = v[2];
}

/* For each choice among four lanes, the halves of the chosen lanes and then of the others. */
#define ORDER(a, b, c, d) \
    { 2 * a, 2 * a + 1, 2 * b, 2 * b + 1, 2 * c, 2 * c + 1, 2 * d, 2 * d + 1 }
static const i32v chosen_first[16] = {
    ORDER(0, 1, 2, 3), ORDER(0, 1, 2, 3), ORDER(1, 0, 2, 3), ORDER(0, 1, 2, 3),
    ORDER(2, 0, 1, 3), ORDER(0, 2, 1, 3), ORDER(1, 2, 0, 3), ORDER(0, 1, 2, 3),
    ORDER(3, 0, 1, 2), ORDER(0, 3, 1, 2), ORDER(1, 3, 0, 2), ORDER(0, 1, 3, 2),
    ORDER(2, 3, 0, 1), ORDER(0, 2, 3, 1), ORDER(1, 2, 3, 0), ORDER(0, 1, 2, 3)};

INLINE size_t deal(row v, int64_t pivot, int64_t *low, int64_t *high) {
    const uint32_t below = (uint32_t)_mm256_movemask_pd((__m256d)(v < pivot));
    const native both = _mm256_permutevar8x32_epi32((native)v, (native)chosen_first[below]);
    store(low, (u64v)both);
    store(high - LANES, (u64v)both);
    return (size_t)__builtin_popcountll(below);
}

#else

enum { WIDTH_BITS = 0 };
typedef int64_t row;

INLINE row lows(row a, row b) {
    return a < b ? a : b;
}

INLINE row highs(row a, row b) {
    return a < b ? b : a;
}

INLINE row exchange(row v, int mask) {
    (void)mask;
    return v;
}

INLINE row mix(row a, row b, int bit) {
    (void)b, (void)bit;
    return a;
}

INLINE row zip(row a, row b, int half) {
    return half ? b : a;
}

INLINE row load_some(const int64_t *from, size_t n) {
    return n ? *from : INT64_MAX;
}

INLINE void store_some(int64_t *to, row v, size_t n) {
    if (n) *to = v;
}

INLINE size_t deal(row v, int64_t pivot, int64_t *low, int64_t *high) {
    *low = high[-1] = v;
    return v < pivot;
}

#endif

#define WIDTH ((size_t)1 << WIDTH_BITS)

INLINE row load_row(const int64_t *from) {
    row v;
    memcpy(&v, from, sizeof v);
    return v;
}

#endif

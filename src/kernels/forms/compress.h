/* Masks, and the elements that they keep. Nothing here branches on a mask. */
#ifndef RILL_KERNELS_FORMS_COMPRESS_H
#define RILL_KERNELS_FORMS_COMPRESS_H

#include "kernels/forms/vector.h"

#include <math.h>

/* pack stores a whole vector, with the kept elements of `size` bytes first, and counts them. */
#if FORM_BYTES == 64

INLINE size_t pack(u64v v, size_t size, const uint8_t *mask, void *out) {
    const __m128i bytes =
        size == 8 ? _mm_loadl_epi64((const void *)mask) : _mm_loadu_si128((const void *)mask);
    const __mmask16 kept = _mm_test_epi8_mask(bytes, bytes);
    const __m512i all = (__m512i)v;
    /* Compressing straight to memory is slow on some processors. */
    store(out, (u64v)(size == 8 ? _mm512_mask_compress_epi64(all, (__mmask8)kept, all)
                                : _mm512_mask_compress_epi32(all, kept, all)));
    return (size_t)__builtin_popcountll(kept);
}

#elif FORM_BYTES == 32

/* For each choice among four lanes, the indexes of the chosen, a byte each. */
static const uint32_t chosen[16] = {0x0,    0x0,      0x01,     0x0100,    0x02,   0x0200,
                                    0x0201, 0x020100, 0x03,     0x0300,    0x0301, 0x030100,
                                    0x0302, 0x030200, 0x030201, 0x03020100};

INLINE size_t pack(u64v v, size_t size, const uint8_t *mask, void *out) {
    uint64_t bytes = 0;
    memcpy(&bytes, mask, FORM_BYTES / size);
    const __m128i dropped = _mm_cmpeq_epi8(_mm_cvtsi64_si128((int64_t)bytes), _mm_setzero_si128());
    const uint32_t kept = (uint32_t)_mm_movemask_epi8(dropped) ^ 0xffffU;
    __m256i order;
    if (size == 8) {
        const u64v lane = (u64v)_mm256_cvtepu8_epi64(_mm_cvtsi32_si128((int)chosen[kept]));
        order = (__m256i)(lane << 1 | lane << 33 | (uint64_t)1 << 32);
    } else {
        const uint64_t upper = chosen[kept >> 4] + 0x04040404U;
        const uint64_t lanes = chosen[kept & 15] | upper << 8 * __builtin_popcount(kept & 15);
        order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((int64_t)lanes));
    }
    store(out, (u64v)_mm256_permutevar8x32_epi32((__m256i)v, order));
    return (size_t)__builtin_popcountll(kept);
}

#else

INLINE size_t pack(u64v v, size_t size, const uint8_t *mask, void *out) {
    size_t kept = 0;
    const size_t count = FORM_BYTES / size;
    UNROLLED for (size_t i = 0; i < count; i++) {
        memcpy((char *)out + kept * size, (const char *)&v + i * size, size);
        kept += mask[i] != 0;
    }
    return kept;
}

#endif

INLINE size_t compress_each(const char *in, size_t size, const uint8_t *mask, size_t n, char *out) {
    size_t kept = 0;
    for (size_t i = 0; i < n; i++) {
        memmove(out + kept * size, in + i * size, size);
        kept += mask[i] != 0;
    }
    return kept;
}

#if FORM_BYTES == 32

#define ORDER(a, b, c) \
    { 2 * (a), 2 * (a) + 1, 2 * (b), 2 * (b) + 1, 2 * (c), 2 * (c) + 1, 6, 7 }
static const u32v orders[16] = {ORDER(0, 0, 0), ORDER(0, 0, 0), ORDER(1, 0, 0), ORDER(0, 1, 0),
                                ORDER(2, 0, 0), ORDER(0, 2, 0), ORDER(1, 2, 0), ORDER(0, 1, 2),
                                ORDER(3, 0, 0), ORDER(0, 3, 0), ORDER(1, 3, 0), ORDER(0, 1, 3),
                                ORDER(2, 3, 0), ORDER(0, 2, 3), ORDER(1, 2, 3), ORDER(0, 1, 2)};

/* For elements of 8 bytes. It reads the masks of 32 at once. */
INLINE size_t compress_words(const char *in, const uint8_t *mask, size_t n, char *out,
                             rill_ahead *ahead) {
    fetcher f = claim(ahead, n / 32 * 4, 0, in);
    size_t kept = 0;
    size_t i = 0;
    for (; i + 32 <= n; i += 32) {
        const uint32_t bits = ~(uint32_t)_mm256_movemask_epi8((native)((i8v)load(mask + i) == 0));
        UNROLLED for (size_t k = 0; k < 32; k += LANES) {
            const uint32_t four = bits >> k & 15;
            if (k * 8 % LINE == 0) fetch(&f);
            store(out + kept * 8, (u64v)_mm256_permutevar8x32_epi32((native)load(in + (i + k) * 8),
                                                                    (native)orders[four]));
            kept += (size_t)__builtin_popcount(four);
        }
    }
    return kept + compress_each(in + i * 8, 8, mask + i, n - i, out + kept * 8);
}

#endif

INLINE size_t compress_lines(const char *in, size_t size, const uint8_t *mask, size_t n, char *out,
                             rill_ahead *ahead) {
#if FORM_BYTES == 32
    if (size == 8) return compress_words(in, mask, n, out, ahead);
#endif
    const size_t lines = n * size / LINE;
    fetcher f = claim(ahead, lines, 0, in);
    size_t kept = 0;
    for (size_t line = 0; line < lines; line++) {
        fetch(&f);
        UNROLLED for (size_t part = 0; part < LINE / FORM_BYTES; part++) {
            kept += pack(load(in), size, mask, out + kept * size);
            in += FORM_BYTES;
            mask += FORM_BYTES / size;
        }
    }
    return kept + compress_each(in, size, mask, n % (LINE / size), out + kept * size);
}

KERNEL size_t compress(const void *in, size_t size, const uint8_t *mask, size_t n, void *out,
                       rill_ahead *ahead) {
    switch (size) {
    case 1: return compress_each(in, 1, mask, n, out);
    case 2: return compress_each(in, 2, mask, n, out);
    case 4: return compress_lines(in, 4, mask, n, out, ahead);
    case 8: return compress_lines(in, 8, mask, n, out, ahead);
    case 16: return compress_each(in, 16, mask, n, out);
    case 24: return compress_each(in, 24, mask, n, out);
    case 32: return compress_each(in, 32, mask, n, out);
    default: return compress_each(in, size, mask, n, out);
    }
}

KERNEL size_t kept_offsets(const uint8_t *mask, size_t n, uint64_t *out) {
    u64v index = {0};
    UNROLLED for (size_t lane = 0; lane < LANES; lane++) index[lane] = lane;
    size_t kept = 0;
    size_t i = 0;
    for (; i + LANES <= n; i += LANES, index += LANES) kept += pack(index, 8, mask + i, out + kept);
    for (; i < n; i++) {
        out[kept] = i;
        kept += mask[i] != 0;
    }
    return kept;
}

INLINE bool is_nan_at(const void *in, size_t size, size_t i) {
    return size == 8 ? isnan(((const double *)in)[i]) : isnan(((const float *)in)[i]);
}

INLINE bool mask_numbers(const void *in, size_t size, size_t n, uint8_t *mask, rill_ahead *ahead) {
    const size_t lines = n * size / LINE;
    fetcher f = claim(ahead, lines, 1, in);
    u64v nans = {0};
    for (size_t line = 0; line < lines; line++) {
        fetch(&f);
        UNROLLED for (size_t at = 0; at < LINE; at += FORM_BYTES) {
            const u64v v = load((const char *)in + line * LINE + at);
            /* Adding the largest mantissa carries into the sign from a NaN alone. */
            nans |= size == 8 ? ((v & INT64_MAX) + 0xfffffffffffff) & 0x8000000000000000
                              : (u64v)((((u32v)v & INT32_MAX) + 0x7fffff) & 0x80000000);
        }
    }
    uint64_t any = or_lanes(nans);
    for (size_t i = lines * LINE / size; i < n; i++) any |= is_nan_at(in, size, i);
    if (!any) return true;
#pragma omp simd
    for (size_t i = 0; i < n; i++) mask[i] = !is_nan_at(in, size, i);
    return false;
}

KERNEL bool mask_not_nan(const void *in, rill_kind kind, size_t n, uint8_t *mask,
                         rill_ahead *ahead) {
    return kind == RILL_F64 ? mask_numbers(in, 8, n, mask, ahead)
                            : mask_numbers(in, 4, n, mask, ahead);
}

#endif

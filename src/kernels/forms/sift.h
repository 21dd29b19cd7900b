/* Picking out the few numbers that an order statistic may need. */
#ifndef RILL_KERNELS_FORMS_SIFT_H
#define RILL_KERNELS_FORMS_SIFT_H

#include "kernels/forms/bounds.h"
#include "kernels/forms/compress.h"

INLINE void sift_each(rill_sifted *s, const char *in, rill_kind kind, size_t n, rill_bounds range,
                      int64_t *out) {
    const uint64_t width = (uint64_t)range.greatest - (uint64_t)range.least;
    for (size_t i = 0; i < n; i++) {
        const int64_t key = rill_key_at(in, kind, i);
        out[s->inside] = key;
        s->inside += (uint64_t)key - (uint64_t)range.least <= width;
        s->below += key < range.least;
        s->nan |= rill_key_is_nan(key, kind);
    }
}

#if FORM_BYTES > 16

/* The keys of LANES numbers of 4 or 8 bytes. */
INLINE i64v wide_keys(const char *in, rill_kind kind) {
    if (rill_number_size(kind) == 8) return (i64v)keys_of(load(in), kind);
    long long __attribute__((vector_size(FORM_BYTES / 2))) narrow;
    memcpy(&narrow, in, sizeof narrow);
    const i64v bits = (i64v)NATIVE(cvtepi32_epi64)(narrow);
    if (kind == RILL_F32) return bits ^ ((bits < 0) & INT32_MAX);
    return kind == RILL_I32 ? bits : bits ^ INT32_MIN;
}

/* Stores a whole vector, with the keys in range first, and counts them. */
INLINE size_t pack_range(i64v keys, rill_bounds range, int64_t *out) {
#if FORM_BYTES == 64
    const __m512i all = (__m512i)keys;
    const __mmask8 kept =
        _mm512_mask_cmple_epi64_mask(_mm512_cmpge_epi64_mask(all, _mm512_set1_epi64(range.least)),
                                     all, _mm512_set1_epi64(range.greatest));
    store(out, (u64v)_mm512_mask_compress_epi64(all, kept, all));
#else
    const i64v outside = (keys < range.least) | (keys > range.greatest);
    const uint32_t kept = (uint32_t)_mm256_movemask_pd((__m256d)outside) ^ 15;
    const u64v lane = (u64v)_mm256_cvtepu8_epi64(_mm_cvtsi32_si128((int)chosen[kept]));
    const u64v order = lane << 1 | lane << 33 | (uint64_t)1 << 32;
    store(out, (u64v)_mm256_permutevar8x32_epi32((__m256i)keys, (__m256i)order));
#endif
    return (size_t)__builtin_popcountll(kept);
}

INLINE void sift_line(rill_sifted *s, i64v *below, i64v *nans, const char *line, rill_kind kind,
                      rill_bounds range, int64_t *out) {
    const int64_t infinity = kind == RILL_F32 ? 0x7f800000 : 0x7ff0000000000000;
    UNROLLED for (size_t at = 0; at < LINE; at += LANES * rill_number_size(kind)) {
        const i64v keys = wide_keys(line + at, kind);
        *below -= keys < range.least;
        /* A key's magnitude passes infinity's for a NaN alone, which makes this negative. */
        if (rill_is_float(kind)) *nans |= infinity - (keys ^ (keys >> 63));
        s->inside += pack_range(keys, range, out + s->inside);
    }
}

#endif

INLINE rill_sifted sift_of(const char *in, rill_kind kind, size_t n, rill_bounds range,
                           int64_t *out, rill_ahead *ahead) {
    const size_t size = rill_number_size(kind);
    const size_t lines = n * size / LINE;
    fetcher f = claim(ahead, lines, 0, in);
    rill_sifted s = {0};
    i64v below = {0};
    i64v nans = {0};
    for (size_t line = 0; line < lines; line++, in += LINE) {
        fetch(&f);
#if FORM_BYTES > 16
        if (size >= 4) {
            sift_line(&s, &below, &nans, in, kind, range, out);
            continue;
        }
#endif
        sift_each(&s, in, kind, LINE / size, range, out);
    }
    sift_each(&s, in, kind, n % (LINE / size), range, out);
    s.below += add_lanes((u64v)below);
    s.nan |= or_lanes((u64v)nans) >> 63 != 0;
    return s;
}

KERNEL __attribute__((flatten)) rill_sifted
sift(const void *in, rill_kind kind, size_t n, rill_bounds range, int64_t *out, rill_ahead *ahead) {
    switch (kind) {
    case RILL_I8: return sift_of(in, RILL_I8, n, range, out, ahead);
    case RILL_I16: return sift_of(in, RILL_I16, n, range, out, ahead);
    case RILL_I32: return sift_of(in, RILL_I32, n, range, out, ahead);
    case RILL_I64: return sift_of(in, RILL_I64, n, range, out, ahead);
    case RILL_U8: return sift_of(in, RILL_U8, n, range, out, ahead);
    case RILL_U16: return sift_of(in, RILL_U16, n, range, out, ahead);
    case RILL_U32: return sift_of(in, RILL_U32, n, range, out, ahead);
    case RILL_U64: return sift_of(in, RILL_U64, n, range, out, ahead);
    case RILL_F32: return sift_of(in, RILL_F32, n, range, out, ahead);
    default: return sift_of(in, RILL_F64, n, range, out, ahead);
    }
}

KERNEL size_t list_at_most(const int64_t *words, size_t n, int64_t bound, uint16_t *indexes) {
    size_t listed = 0;
    for (size_t i = 0; i < n; i += LANES) {
        if (i + LANES <= n && !any_bit((u64v)((i64v)load(words + i) <= bound))) continue;
        for (size_t j = i; j < rill_least(i + LANES, n); j++) {
            indexes[listed] = (uint16_t)j;
            listed += words[j] <= bound;
        }
    }
    return listed;
}

#endif

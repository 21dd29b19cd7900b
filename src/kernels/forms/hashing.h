/* The inner loops of the hash index. */
#ifndef RILL_KERNELS_FORMS_HASHING_H
#define RILL_KERNELS_FORMS_HASHING_H

#include "kernels/forms/vector.h"

enum { LOOKAHEAD = 24 }; /* keys between a prefetch and its use */

KERNEL void mix_words(const void *in, size_t n, uint64_t seed, uint64_t *out) {
    size_t i = 0;
#if FORM_BYTES == 64 /* narrower forms have no 64-bit multiplication */
    for (; i + LANES <= n; i += LANES) {
        u64v x = load((const char *)in + i * 8) + seed;
        RILL_MIX(x);
        store(out + i, x);
    }
#endif
    _Pragma("GCC unroll 4") for (; i < n; i++) {
        uint64_t x;
        memcpy(&x, (const char *)in + i * 8, 8);
        x += seed;
        RILL_MIX(x);
        out[i] = x;
    }
}

/* A bit for each of a bucket's eight slots that holds `hash`. */
INLINE uint32_t matches(const uint64_t *bucket, uint64_t hash) {
#if FORM_BYTES == 64
    return _mm512_cmpeq_epi64_mask((__m512i)load(bucket), _mm512_set1_epi64((int64_t)hash));
#elif FORM_BYTES == 32
    return (uint32_t)(_mm256_movemask_pd((__m256d)(load(bucket) == hash)) |
                      _mm256_movemask_pd((__m256d)(load(bucket + 4) == hash)) << 4);
#else
    uint32_t bits = 0;
    UNROLLED for (uint32_t i = 0; i < RILL_BUCKET; i++) bits |= (uint32_t)(bucket[i] == hash) << i;
    return bits;
#endif
}

INLINE size_t probe_each(rill_buckets table, const uint64_t *hashes, size_t n, size_t readable,
                         uint32_t *restrict ids, uint16_t *restrict absent) {
    size_t missed = 0;
    for (size_t i = 0; i < n; i++) {
        const size_t later =
            (hashes[rill_least(i + LOOKAHEAD, readable - 1)] >> table.shift) * RILL_BUCKET;
        const size_t at = (hashes[i] >> table.shift) * RILL_BUCKET;
        const uint32_t found = matches(table.slots + at, hashes[i]);
        __builtin_prefetch(table.slots + later);
        if (ids) {
            __builtin_prefetch(table.ids + later);
            ids[i] = table.ids[at + (size_t)__builtin_ctz(found | 1U << (RILL_BUCKET - 1))];
        }
        absent[missed] = (uint16_t)i;
        missed += (found == 0) | (hashes[i] == 0);
    }
    return missed;
}

KERNEL size_t probe(const rill_buckets *table, const uint64_t *hashes, size_t n, size_t readable,
                    uint32_t *ids, uint16_t *absent) {
    return ids ? probe_each(*table, hashes, n, readable, ids, absent)
               : probe_each(*table, hashes, n, readable, NULL, absent);
}

#endif

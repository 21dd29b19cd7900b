/* Numbers to words and back, and words to buckets. */
#ifndef RILL_KERNELS_SORT_WORDS_H
#define RILL_KERNELS_SORT_WORDS_H

#include "kernels/forms/vector.h"
#include "kernels/key.h"
#include "kernels/sort/sort.h"

/* Calls f with a constant kind. */
#define FOR_KIND(f, from, kind, ...)                      \
    switch (kind) {                                       \
    case RILL_I8: f(from, RILL_I8, __VA_ARGS__); break;   \
    case RILL_I16: f(from, RILL_I16, __VA_ARGS__); break; \
    case RILL_I32: f(from, RILL_I32, __VA_ARGS__); break; \
    case RILL_I64: f(from, RILL_I64, __VA_ARGS__); break; \
    case RILL_U8: f(from, RILL_U8, __VA_ARGS__); break;   \
    case RILL_U16: f(from, RILL_U16, __VA_ARGS__); break; \
    case RILL_U32: f(from, RILL_U32, __VA_ARGS__); break; \
    case RILL_U64: f(from, RILL_U64, __VA_ARGS__); break; \
    case RILL_F32: f(from, RILL_F32, __VA_ARGS__); break; \
    default: f(from, RILL_F64, __VA_ARGS__); break;       \
    }

/* As rill_key_flip, for numbers of 64 bits. */
INLINE i64v flip_keys(i64v bits, rill_kind kind) {
    if (kind == RILL_F64) return bits ^ (i64v)((u64v)(bits < 0) >> 1);
    return kind == RILL_I64 ? bits : bits ^ INT64_MIN;
}

INLINE i64v words_of(i64v bits, rill_kind kind) {
    const i64v keys = flip_keys(bits, kind);
    if (kind != RILL_F64) return keys;
    const i64v nans = (bits & INT64_MAX) > 0x7ff0000000000000;
    return (keys & ~nans) | (nans & RILL_NAN_WORD);
}

INLINE int64_t word_at(const void *in, rill_kind kind, size_t i) {
    const int64_t key = rill_key_at(in, kind, i);
    return rill_key_is_nan(key, kind) ? RILL_NAN_WORD : key;
}

INLINE void to_words_of(const void *in, rill_kind kind, int64_t flip, size_t n, int64_t *words) {
    size_t i = 0;
    for (; rill_number_size(kind) == 8 && i + LANES <= n; i += LANES)
        store(words + i, (u64v)(words_of((i64v)load((const char *)in + 8 * i), kind) ^ flip));
    for (; i < n; i++) words[i] = word_at(in, kind, i) ^ flip;
}

INLINE void from_words_of(const int64_t *words, rill_kind kind, int64_t flip, size_t n, char *out) {
    const size_t size = rill_number_size(kind);
    size_t i = 0;
    for (; size == 8 && i + LANES <= n; i += LANES)
        store(out + 8 * i, (u64v)flip_keys((i64v)load(words + i) ^ flip, kind));
    for (; i < n; i++) rill_key_store(words[i] ^ flip, kind, out + i * size);
}

KERNEL __attribute__((flatten)) void to_words(const void *in, rill_kind kind, int64_t flip,
                                              size_t n, int64_t *words){
    FOR_KIND(to_words_of, in, kind, flip, n, words)}

KERNEL __attribute__((flatten)) void from_words(const int64_t *words, rill_kind kind, int64_t flip,
                                                size_t n, void *out) {
    FOR_KIND(from_words_of, words, kind, flip, n, out)
}

/* Several words descend the tree together, so that their loads overlap. */
enum { TOGETHER = 8 };

INLINE void descend(rill_splitters by, const int64_t *words, size_t n, uint16_t *buckets) {
    size_t node[TOGETHER];
    UNROLLED for (size_t i = 0; i < n; i++) node[i] = 1;
    for (uint32_t level = 0; level < by.levels; level++) {
        UNROLLED for (size_t i = 0; i < n; i++) {
            node[i] = 2 * node[i] + (by.tree[node[i]] < words[i]);
        }
    }
    UNROLLED for (size_t i = 0; i < n; i++) {
        const size_t leaf = node[i] - ((size_t)1 << by.levels);
        buckets[i] = (uint16_t)(2 * leaf + (by.sorted[leaf] == words[i]));
    }
}

KERNEL void classify(const rill_splitters *by, const int64_t *words, size_t n, uint16_t *buckets) {
    size_t i = 0;
    for (; i + TOGETHER <= n; i += TOGETHER) descend(*by, words + i, TOGETHER, buckets + i);
    for (; i < n; i++) descend(*by, words + i, 1, buckets + i);
}

#endif

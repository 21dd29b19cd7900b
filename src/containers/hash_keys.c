#include "base/arith.h"
#include "containers/hash_index.h"
#include "kernels/kernels.h"

#include <string.h>

/* Address-space randomisation moves this, so no file of keys collides in every process. */
static const char salt;

static inline uint64_t mix(uint64_t x) {
    RILL_MIX(x);
    return x;
}

static inline uint64_t load(const char *at, size_t size) {
    uint64_t word = 0;
    memcpy(&word, at, size);
    return word;
}

static inline uint64_t load_f32(const char *at) {
    uint32_t bits;
    memcpy(&bits, at, sizeof bits);
    return (bits & INT32_MAX) > 0x7f800000 ? INT32_MAX : bits;
}

static inline uint64_t load_f64(const char *at) {
    const uint64_t bits = load(at, 8);
    return (bits & INT64_MAX) > 0x7ff0000000000000 ? INT64_MAX : bits;
}

/* Inlined for each size, so that the loads are single instructions. */
static inline __attribute__((always_inline)) void
hash_narrow(const char *keys, size_t size, size_t n, uint64_t seed, uint64_t *hashes) {
#pragma GCC unroll 4
    for (size_t i = 0; i < n; i++) hashes[i] = mix(load(keys + i * size, size) + seed);
}

/* The last word may overlap the one before it. The result is never 0. */
static uint64_t hash_wide(const char *key, size_t size, uint64_t hash) {
    for (size_t at = 0; at + 8 < size; at += 8) hash = mix(hash + load(key + at, 8));
    return rill_most(mix(hash + load(key + size - 8, 8)), 1);
}

void rill_hash_keys(rill_type type, const void *keys, size_t n, uint64_t *hashes) {
    const uint64_t seed = mix((uintptr_t)&salt);
    const char *const at = keys;
    if (type.kind == RILL_F32)
        for (size_t i = 0; i < n; i++) hashes[i] = mix(load_f32(at + i * 4) + seed);
    else if (type.kind == RILL_F64)
        for (size_t i = 0; i < n; i++) hashes[i] = mix(load_f64(at + i * 8) + seed);
    else if (type.size == 8)
        rill_kernels()->mix_words(at, n, seed, hashes);
    else if (type.size == 4)
        hash_narrow(at, 4, n, seed, hashes);
    else if (type.size == 2)
        hash_narrow(at, 2, n, seed, hashes);
    else if (type.size == 1)
        hash_narrow(at, 1, n, seed, hashes);
    else if (rill_hash_is_exact(type))
        hash_narrow(at, type.size, n, seed, hashes);
    else
        for (size_t i = 0; i < n; i++) hashes[i] = hash_wide(at + i * type.size, type.size, seed);
}

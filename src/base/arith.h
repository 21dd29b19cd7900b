/* Small integer helpers. */
#ifndef RILL_BASE_ARITH_H
#define RILL_BASE_ARITH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

__extension__ typedef __int128 rill_int128;
__extension__ typedef unsigned __int128 rill_uint128;

#define RILL_CACHE_LINE 64
#define RILL_LENGTH(array) (sizeof(array) / sizeof(array)[0])

static inline uint64_t rill_least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t rill_most(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

/* `align` is a power of two. */
static inline uint64_t rill_round_up(uint64_t n, uint64_t align) {
    return (n + align - 1) & ~(align - 1);
}

static inline uint64_t rill_divide_up(uint64_t n, uint64_t by) {
    return n / by + (n % by != 0);
}

/* n is not 0. */
static inline uint32_t rill_floor_log2(uint64_t n) {
    return 63U - (uint32_t)__builtin_clzll(n);
}

/* These two stop at UINT64_MAX, a size that every allocator refuses. */
static inline uint64_t rill_add_saturating(uint64_t a, uint64_t b) {
    uint64_t sum;
    return __builtin_add_overflow(a, b, &sum) ? UINT64_MAX : sum;
}

static inline uint64_t rill_mul_saturating(uint64_t a, uint64_t b) {
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

#endif

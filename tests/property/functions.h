/* The user's side of each operation, as functions of integers that the model and the kernels share.
 * tests/java/Compare.java repeats those that it needs. */
#ifndef RILL_TESTS_FUNCTIONS_H
#define RILL_TESTS_FUNCTIONS_H

#include "tests/property/recipe.h"

/* The outer element of a flow that is in no flat map. */
#define OUTERMOST INT64_MIN
#define DIGEST_FACTOR UINT64_C(1000003)

static inline int64_t modulo(int64_t x, int64_t m) {
    return (x % m + m) % m;
}

static inline int64_t source_size(arguments w, int64_t outer) {
    return outer == OUTERMOST ? w.n : modulo(outer, w.n + 1);
}

static inline int64_t source_start(arguments w, int64_t outer) {
    return outer == OUTERMOST ? w.a - 20 : modulo(outer, 97);
}

static inline int64_t source_element(arguments w, int64_t start, int64_t i) {
    return modulo(start + i * i * w.a + i, w.b * 7) - w.b;
}

static inline bool passes(arguments w, int64_t x) {
    return modulo(x + w.a, w.b) != 0;
}

static inline int64_t mapped(arguments w, int64_t x) {
    return modulo(x * w.a + 1, w.b * 5) - w.b;
}

static inline int64_t key_of(arguments w, int64_t x) {
    return modulo(x, w.b) - w.a;
}

static inline int64_t copies(arguments w, int64_t x) {
    return modulo(x + w.a, 4);
}

/* Composes two affine maps modulo 1009, which is associative and does not commute. No slope is 0,
 * so every operand shows in the result. */
static inline int64_t composed(int64_t f, int64_t g) {
    const int64_t p = 1009;
    f = modulo(f, p * (p - 1));
    g = modulo(g, p * (p - 1));
    const int64_t slope = g / p + 1;
    return ((f / p + 1) * slope % p - 1) * p + (f % p * slope + g) % p;
}

/* Not associative. */
static inline int64_t folded(int64_t state, int64_t x) {
    return modulo(state * 31 + x, 100003);
}

static inline void digest(outcome *o, int64_t x) {
    o->count++;
    o->value = o->value * DIGEST_FACTOR + (uint64_t)x;
}

/* What an element adds to a digest that ignores the order. */
static inline uint64_t scattered(int64_t x) {
    return (uint64_t)x * ((uint64_t)x + DIGEST_FACTOR);
}

#endif

/* Input of many shapes, and a plain stable sort to compare with. */
#ifndef RILL_TESTS_SORT_MODEL_H
#define RILL_TESTS_SORT_MODEL_H

#include "base/isa.h"
#include "tests/support/scenario.h"

/* Leaves the best instruction set active. */
#define FOR_ISAS(isa)                                                                        \
    for (int isa = 0; (isa) <= (int)rill_best_isa() && (rill_isa_force((rill_isa)(isa)), 1); \
         (isa)++)

typedef enum shape { RANDOM, RISING, FALLING, EQUAL, FEW, SKEWED, PIPE, EDGES, SHAPES } shape;

/* The bits of value i of n. EDGES has the extremes of every type, zeros and many NaNs. */
uint64_t shaped_bits(shape s, size_t i, size_t n, uint64_t *seed);

/* Zeroed, and never null. */
void *room_for(size_t n, size_t size);

typedef int order_fn(const void *a, const void *b);

/* A sorted copy, for free(). `sign` is -1 for the reverse order. */
void *model_sort(const void *in, size_t n, size_t size, order_fn *order, int sign);

/* Java's Double.compare. */
int order_of_doubles(double a, double b);

/* Consumes the stream, and tells whether it held exactly these n elements. */
bool yields(rill_stream *s, const void *expected, size_t n);

#endif

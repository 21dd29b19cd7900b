/* A kernel of each kind, for the rows. */
#ifndef RILL_TESTS_ARGUMENTS_KERNELS_H
#define RILL_TESTS_ARGUMENTS_KERNELS_H

#include "tests/arguments/spoil.h"

/* clang-format off */
RILL_PREDICATE(small, double, x) { return x < 3; }
RILL_MAPPER(twice, double, double, x) { return 2 * x; }
RILL_KEY(whole, double, int64_t, x) { return (int64_t)x; }
RILL_KEY(word, double, const char *, x) { return "word"; }
RILL_INDEXED(half, double, i) { return (double)i / 2; }
RILL_CONSUMER(ignore, double, x) {}
RILL_REDUCER(plus, double, a, b) { return a + b; }
RILL_ACCUMULATOR(add, double, sum, double, x) { *sum += x; }
RILL_COMBINER(merge, double, left, right) { *left += *right; }
RILL_COMBINER(merge_bytes, char, left, right) {}
RILL_COMPARATOR(order, double, a, b) { return (a > b) - (a < b); }
RILL_STEP(next, double, x) { return x + 1; }
RILL_SUPPLIER(one, double) { return 1; }
RILL_FLAT_MAPPER(digits, double, int64_t, x) { return rill_range(0, 2); }
RILL_MULTI_MAPPER(echo, double, double, x) { RILL_EMIT(x); }
RILL_INTEGRATOR(pass, double, state, double, double, x) { return RILL_EMIT(x); }
RILL_CELL(cell, double, 1, i, at) { return 1; }
RILL_LOOP(length, double, sum, begin, end) { *sum += (double)(end - begin); }
/* clang-format on */

#define F64 RILL_TYPE(double)
#define K(name) kernel(name), NULL

#endif

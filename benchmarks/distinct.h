/* The data of the cases for distinct, and their baseline. */
#ifndef RILL_BENCHMARKS_DISTINCT_H
#define RILL_BENCHMARKS_DISTINCT_H

#include "benchmarks/bench.h"

RILL_BEGIN_DECLS

typedef struct repeats {
    size_t n;
    int64_t *x;
    int64_t *copy;    /* of x, which the baseline sorts in place */
    rill_array array; /* rill's result */
} repeats;

bench_fn tbb_sort_repeats;

RILL_END_DECLS

#endif

/* The data of the case that filters into a new array, and its baselines. */
#ifndef RILL_BENCHMARKS_GATHER_H
#define RILL_BENCHMARKS_GATHER_H

#include "benchmarks/bench.h"

RILL_BEGIN_DECLS

typedef struct gathering {
    size_t n;
    double *x;
    rill_array array; /* rill's result */
    double *copy;     /* or the baseline's, for free() */
    size_t copied;
} gathering;

bench_fn two_pass_filter, std_copy_if;

RILL_END_DECLS

#endif

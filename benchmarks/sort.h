/* The data of the cases that sort into a new array, and their baselines. */
#ifndef RILL_BENCHMARKS_SORT_H
#define RILL_BENCHMARKS_SORT_H

#include "benchmarks/bench.h"

RILL_BEGIN_DECLS

typedef struct sorting {
    size_t n;
    double *x;
    double *random;      /* other input of the same length, if the case compares shapes */
    const double *input; /* the one of them that the last run sorted */
    rill_array array;    /* rill's result */
    double *copy;        /* or the baseline's, for free() */
} sorting;

bench_fn tbb_sort_copy, vqsort_copy;

RILL_END_DECLS

#endif

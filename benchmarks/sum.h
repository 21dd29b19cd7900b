/* The data of the sum cases, and their baselines. Each baseline is a bench_fn. */
#ifndef RILL_BENCHMARKS_SUM_H
#define RILL_BENCHMARKS_SUM_H

#include "benchmarks/bench.h"

RILL_BEGIN_DECLS

typedef struct vectors {
    size_t n;
    double *x;
    double *y;    /* only for products */
    double limit; /* a filter keeps what is above it */
} vectors;

bench_fn plain_sum, plain_filtered, plain_products;
bench_fn tuned_sum, tuned_filtered, tuned_products;
bench_fn avx2_sum, avx2_filtered, avx2_products;
bench_fn tbb_filtered;

RILL_END_DECLS

#endif

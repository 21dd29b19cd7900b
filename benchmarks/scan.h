/* The data of the case for running sums, and its baselines. */
#ifndef RILL_BENCHMARKS_SCAN_H
#define RILL_BENCHMARKS_SCAN_H

#include "benchmarks/bench.h"

RILL_BEGIN_DECLS

typedef struct sequences {
    size_t n;
    int64_t *x;
    int64_t *sums;
} sequences;

bench_fn two_pass_scan, std_inclusive_scan;

RILL_END_DECLS

#endif

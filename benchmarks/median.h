/* The median of a few rounds, for the programs that do not use the harness. */
#ifndef RILL_BENCHMARKS_MEDIAN_H
#define RILL_BENCHMARKS_MEDIAN_H

#include <stdlib.h>

static inline int bench_ascending(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* Sorts the values. */
static inline double bench_median(double *values, size_t n) {
    qsort(values, n, sizeof *values, bench_ascending);
    return values[n / 2];
}

#endif

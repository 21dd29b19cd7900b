/* The data of the cases that sum by key, and their baselines. */
#ifndef RILL_BENCHMARKS_GROUP_H
#define RILL_BENCHMARKS_GROUP_H

#include "benchmarks/bench.h"

RILL_BEGIN_DECLS

enum { FEW_KEYS = 1000 };

typedef struct keyed_row {
    int64_t key;
    double value;
} keyed_row;

typedef struct keyed_rows {
    size_t n;
    keyed_row *rows;
    keyed_row *copy;       /* which the sort orders in place; null with few keys */
    double sums[FEW_KEYS]; /* the reduction's result */
    rill_groups groups;    /* rill's */
} keyed_rows;

bench_fn reduce_by_key, tbb_sort_rows;

RILL_END_DECLS

#endif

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
    size_t n, most_keys;
    keyed_row *rows;
    keyed_row *copy;       /* which the sort orders in place; null with small keys */
    size_t hashed;         /* how many sums a hash table has left there instead */
    void *room;            /* the hash tables' memory, for free() */
    double sums[FEW_KEYS]; /* the reduction's result */
    rill_groups groups;    /* rill's */
} keyed_rows;

bench_fn reduce_by_key, tbb_sort_rows, group_by_thread, group_partitioned;

RILL_END_DECLS

#endif

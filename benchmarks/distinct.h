/* The data of the cases for distinct, and their baselines. */
#ifndef RILL_BENCHMARKS_DISTINCT_H
#define RILL_BENCHMARKS_DISTINCT_H

#include "benchmarks/bench.h"

RILL_BEGIN_DECLS

enum { DISTINCT_VALUES = 1 << 20, DIGITS = 10 };

typedef struct repeats {
    size_t n;
    int64_t *x;
    int64_t *copy;    /* of x, which the sort orders in place */
    size_t hashed;    /* how many results a hash table has left there instead */
    void *room;       /* the hash tables' memory, for free() */
    rill_array array; /* rill's result */
} repeats;

bench_fn tbb_sort_repeats;
bench_fn distinct_by_thread, distinct_shared, distinct_partitioned, distinct_digits_by_thread;

RILL_END_DECLS

#endif

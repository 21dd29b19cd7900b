#ifndef RILL_BENCHMARKS_SEARCH_H
#define RILL_BENCHMARKS_SEARCH_H

#include "benchmarks/bench.h"

RILL_BEGIN_DECLS

/* The one value above 1 is in the middle. */
typedef struct haystack {
    size_t n;
    double *x;
} haystack;

bench_fn tuned_find_first, std_find_if;

RILL_END_DECLS

#endif

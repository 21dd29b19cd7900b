/* The table that ends a run. */
#ifndef RILL_BENCHMARKS_REPORT_H
#define RILL_BENCHMARKS_REPORT_H

#include "benchmarks/bench.h"

typedef struct outcome {
    const bench_case *of;
    size_t variants;
    double seconds[BENCH_MAX_VARIANTS]; /* medians */
    double extra_mib;
    bool skipped; /* for lack of memory */
} outcome;

bool memory_target_met(const outcome *o);

/* Without `timed`, prints only the memory figures. */
void print_report(const outcome *outcomes, size_t count, bool timed);

#endif

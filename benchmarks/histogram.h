/* The baselines of the histogram cases, which use the data of the sum cases. */
#ifndef RILL_BENCHMARKS_HISTOGRAM_H
#define RILL_BENCHMARKS_HISTOGRAM_H

#include "benchmarks/sum.h"

enum { HISTOGRAM_BINS = 256 };

bench_fn plain_histogram, tuned_histogram, plain_summary, tuned_summary;

#endif

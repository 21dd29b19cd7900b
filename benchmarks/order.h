/* The baselines of the order statistics, which use the data of the sum cases. */
#ifndef RILL_BENCHMARKS_ORDER_H
#define RILL_BENCHMARKS_ORDER_H

#include "benchmarks/sum.h"

RILL_BEGIN_DECLS

enum { TOP_COUNT = 100 };

bench_fn plain_top, std_median;

RILL_END_DECLS

#endif

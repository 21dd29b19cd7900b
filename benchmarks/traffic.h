/* Memory speed: moving the bytes that some work must, and computing nothing. */
#ifndef RILL_BENCHMARKS_TRAFFIC_H
#define RILL_BENCHMARKS_TRAFFIC_H

#include "benchmarks/bench.h"

typedef struct traffic {
    uint64_t *in, *out; /* both already touched; `out` is null if nothing is written */
    size_t steps;
    size_t reads_a_step; /* blocks, against one that is written */
    uint64_t total;      /* of `in` */
    bool one_stream;     /* a thread: whichever way was quicker */
} traffic;

/* `reads` and `writes` are bytes an element. The first is a multiple of the second, unless that is
 * 0. */
traffic traffic_create(size_t elements, double reads, double writes);

/* Dies unless what it read adds up. */
void traffic_run(const traffic *t);

void traffic_free(traffic *t);

#endif

/* Google Benchmark, as C sees it. */
#ifndef RILL_BENCHMARKS_SHIM_H
#define RILL_BENCHMARKS_SHIM_H

#include <rill/types.h>

RILL_BEGIN_DECLS

typedef void shim_step(void *ctx, size_t variant);

/* Only `run` is timed. */
typedef struct shim_job {
    shim_step *before;
    shim_step *run;
    shim_step *after;
    void *ctx;
    size_t variants;
    const int *rounds; /* for each variant, at least 2 */
} shim_job;

/* Runs each variant for its rounds, interleaved at random, and stores its median wall time in
 * seconds. Returns whether every variant gave one. */
bool shim_measure(const shim_job *job, double *medians);

RILL_END_DECLS

#endif

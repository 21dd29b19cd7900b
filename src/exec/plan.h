/* The planner: turns a declared pipeline into the least work that gives its terminal's result. */
#ifndef RILL_EXEC_PLAN_H
#define RILL_EXEC_PLAN_H

#include "exec/run.h"
#include "pipeline/chain.h"
#include "pipeline/collector.h"

/* What a terminal asks of the planner. Zeroed, it asks for every element, in order. */
typedef struct rill_goal {
    const char *name;
    rill_demand demand;
    uintptr_t signature; /* of the caller's kernels that the terminal runs */
} rill_goal;

/* A terminal's own work: it runs the pipeline's last segment. */
typedef rill_status rill_ending_fn(rill_run *run, const rill_segment *segment, void *context);

/* Consumes the stream, and calls `ending` in the default floating-point environment. */
rill_status rill_consume(rill_stream *s, rill_goal goal, rill_ending_fn *ending, void *context);

/* Runs the pipeline into `c`, which is bound to its output, and writes the result on success. */
rill_status rill_evaluate(rill_pipeline *pipeline, const rill_collector *c, void *result);

#endif

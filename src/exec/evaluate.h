/* Running a whole pipeline for a terminal, in the default floating-point environment. */
#ifndef RILL_EXEC_EVALUATE_H
#define RILL_EXEC_EVALUATE_H

#include "exec/plan.h"
#include "pipeline/collector.h"

/* A terminal's own work: it runs the pipeline's last segment. */
typedef rill_status rill_ending_fn(rill_run *run, const rill_segment *segment, void *context);

/* Plans the pipeline and calls `ending`. */
rill_status rill_execute(rill_pipeline *p, rill_goal goal, rill_ending_fn *ending, void *context);

/* What a bound collector asks of the planner. */
rill_goal rill_goal_of(const rill_collector *c);

/* Runs the pipeline into `c`, which is bound to its output, and writes the result on success. */
rill_status rill_evaluate(rill_pipeline *pipeline, const rill_collector *c, void *result);

#endif

/* The planner: turns a declared pipeline into the least work that gives its terminal's result. */
#ifndef RILL_EXEC_PLAN_H
#define RILL_EXEC_PLAN_H

#include "pipeline/collector.h"
#include "pipeline/pipeline.h"

/* Runs the pipeline into `c`, which is bound to its output, and writes the result on success. */
rill_status rill_evaluate(rill_pipeline *pipeline, const rill_collector *c, void *result);

#endif

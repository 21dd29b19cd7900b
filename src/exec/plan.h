/* The planner: turns a declared pipeline into the least work that gives its terminal's result. It
 * cuts the stages into segments, runs all the barriers, and leaves the last segment to run. */
#ifndef RILL_EXEC_PLAN_H
#define RILL_EXEC_PLAN_H

#include "exec/plan_data.h"

/* The plan borrows the run and the pipeline, and must be freed whether or not this succeeds. */
rill_status rill_plan_build(rill_plan *plan, rill_run *run, rill_pipeline *pipeline,
                            rill_goal goal);

/* Makes the last segment a bare relay (relay.h) of itself. */
rill_status rill_plan_relay(rill_plan *plan, rill_demand demand);

/* The failure of a demand for places that a zip cannot meet. */
rill_status rill_refuse_misplaced(void);

void rill_plan_free(rill_plan *plan);

#endif

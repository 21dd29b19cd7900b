/* RILL_PROFILE: what the planner and the scheduler tell the profiler. A profile lasts as long as
 * its terminal's plan. Nothing here fails or touches the thread's message. */
#ifndef RILL_EXEC_PROFILE_H
#define RILL_EXEC_PROFILE_H

#include "exec/plan_data.h"
#include "exec/team.h"

/* Set once the variable has been read and found to be off. */
extern _Atomic bool rill_profile_off;

static inline bool rill_may_profile(void) {
    /* Relaxed: a stale value only leads to a call that finds out properly. */
    return !atomic_load_explicit(&rill_profile_off, memory_order_relaxed);
}

/* Fills plan->meters and gives each stage a meter, unless the pipeline runs inside a kernel. */
void rill_profile_begin(rill_plan *plan, rill_pipeline *pipeline, rill_goal goal);

/* Runs the barrier of a stage that has a meter on the plan's present segment. */
rill_status rill_profile_barrier(rill_plan *plan, const rill_stage *stage, rill_source **out);

/* Says that a plan with meters got through its first `stages` stages. */
void rill_profile_planned(const rill_plan *plan, size_t stages, rill_status status);

/* Says how the terminal ended. One that is pulled has no such moment. */
void rill_profile_ended(const rill_plan *plan, rill_status status);

/* Prints and frees the profile of a plan that has a terminal's meter. Its chains must be closed. */
void rill_profile_finish(const rill_plan *plan);

/* As rill_fork. The tasks work for the caller's current gauge, and its waiting is left out. */
uint32_t rill_profile_fork(rill_fork_shape shape, rill_task_fn *body, void *context);

/* These need a current gauge. The first gives the processor time of a fork's critical path. The
 * second says that a job's result depends on its leaves, the largest of which holds `largest`. */
void rill_profile_path(uint64_t time);
void rill_profile_leaves(uint64_t indexes, uint64_t largest);

#endif

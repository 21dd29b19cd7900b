#include "exec/evaluate.h"

#include "base/fpenv.h"
#include "base/isa.h"
#include "exec/materialize.h"
#include "exec/profile.h"
#include "exec/tiled.h"

static rill_status end_plan(rill_plan *plan, rill_ending_fn *ending, void *context) {
    rill_gauge gauge;
    rill_gauge_start(&gauge, plan->meters.terminal);
    const rill_status status = ending(plan->run, &plan->segment, context);
    rill_gauge_stop(&gauge);
    if (gauge.meter) rill_profile_ended(plan, status);
    return status;
}

rill_status rill_execute(rill_pipeline *p, rill_goal goal, rill_ending_fn *ending, void *context) {
    rill_status status = rill_isa_check();
    if (status) return status;
    rill_fpenv saved;
    rill_run run;
    rill_plan plan;
    rill_fpenv_enter(&saved);
    rill_error_retire();
    const uint32_t outer = rill_kernels_begin(p->settings.parallel);
    rill_run_begin(&run, &p->settings);
    status = rill_plan_build(&plan, &run, p, goal);
    if (!status) status = end_plan(&plan, ending, context);
    rill_plan_free(&plan);
    rill_statistics_keep(&run.tallies);
    rill_run_finish(&run);
    rill_kernels_end(outer);
    rill_fpenv_leave(&saved);
    return status;
}

static bool count_is_known(const rill_segment *segment) {
    for (size_t i = 0; i < segment->stage_count; i++)
        if (!(segment->stages[i]->traits & RILL_STAGE_PURE)) return false;
    /* A source that is pulled may have stages of its own behind it. */
    return segment->flags & RILL_FLAG_SUBSIZED;
}

typedef struct collection {
    const rill_collector *collector;
    void *result;
} collection;

static rill_status collect(rill_run *run, const rill_segment *segment, void *context) {
    const collection *const c = context;
    if (c->collector->counts_only && count_is_known(segment))
        return rill_drive_count(run, segment->size, c->collector, c->result);
    /* Lists would be copied again at every join, the last time whole and by one thread. */
    if (c->collector->lists_only) return rill_segment_to_array(run, segment, c->result);
    return rill_drive_tiled(run, segment, c->collector, c->result);
}

rill_goal rill_goal_of(const rill_collector *c) {
    return (rill_goal){.name = c->name,
                       .demand = {.positions = c->positions,
                                  .places = c->places,
                                  .any_order = c->merging <= RILL_MERGE_ANY_ORDER && !c->sees_order,
                                  .short_circuit = c->stopping != RILL_STOP_NEVER,
                                  .may_be_endless = c->may_be_endless,
                                  .columns = c->takes_columns,
                                  .masks = c->takes_masks,
                                  .rows = c->takes_rows},
                       .by_leaf = c->merging == RILL_MERGE_BY_LEAF,
                       .in_order = c->in_order,
                       .signature = c->signature};
}

rill_status rill_evaluate(rill_pipeline *pipeline, const rill_collector *c, void *result) {
    return rill_execute(pipeline, rill_goal_of(c), collect, &(collection){c, result});
}

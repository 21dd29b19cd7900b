#include "exec/plan.h"

#include "base/fpenv.h"
#include "base/isa.h"
#include "exec/drive.h"

static rill_status plan(rill_run *run, rill_pipeline *p, rill_goal goal, rill_segment *out) {
    run->signature = goal.signature + p->source->signature;
    for (size_t i = 0; i < p->stage_count; i++) {
        p->stages[i]->demand = goal.demand;
        run->signature += rill_kernel_signature(&p->stages[i]->kernel);
    }
    *out = rill_segment_of(p->source);
    out->stages = p->stages;
    out->stage_count = p->stage_count;
    out->flags = p->flags;
    return p->source->ops->prepare ? p->source->ops->prepare(p->source, goal.demand) : RILL_OK;
}

static rill_status execute(rill_pipeline *p, rill_goal goal, rill_ending_fn *ending,
                           void *context) {
    rill_status status = rill_isa_check();
    if (status) return status;
    rill_fpenv saved;
    rill_run run;
    rill_segment last;
    rill_fpenv_enter(&saved);
    rill_error_retire();
    rill_run_begin(&run, &p->settings);
    status = plan(&run, p, goal, &last);
    if (!status) status = ending(&run, &last, context);
    rill_statistics_keep(&run.tallies);
    rill_run_finish(&run);
    rill_fpenv_leave(&saved);
    return status;
}

rill_status rill_consume(rill_stream *s, rill_goal goal, rill_ending_fn *ending, void *context) {
    rill_pipeline *pipeline;
    rill_status status = rill_pipeline_take(s, &pipeline);
    if (!status) status = execute(pipeline, goal, ending, context);
    rill_pipeline_free(pipeline);
    return status;
}

static bool count_is_known(const rill_segment *segment) {
    for (size_t i = 0; i < segment->stage_count; i++)
        if (!(segment->stages[i]->ops->traits & RILL_STAGE_PURE_MAP)) return false;
    return segment->flags & RILL_FLAG_SIZED;
}

typedef struct collection {
    const rill_collector *collector;
    void *result;
} collection;

static rill_status collect(rill_run *run, const rill_segment *segment, void *context) {
    const collection *const c = context;
    if (c->collector->counts_only && count_is_known(segment))
        return rill_drive_count(run, segment->size, c->collector, c->result);
    return rill_drive(run, segment, c->collector, c->result);
}

rill_status rill_evaluate(rill_pipeline *pipeline, const rill_collector *c, void *result) {
    const rill_goal goal = {
        .name = c->name,
        .demand = {.positions = c->positions,
                   .any_order = c->merging <= RILL_MERGE_ANY_ORDER && !c->sees_order},
        .signature = c->signature};
    return execute(pipeline, goal, collect, &(collection){c, result});
}

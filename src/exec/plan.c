#include "exec/plan.h"

#include "base/fpenv.h"
#include "base/isa.h"
#include "exec/drive.h"

static bool count_is_known(const rill_pipeline *p) {
    for (size_t i = 0; i < p->stage_count; i++)
        if (!(p->stages[i]->ops->traits & RILL_STAGE_PURE_MAP)) return false;
    return p->flags & RILL_FLAG_SIZED;
}

static rill_status evaluate(rill_run *run, rill_pipeline *p, const rill_collector *c,
                            void *result) {
    if (c->counts_only && count_is_known(p)) return rill_drive_count(run, p->size, c, result);

    const rill_demand demand = {.positions = c->positions,
                                .any_order = c->merging <= RILL_MERGE_ANY_ORDER && !c->sees_order};
    run->signature = c->signature + p->source->signature;
    for (size_t i = 0; i < p->stage_count; i++) {
        p->stages[i]->demand = demand;
        run->signature += rill_kernel_signature(&p->stages[i]->kernel);
    }
    const rill_status status =
        p->source->ops->prepare ? p->source->ops->prepare(p->source, demand) : RILL_OK;
    const rill_segment all = {p->source, p->stages, p->stage_count};
    return status ? status : rill_drive(run, &all, c, result);
}

rill_status rill_evaluate(rill_pipeline *pipeline, const rill_collector *c, void *result) {
    rill_status status = rill_isa_check();
    if (status) return status;
    rill_fpenv saved;
    rill_run run;
    rill_fpenv_enter(&saved);
    rill_error_retire();
    rill_run_begin(&run, &pipeline->settings);
    status = evaluate(&run, pipeline, c, result);
    rill_run_finish(&run);
    rill_fpenv_leave(&saved);
    return status;
}

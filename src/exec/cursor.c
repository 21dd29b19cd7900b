#include "exec/cursor.h"

rill_status rill_cursor_open(rill_cursor *cursor, rill_pipeline *pipeline,
                             const rill_settings *settings, rill_demand demand, const char *name) {
    const rill_goal goal = {.name = name,
                            .demand = {.positions = demand.positions,
                                       .places = demand.places && demand.positions,
                                       .masked = demand.masked,
                                       .first_sides = demand.first_sides,
                                       .short_circuit = demand.short_circuit,
                                       .may_be_endless = demand.may_be_endless},
                            .in_order = true,
                            .inner = true};
    rill_plan *const plan = &cursor->plan;
    cursor->chain = (rill_chain){0};
    rill_run_begin(&cursor->run, settings);
    rill_status status = rill_plan_build(plan, &cursor->run, pipeline, goal);
    /* Only a reader heeds `most`, and a coarse one not even that. */
    if (!status && (plan->segment.stage_count || (plan->segment.source->flags & RILL_FLAG_COARSE)))
        status = rill_plan_relay(plan, goal.demand);
    if (!status)
        status = rill_chain_open(&cursor->chain, &plan->segment, rill_run_worker(&cursor->run, 0),
                                 NULL, NULL);
    if (!status) rill_chain_seek(&cursor->chain, 0, plan->segment.extent);
    return status;
}

rill_status rill_cursor_next(rill_cursor *cursor, size_t most, rill_batch *batch) {
    cursor->chain.most = rill_least(cursor->chain.most, most);
    return rill_chain_step(&cursor->chain, batch);
}

void rill_cursor_close(rill_cursor *cursor) {
    rill_chain_close(&cursor->chain);
    rill_plan_free(&cursor->plan);
    rill_run_finish(&cursor->run);
}

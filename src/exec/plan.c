#include "exec/plan.h"

#include "base/memory.h"
#include "containers/array.h"
#include "exec/profile.h"
#include "exec/relay.h"
#include "exec/renumber.h"

/* Each relay deepens the stack, so past this many the stages share one chain. */
enum { MOST_RELAYS = 16 };

static bool has(const rill_stage *stage, uint32_t traits) {
    return stage->traits & traits;
}

static bool is_dropped(const rill_stage *stage, rill_demand after) {
    return stage->needless ||
           (has(stage, RILL_STAGE_ONLY_REORDERS) && after.any_order && !after.positions);
}

static bool needs_renumbering(const rill_stage *stage) {
    return has(stage, RILL_STAGE_RENUMBERS) && stage->demand.positions;
}

static bool depends_on_order(const rill_stage *stage) {
    return has(stage, RILL_STAGE_STATEFUL | RILL_STAGE_SEES_ORDER);
}

static bool depends_on_cuts(const rill_stage *stage) {
    return has(stage, RILL_STAGE_STATEFUL | RILL_STAGE_READS_POSITIONS);
}

/* Whether its one sink may stop taking input, by its own choice or that of something later. A
 * gatherer's own right to stop does not count: every map_multi before it would lose its threads. */
static bool acts_as_limit(const rill_stage *stage) {
    const bool stops_itself =
        has(stage, RILL_STAGE_SHORT_CIRCUITS) && !has(stage, RILL_STAGE_MAY_NOT_END);
    return has(stage, RILL_STAGE_STATEFUL) && (stops_itself || stage->demand.short_circuit);
}

/* A limit can refuse what a stage pushes only if both are in one chain. */
static bool pushes_to_limit(const rill_stage *stage) {
    return has(stage, RILL_STAGE_MAY_NOT_END) && stage->demand.limited;
}

static bool pushes_to_short_circuit(const rill_stage *stage) {
    return has(stage, RILL_STAGE_MAY_NOT_END) && stage->demand.short_circuit;
}

/* Whether leaves after it count in its output, and not in the source. */
static bool restarts_indexes(const rill_stage *stage) {
    return needs_renumbering(stage) || (stage->fate != RILL_FATE_DROPPED &&
                                        has(stage, RILL_STAGE_STATEFUL | RILL_STAGE_NEEDS_ALL));
}

/* What a stage asks of its input. */
static rill_demand demand_of(const rill_stage *stage) {
    rill_demand d = stage->demand;
    if (needs_renumbering(stage)) d.positions = d.any_order = d.any_cut = false;
    if (has(stage, RILL_STAGE_RENUMBERS)) d.places = false;
    if (stage->fate == RILL_FATE_DROPPED) return d;
    if (has(stage, RILL_STAGE_READS_POSITIONS)) d.positions = true;
    if (depends_on_order(stage)) d.any_order = false;
    if (depends_on_cuts(stage)) d.any_cut = false;
    if (has(stage, RILL_STAGE_SHORT_CIRCUITS)) d.short_circuit = d.may_be_endless = true;
    if (acts_as_limit(stage)) d.limited = true;
    if (has(stage, RILL_STAGE_NEEDS_ALL))
        d = (rill_demand){.any_cut = true, .settings = d.settings};
    return d;
}

/* Passes the terminal's demand back to the source, and returns it. *last is the number of stages up
 * to and with the last that restarts the indexes. */
static rill_demand pass_demands(rill_run *run, rill_pipeline *p, rill_goal goal, size_t *last) {
    rill_demand d = goal.demand;
    d.settings = &run->settings;
    d.limited = d.columns = d.masks = d.rows = false;
    d.any_cut = !goal.by_leaf && !d.positions;
    d.may_be_endless |= d.short_circuit;
    run->signature = goal.signature + p->source->signature;
    *last = 0;
    for (size_t i = p->stage_count; i--;) {
        rill_stage *const stage = p->stages[i];
        stage->demand = d;
        stage->fate = is_dropped(stage, d) ? RILL_FATE_DROPPED : RILL_FATE_FUSED;
        if (!*last && restarts_indexes(stage)) *last = i + 1;
        run->signature += rill_kernel_signature(&stage->kernel);
        d = demand_of(stage);
    }
    return d;
}

/* These three demands reach no further than the last segment, whose batches no one keeps. */
static void pass_forms(rill_segment *last, rill_demand d) {
    for (size_t i = last->stage_count; i-- && (d.columns || d.masks);) {
        rill_stage *const stage = last->stages[i];
        stage->demand.columns = d.columns;
        stage->demand.masks = d.masks;
        d.columns = false;
        d.masks &= has(stage, RILL_STAGE_TAKES_MASKS);
    }
    last->source->demand.columns = d.columns;
    last->source->demand.masks = d.masks;
    last->source->demand.rows = d.rows && !last->stage_count;
}

static void start_segment(rill_plan *plan, rill_source *source, rill_demand demand) {
    source->demand = demand;
    plan->segment = rill_segment_of(source);
    plan->segment.stages = plan->free_slot;
    plan->segment.gradual = demand.short_circuit;
    plan->pinned = false;
    plan->common_traits = UINT32_MAX;
}

/* Takes the source, which is null if there was no memory for it. */
static rill_status start_from_made(rill_plan *plan, rill_source *source, rill_demand demand) {
    if (!source || !rill_reserve(&plan->made, &plan->made_capacity, plan->made_count + 1,
                                 sizeof(rill_source *))) {
        rill_source_free(source);
        return RILL_ERR_NO_MEMORY;
    }
    plan->made[plan->made_count++] = source;
    start_segment(plan, source, demand);
    return RILL_OK;
}

rill_status rill_plan_relay(rill_plan *plan, rill_demand demand) {
    const rill_segment before = plan->segment;
    const rill_status status =
        start_from_made(plan, rill_relay_source(plan->run, &before, demand), demand);
    plan->relays++;
    if (!status) plan->segment.meter = plan->run->handover;
    plan->segment.flags |= before.flags & RILL_FLAG_SIZED;
    plan->segment.size = before.size;
    plan->segment.relayed = true;
    return status;
}

static void slice_size(rill_segment *segment, const rill_stage *stage) {
    segment->size = rill_slice_count(segment->size, stage);
}

static void append(rill_plan *plan, rill_stage *stage) {
    rill_segment *const segment = &plan->segment;
    *plan->free_slot++ = stage;
    segment->stage_count++;
    plan->common_traits &= stage->traits;
    if (has(stage, RILL_STAGE_STATEFUL)) segment->flags &= ~(rill_flags)RILL_FLAG_SUBSIZED;
    if (has(stage, RILL_STAGE_SLICES))
        slice_size(segment, stage);
    else if (!has(stage, RILL_STAGE_ONE_TO_ONE))
        segment->flags &= ~(rill_flags)RILL_FLAGS_SIZE;
}

/* Any source can stop early, but only an indexed one can skip, and only if nothing would miss it.
 */
static bool try_slice(rill_plan *plan, const rill_stage *stage) {
    rill_segment *const segment = &plan->segment;
    const rill_flags flags = segment->source->flags;
    const uint32_t needed = stage->skip ? RILL_STAGE_PURE_MAP : RILL_STAGE_ONE_TO_ONE;
    if (!has(stage, RILL_STAGE_SLICES) || segment->in_order) return false;
    const bool by_index = flags & RILL_FLAG_INDEXED ? flags & RILL_FLAG_SUBSIZED : !stage->skip;
    if (!has(stage, RILL_STAGE_SLICES_SOURCE) &&
        (!by_index || (plan->common_traits & needed) != needed))
        return false;
    segment->first += rill_least(stage->skip, segment->extent);
    segment->extent = rill_slice_count(segment->extent, stage);
    slice_size(segment, stage);
    return true;
}

static bool input_is_read_to_its_end(const rill_stage *stage) {
    return !stage->demand.short_circuit && !(stage->input_flags & RILL_FLAG_ENDLESS);
}

/* A barrier's output is numbered afresh. */
static bool must_pass_on_positions(const rill_stage *stage) {
    return stage->demand.positions && !has(stage, RILL_STAGE_RENUMBERS);
}

static bool takes_barrier(const rill_plan *plan, const rill_stage *stage) {
    if (has(stage, RILL_STAGE_NEEDS_ALL)) return true;
    if (has(stage, RILL_STAGE_BARRIER_REGROUPS) && plan->run->settings.as_sequential) return false;
    return has(stage, RILL_STAGE_BARRIER) && plan->run->settings.parallel &&
           input_is_read_to_its_end(stage) && !must_pass_on_positions(stage);
}

static rill_status run_barrier(rill_plan *plan, const rill_stage *stage, bool dry) {
    rill_source *source = NULL;
    plan->segment.gradual = false;
    if (dry) {
        source = rill_borrowed_array_source(NULL, 0, stage->output);
    } else {
        const rill_status status =
            stage->meter ? rill_profile_barrier(plan, stage, &source)
                         : stage->ops->barrier(stage, plan->run, &plan->segment, &source);
        if (status) return status;
    }
    /* What came before is done with, unless the new source reads it as a bare array. */
    const bool lends = rill_segment_elements(&plan->segment) && source && !rill_is_array(source);
    while (!lends && plan->made_count) rill_source_free(plan->made[--plan->made_count]);
    plan->relays = 0;
    const rill_status status = start_from_made(plan, source, stage->demand);
    plan->segment.meter = stage->meter;
    return status;
}

static bool relay_could_share(const rill_plan *plan) {
    return plan->run->team > 1 && !plan->segment.in_order && plan->relays < MOST_RELAYS;
}

static bool worth_a_relay(const rill_plan *plan) {
    const rill_segment *const segment = &plan->segment;
    return relay_could_share(plan) && (segment->stage_count || segment->source->signature);
}

/* Gives a stateful stage its one sink, behind whatever can still run in parallel. */
static rill_status add_in_order(rill_plan *plan, rill_stage *stage) {
    if (has(stage, RILL_STAGE_KEEPS_PREFIX) && relay_could_share(plan)) {
        append(plan, stage);
        return rill_plan_relay(plan, stage->demand);
    }
    const rill_status status =
        worth_a_relay(plan) ? rill_plan_relay(plan, demand_of(stage)) : RILL_OK;
    append(plan, stage);
    plan->segment.in_order = true;
    plan->pinned |= pushes_to_short_circuit(stage);
    return status;
}

static bool runs_in_order(const rill_stage *stage) {
    return has(stage, RILL_STAGE_STATEFUL) || pushes_to_limit(stage);
}

static rill_status add_stage(rill_plan *plan, rill_stage *stage, bool dry) {
    if (stage->fate == RILL_FATE_DROPPED) return RILL_OK;
    if (takes_barrier(plan, stage)) {
        stage->fate = RILL_FATE_BARRIER;
        return run_barrier(plan, stage, dry);
    }
    if (try_slice(plan, stage)) {
        stage->fate = RILL_FATE_SLICED;
    } else if (runs_in_order(stage)) {
        stage->fate = RILL_FATE_IN_ORDER;
        return add_in_order(plan, stage);
    } else {
        append(plan, stage);
    }
    return RILL_OK;
}

static rill_status add_renumbering(rill_plan *plan, const rill_stage *after) {
    if (!needs_renumbering(after) || after->fate == RILL_FATE_BARRIER) return RILL_OK;
    rill_stage *const stage = rill_renumbering(&rill_run_worker(plan->run, 0)->arena, after);
    return stage ? add_in_order(plan, stage) : RILL_ERR_NO_MEMORY;
}

/* Whether to end a chain that runs in order, so that what follows is counted from its output and
 * can run in parallel. Leaves follow from this, so it must not depend on the team. */
static bool ends_chain(const rill_plan *plan, const rill_stage *next, bool last_stateful,
                       rill_goal goal) {
    if (!plan->segment.in_order) return false;
    if (last_stateful && goal.by_leaf) return true;
    if (!plan->run->settings.parallel || (next && next->fate == RILL_FATE_DROPPED)) return false;
    if (next && takes_barrier(plan, next)) return true;
    if (plan->pinned) return false;
    if (!next) return !goal.in_order;
    return !has(next, RILL_STAGE_STATEFUL) && plan->relays < MOST_RELAYS;
}

static rill_status prepare(const rill_plan *plan, rill_source *source, rill_demand demand) {
    rill_gauge gauge;
    rill_gauge_start(&gauge, plan->meters.source);
    const rill_status status = source->ops->prepare(source, demand);
    rill_gauge_stop(&gauge);
    return status;
}

rill_status rill_refuse_misplaced(void) {
    return rill_fail(RILL_ERR_ARGUMENT,
                     "a zip numbers its pairs afresh, and its inputs have other positions; "
                     "use rill_tabulate_box, or skip, shard and filter the pairs");
}

static bool needs_an_end(rill_demand d) {
    return !d.short_circuit && !d.may_be_endless;
}

static rill_status begin(rill_plan *plan, rill_pipeline *p, rill_goal goal, rill_demand demand) {
    if ((p->flags & RILL_FLAG_ENDLESS) && needs_an_end(goal.demand))
        return rill_fail(RILL_ERR_ENDLESS,
                         "%s would never end, as the stream is endless; add a limit", goal.name);
    if (demand.places && p->source->misplaces)
        return rill_fail_within(rill_refuse_misplaced(), "%s", goal.name);
    /* Each stage may bring a renumbering with it. */
    plan->free_slot = rill_arena_alloc(&rill_run_worker(plan->run, 0)->arena, 2 * p->stage_count,
                                       sizeof(rill_stage *), 1);
    if (!plan->free_slot) return RILL_ERR_NO_MEMORY;
    const rill_status status =
        p->source->ops->prepare && !goal.dry ? prepare(plan, p->source, demand) : RILL_OK;
    start_segment(plan, p->source, demand);
    plan->segment.meter = plan->meters.source;
    return status;
}

rill_status rill_plan_build(rill_plan *plan, rill_run *run, rill_pipeline *p, rill_goal goal) {
    size_t last_stateful;
    size_t i = 0;
    rill_gauge gauge;
    *plan = (rill_plan){.run = run};
    if (rill_may_profile() && !goal.dry) rill_profile_begin(plan, p, goal);
    rill_gauge_start(&gauge, plan->meters.terminal);
    rill_demand demand = pass_demands(run, p, goal, &last_stateful);
    rill_status status = begin(plan, p, goal, demand);
    for (; i < p->stage_count && !status; i++) {
        rill_stage *const stage = p->stages[i];
        const rill_stage *const next = i + 1 < p->stage_count ? p->stages[i + 1] : NULL;
        demand = stage->demand;
        status = add_stage(plan, stage, goal.dry);
        if (!status) status = add_renumbering(plan, stage);
        if (!status && ends_chain(plan, next, i + 1 == last_stateful, goal))
            status = rill_plan_relay(plan, demand);
    }
    if (!status && goal.in_order && worth_a_relay(plan)) status = rill_plan_relay(plan, demand);
    plan->segment.in_order |= goal.in_order;
    if (!status) pass_forms(&plan->segment, goal.demand);
    rill_gauge_stop(&gauge);
    if (plan->meters.source) rill_profile_planned(plan, i, status);
    return status;
}

void rill_plan_free(rill_plan *plan) {
    while (plan->made_count) rill_source_free(plan->made[--plan->made_count]);
    free(plan->made);
    if (plan->meters.terminal) rill_profile_finish(plan);
    plan->made = NULL;
    plan->meters.terminal = NULL;
}

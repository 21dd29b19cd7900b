/* A gatherer of the caller's own, and its sink, which has one state for the whole stream. */
#include "ops/gather.h"

#include "base/sized.h"
#include "base/type.h"
#include "ops/gatherer.h"

typedef struct gather_sink {
    rill_sink base;
    void *out;
    void *state;     /* null until it has been set up */
    rill_batch last; /* the end of what the finisher emitted */
} gather_sink;

static const rill_gather_stage *stage_of(const rill_sink *sink) {
    return (const rill_gather_stage *)sink->stage;
}

static rill_status begin(rill_sink *sink) {
    gather_sink *const g = (gather_sink *)sink;
    const rill_type type = stage_of(sink)->how.state;
    void *const state = rill_arena_zeroed(&sink->worker->arena, type.size, type.align);
    g->out = state ? rill_emitter_buffer(sink) : NULL;
    if (!g->out) return RILL_ERR_NO_MEMORY;
    const rill_status status = rill_gather_initialize(stage_of(sink), state);
    if (!status) g->state = state;
    return status;
}

static rill_status accept(rill_sink *sink, rill_batch *batch) {
    const gather_sink *const g = (gather_sink *)sink;
    rill_emitter e = rill_emitter_for(sink, g->out);
    const rill_status status =
        rill_gather_integrate(stage_of(sink), g->state, batch, &e, &sink->done);
    *batch = rill_emitter_written(&e);
    return status;
}

static rill_status end(rill_sink *sink) {
    gather_sink *const g = (gather_sink *)sink;
    rill_emitter e = rill_emitter_for(sink, g->out);
    const rill_status status = rill_gather_finish(stage_of(sink), g->state, &e);
    g->last = rill_emitter_written(&e);
    sink->more = g->last.count != 0;
    return status;
}

static rill_status resume(rill_sink *sink, rill_batch *batch) {
    *batch = ((gather_sink *)sink)->last;
    return RILL_OK;
}

static void close_sink(rill_sink *sink) {
    void *const state = ((gather_sink *)sink)->state;
    if (state) rill_gather_destroy(stage_of(sink), state);
}

static const rill_stage_ops ops = {.name = "gather",
                                   .traits = RILL_STAGE_STATEFUL | RILL_STAGE_RENUMBERS |
                                             RILL_STAGE_SHORT_CIRCUITS | RILL_STAGE_MAY_NOT_END,
                                   .clears =
                                       RILL_FLAGS_VALUES | RILL_FLAGS_SIZE | RILL_FLAG_ENDLESS,
                                   .sink_size = sizeof(gather_sink),
                                   .begin = begin,
                                   .accept = accept,
                                   .resume = resume,
                                   .end = end,
                                   .close = close_sink,
                                   .barrier = rill_gather_by_leaf};

typedef struct custom {
    rill_gatherer base;
    rill_kernel integrator;
    rill_gathering how;
} custom;

static void attach(const rill_gatherer *link, rill_stream *s) {
    const custom *const u = (const custom *)link;
    rill_gather_stage *const stage = rill_append_adopted(s, &ops, sizeof *stage, &u->integrator);
    if (!stage) return;
    stage->how = u->how;
    if (u->how.combiner.batch)
        stage->base.traits |= RILL_STAGE_BARRIER | RILL_STAGE_BARRIER_REGROUPS;
}

static rill_status adopt_integrator(custom *u, const rill_integrator *given, const void *ctx) {
    rill_integrator d;
    rill_status status =
        rill_adopt_known(&d, sizeof d, RILL_SIZE_THROUGH(rill_integrator, state), given, "kernel");
    if (!status) status = rill_kernel_adopt(&u->integrator, given, ctx, RILL_TAKES_AND_MAKES);
    if (!status) status = rill_type_check(d.state);
    u->how.state = d.state;
    return status ? rill_fail_within(status, "the integrator") : RILL_OK;
}

/* For an optional kernel that takes a state. */
static rill_status adopt_helper(const custom *u, rill_kernel *kernel, const void *given,
                                const char *role) {
    if (!given) return RILL_OK;
    const rill_status status = rill_kernel_adopt(kernel, given, u->integrator.context, RILL_TAKES);
    if (status) return rill_fail_within(status, "the %s", role);
    if (rill_same_type(kernel->input, u->how.state)) return RILL_OK;
    return rill_fail(RILL_ERR_TYPE, "the %s takes %s but the integrator keeps %s", role,
                     rill_describe(kernel->input).text, rill_describe(u->how.state).text);
}

static rill_status adopt(custom *u, const rill_gatherer_def *given, const void *ctx) {
    rill_gatherer_def def;
    rill_status status = rill_adopt_struct(
        &def, sizeof def, RILL_SIZE_THROUGH(rill_gatherer_def, destroy), given, "definition");
    if (!status) status = adopt_integrator(u, def.integrator, ctx);
    if (!status) status = adopt_helper(u, &u->how.combiner, def.combiner, "combiner");
    if (!status) status = adopt_helper(u, &u->how.finisher, def.finisher, "finisher");
    if (status) return status;
    u->how.initialize = def.initialize;
    u->how.destroy = def.destroy;
    if (!def.finisher || rill_same_type(u->how.finisher.output, u->integrator.output))
        return RILL_OK;
    return rill_fail(RILL_ERR_TYPE, "the finisher emits %s but the integrator emits %s",
                     rill_describe(u->how.finisher.output).text,
                     rill_describe(u->integrator.output).text);
}

rill_gatherer *rill_gatherer_of(const rill_gatherer_def *def, const void *ctx) {
    custom u = {.base.attach = attach};
    const rill_status status = adopt(&u, def, ctx);
    return status ? rill_gatherer_failed(ops.name, status)
                  : rill_gatherer_new(&u.base, sizeof u, NULL, 0);
}

/* fold and scan: one accumulator's state, emitted at the end or after each element. */
#include "ops/gatherer.h"

#include <string.h>

typedef struct fold_stage {
    rill_stage base;
    size_t initial_size; /* 0 if the state starts zeroed */
    unsigned char initial[];
} fold_stage;

typedef struct fold_sink {
    rill_sink base;
    void *state;
    void *running; /* null in a fold */
} fold_sink;

static rill_status begin_fold(rill_sink *sink) {
    fold_sink *const f = (fold_sink *)sink;
    const fold_stage *const stage = (const fold_stage *)sink->stage;
    const rill_type type = stage->base.output;
    f->state = rill_arena_zeroed(&sink->worker->arena, type.size, type.align);
    if (!f->state) return RILL_ERR_NO_MEMORY;
    memcpy(f->state, stage->initial, stage->initial_size);
    return RILL_OK;
}

static rill_status begin_scan(rill_sink *sink) {
    fold_sink *const f = (fold_sink *)sink;
    f->running = rill_sink_buffer(sink, sink->stage->output);
    return f->running ? begin_fold(sink) : RILL_ERR_NO_MEMORY;
}

static rill_status accept(rill_sink *sink, rill_batch *batch) {
    const fold_sink *const f = (fold_sink *)sink;
    const rill_kernel *const k = &sink->stage->kernel;
    const rill_batch in = *batch;
    *batch = (rill_batch){.data = f->running, .count = f->running ? in.count : 0};
    return RILL_CALL(rill_accumulator_fn, k, f->state, &in, f->running);
}

static rill_status end(rill_sink *sink) {
    sink->more = true;
    return RILL_OK;
}

static rill_status resume(rill_sink *sink, rill_batch *batch) {
    *batch = (rill_batch){.data = ((fold_sink *)sink)->state, .count = 1};
    return RILL_OK;
}

static const rill_stage_ops fold_ops = {.name = "fold",
                                        .traits = RILL_STAGE_STATEFUL | RILL_STAGE_RENUMBERS,
                                        .clears = RILL_FLAGS_VALUES | RILL_FLAGS_SIZE,
                                        .sink_size = sizeof(fold_sink),
                                        .begin = begin_fold,
                                        .accept = accept,
                                        .resume = resume,
                                        .end = end};

static const rill_stage_ops scan_ops = {.name = "scan",
                                        .traits = RILL_STAGE_STATEFUL | RILL_STAGE_RENUMBERS |
                                                  RILL_STAGE_ONE_TO_ONE,
                                        .clears = RILL_FLAGS_VALUES | RILL_FLAG_SUBSIZED,
                                        .sink_size = sizeof(fold_sink),
                                        .begin = begin_scan,
                                        .accept = accept};

/* The initial state follows it. */
typedef struct folding {
    rill_gatherer base;
    const rill_stage_ops *ops;
    rill_kernel accumulator;
    size_t initial_size;
} folding;

static void attach(const rill_gatherer *link, rill_stream *s) {
    const folding *const f = (const folding *)link;
    fold_stage *const stage =
        rill_append_adopted(s, f->ops, sizeof *stage + f->initial_size, &f->accumulator);
    if (!stage) return;
    stage->initial_size = f->initial_size;
    memcpy(stage->initial, f + 1, f->initial_size);
    if (f->ops != &fold_ops || !(stage->base.input_flags & RILL_FLAG_ENDLESS)) return;
    const rill_status status =
        rill_fail(RILL_ERR_ENDLESS, "it would never end, as the stream is endless; add a limit");
    (void)rill_stream_mark(s, rill_stage_failed(&stage->base, status));
}

static rill_gatherer *make(const rill_stage_ops *ops, const rill_accumulator *accumulator,
                           const void *ctx, const void *initial) {
    folding f = {.base.attach = attach, .ops = ops};
    const rill_status status =
        rill_kernel_adopt(&f.accumulator, accumulator, ctx, RILL_TAKES_AND_MAKES);
    if (status) return rill_gatherer_failed(ops->name, status);
    f.initial_size = initial ? f.accumulator.output.size : 0;
    return rill_gatherer_new(&f.base, sizeof f, initial, f.initial_size);
}

rill_gatherer *rill_fold(const rill_accumulator *f, const void *ctx, const void *initial) {
    return make(&fold_ops, f, ctx, initial);
}

rill_gatherer *rill_scan(const rill_accumulator *f, const void *ctx, const void *initial) {
    return make(&scan_ops, f, ctx, initial);
}

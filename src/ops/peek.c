#include "pipeline/pipeline.h"

static rill_status accept(rill_sink *sink, rill_batch *batch) {
    const rill_kernel *const k = &sink->stage->kernel;
    return RILL_CALL(rill_consumer_fn, k, batch->data, batch->count);
}

static const rill_stage_ops ops = {.name = "peek",
                                   .traits = RILL_STAGE_ONE_TO_ONE | RILL_STAGE_SEES_ORDER,
                                   .sink_size = sizeof(rill_sink),
                                   .accept = accept};

rill_stream *rill_peek(rill_stream *s, const rill_consumer *f, const void *ctx) {
    (void)rill_append_kernel(s, &ops, sizeof(rill_stage), f, ctx, RILL_TAKES);
    return s;
}

#include "ops/emit.h"
#include "pipeline/pipeline.h"

#include <rill/gather.h>

typedef struct multi_sink {
    rill_sink base;
    void *out;
} multi_sink;

static rill_status begin(rill_sink *sink) {
    multi_sink *const m = (multi_sink *)sink;
    m->out = rill_emitter_buffer(sink);
    return m->out ? RILL_OK : RILL_ERR_NO_MEMORY;
}

static rill_status accept(rill_sink *sink, rill_batch *batch) {
    const rill_kernel *const k = &sink->stage->kernel;
    rill_emitter e = rill_emitter_for(sink, ((multi_sink *)sink)->out);
    const rill_status status = RILL_CALL(rill_multi_mapper_fn, k, batch->data, batch->count, &e.to);
    *batch = rill_emitter_written(&e);
    return rill_emitter_settle(&e, status);
}

static const rill_stage_ops ops = {.name = "map_multi",
                                   .traits = RILL_STAGE_RENUMBERS | RILL_STAGE_MAY_NOT_END,
                                   .clears = RILL_FLAGS_VALUES | RILL_FLAGS_SIZE,
                                   .sink_size = sizeof(multi_sink),
                                   .begin = begin,
                                   .accept = accept};

rill_stream *rill_map_multi(rill_stream *s, const rill_multi_mapper *f, const void *ctx) {
    (void)rill_append_kernel(s, &ops, sizeof(rill_stage), f, ctx, RILL_TAKES_AND_MAKES);
    return s;
}

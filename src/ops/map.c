#include "pipeline/pipeline.h"

typedef struct map_sink {
    rill_sink base;
    void *out;
} map_sink;

static rill_status begin(rill_sink *sink) {
    map_sink *const m = (map_sink *)sink;
    m->out = rill_sink_buffer(sink, sink->stage->output);
    return m->out ? RILL_OK : RILL_ERR_NO_MEMORY;
}

static rill_status accept(rill_sink *sink, rill_batch *batch) {
    const rill_kernel *const k = &sink->stage->kernel;
    const void *const in = batch->data;
    void *const out = ((map_sink *)sink)->out;
    batch->data = out;
    return ((rill_mapper_fn *)k->batch)(k->context, in, batch->count, out);
}

static const rill_stage_ops ops = {.name = "map",
                                   .traits = RILL_STAGE_PURE_MAP,
                                   .clears = RILL_FLAGS_VALUES,
                                   .sink_size = sizeof(map_sink),
                                   .begin = begin,
                                   .accept = accept};

rill_stream *rill_map(rill_stream *s, const rill_mapper *f, const void *ctx) {
    (void)rill_append_kernel(s, &ops, sizeof(rill_stage), f, ctx, RILL_TAKES_AND_MAKES);
    return s;
}

/* skip and limit. The planner slices the source instead wherever it can. */
#include "base/arith.h"
#include "pipeline/pipeline.h"
#include "pipeline/spool.h"

typedef struct slice_sink {
    rill_sink base;
    uint64_t skip;
    uint64_t limit;
} slice_sink;

static rill_status begin(rill_sink *sink) {
    slice_sink *const s = (slice_sink *)sink;
    s->skip = sink->stage->skip;
    s->limit = sink->stage->limit;
    sink->done = !s->limit;
    return RILL_OK;
}

static rill_status accept(rill_sink *sink, rill_batch *batch) {
    slice_sink *const s = (slice_sink *)sink;
    s->skip -= rill_batch_take(batch, s->skip, sink->stage->input.size).count;
    batch->count = rill_least(batch->count, s->limit);
    s->limit -= batch->count;
    sink->done = !s->limit;
    return RILL_OK;
}

static rill_stream *slice(rill_stream *s, const rill_stage_ops *ops, uint64_t skip,
                          uint64_t limit) {
    rill_stage *const stage = rill_append(s, ops, sizeof *stage);
    if (!stage) return s;
    stage->skip = skip;
    stage->limit = limit;
    rill_pipeline *const p = rill_pipeline_of(s);
    p->size = rill_slice_count(p->size, stage);
    return s;
}

rill_stream *rill_skip(rill_stream *s, uint64_t n) {
    static const rill_stage_ops ops = {.name = "skip",
                                       .traits = RILL_STAGE_STATEFUL | RILL_STAGE_SLICES,
                                       .sink_size = sizeof(slice_sink),
                                       .begin = begin,
                                       .accept = accept};
    return slice(s, &ops, n, UINT64_MAX);
}

rill_stream *rill_limit(rill_stream *s, uint64_t n) {
    static const rill_stage_ops ops = {.name = "limit",
                                       .traits = RILL_STAGE_STATEFUL | RILL_STAGE_SLICES |
                                                 RILL_STAGE_SHORT_CIRCUITS,
                                       .clears = RILL_FLAG_ENDLESS,
                                       .sink_size = sizeof(slice_sink),
                                       .begin = begin,
                                       .accept = accept};
    return slice(s, &ops, 0, n);
}

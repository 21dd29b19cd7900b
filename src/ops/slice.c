/* skip, limit and shard. The planner slices the source instead wherever it can. */
#include "base/arith.h"
#include "pipeline/pipeline.h"

#include <rill/partial.h>

#include <inttypes.h>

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

static bool source_can_be_sliced(const rill_pipeline *p) {
    for (size_t i = 0; i < p->stage_count; i++)
        if (p->stages[i]->traits &
            (RILL_STAGE_STATEFUL | RILL_STAGE_NEEDS_ALL | RILL_STAGE_RENUMBERS))
            return false;
    return p->source->flags & RILL_FLAG_INDEXED;
}

rill_stream *rill_shard(rill_stream *s, uint64_t k, uint64_t n) {
    static const rill_stage_ops ops = {.name = "shard",
                                       .traits = RILL_STAGE_STATEFUL | RILL_STAGE_SLICES,
                                       .sink_size = sizeof(slice_sink),
                                       .begin = begin,
                                       .accept = accept};
    rill_pipeline *const p = rill_pipeline_of(s);
    if (!p) return s;
    const bool of_source = source_can_be_sliced(p);
    const char *const fault = k >= n           ? "does not exist: shards count from 0"
                              : p->shard.count ? "is of a stream that is already a shard"
                              : !of_source && !(p->flags & RILL_FLAG_SIZED)
                                  ? "needs a source or a stream of known size"
                                  : NULL;
    if (fault)
        return rill_stream_mark(
            s, rill_fail(RILL_ERR_ARGUMENT, "shard %" PRIu64 "/%" PRIu64 " %s", k, n, fault));
    const uint64_t whole = of_source ? p->source->extent : p->size;
    p->shard = (rill_shard_info){k, n, whole};
    const uint64_t begin_at = rill_shard_start(p->shard, k);
    const uint64_t end_at = rill_shard_start(p->shard, k + 1);
    if (rill_pipeline_of(slice(s, &ops, begin_at, end_at - begin_at)) && of_source)
        p->stages[p->stage_count - 1]->traits |= RILL_STAGE_SLICES_SOURCE;
    return s;
}

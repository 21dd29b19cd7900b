/* distinct as a sink: by a hash index, or by comparing neighbours if the stream is sorted. */
#include "ops/distinct/distinct.h"

#include "containers/hash_index.h"
#include "ops/dropping.h"

#include <rill/distinct.h>

typedef struct distinct_sink {
    rill_dropping_sink base;
    void *keys; /* null unless a kernel makes them */
    uint64_t *hashes;
    rill_hash_index index;
    bool started; /* these two are for a sorted stream */
    uint64_t previous;
} distinct_sink;

static rill_status begin(rill_sink *sink) {
    distinct_sink *const d = (distinct_sink *)sink;
    const rill_type key = rill_distinct_key_type(sink->stage);
    d->index = rill_hash_index_of(key, false);
    d->hashes = rill_sink_buffer(sink, RILL_TYPE(uint64_t));
    if (!d->hashes) return RILL_ERR_NO_MEMORY;
    if (sink->stage->kernel.batch) {
        d->keys = rill_sink_buffer(sink, key);
        if (!d->keys) return RILL_ERR_NO_MEMORY;
    }
    return rill_dropping_begin(sink);
}

static rill_status accept_any(rill_sink *sink, rill_batch *batch) {
    distinct_sink *const d = (distinct_sink *)sink;
    const rill_kernel *const k = &sink->stage->kernel;
    const rill_hashed_keys keys = {
        .hashes = d->hashes, .count = batch->count, .keys = d->keys ? d->keys : batch->data};
    rill_status status = RILL_OK;
    if (d->keys) status = RILL_CALL(rill_mapper_fn, k, batch->data, keys.count, d->keys);
    if (status) return status;
    d->index.domain = sink->worker->arena.domain;
    rill_hash_keys(d->index.type, keys.keys, keys.count, d->hashes);
    status = rill_hash_index_add(&d->index, &keys, d->base.dropper.mask, NULL);
    if (!status) rill_dropper_apply(&d->base.dropper, batch);
    return status;
}

/* Only numbers have a natural order, and they are equal just when their hashes are. */
static rill_status accept_sorted(rill_sink *sink, rill_batch *batch) {
    distinct_sink *const d = (distinct_sink *)sink;
    const size_t n = batch->count;
    uint64_t *const hashes = d->hashes;
    uint8_t *const mask = d->base.dropper.mask;
    rill_hash_keys(sink->stage->input, batch->data, n, hashes);
    mask[0] = !d->started || hashes[0] != d->previous;
    for (size_t i = 1; i < n; i++) mask[i] = hashes[i] != hashes[i - 1];
    d->started = true;
    d->previous = hashes[n - 1];
    rill_dropper_apply(&d->base.dropper, batch);
    return RILL_OK;
}

static void close_sink(rill_sink *sink) {
    rill_hash_index_free(&((distinct_sink *)sink)->index);
}

/* An unordered stream may reach the sink out of order, however it was sorted. */
static bool is_sorted(const rill_stage *stage) {
    return (stage->input_flags & RILL_FLAG_SORTED) && (stage->input_flags & RILL_FLAG_ORDERED);
}

static rill_status accept_value(rill_sink *sink, rill_batch *batch) {
    return is_sorted(sink->stage) ? accept_sorted(sink, batch) : accept_any(sink, batch);
}

rill_stream *rill_distinct(rill_stream *s) {
    static const rill_stage_ops ops = {.name = "distinct",
                                       .traits = RILL_STAGE_STATEFUL,
                                       .sets = RILL_FLAG_DISTINCT,
                                       .clears = RILL_FLAGS_SIZE,
                                       .sink_size = sizeof(distinct_sink),
                                       .begin = begin,
                                       .accept = accept_value,
                                       .close = close_sink,
                                       .barrier = rill_distinct_barrier};
    rill_stage *const stage = rill_append(s, &ops, sizeof *stage);
    if (!stage) return s;
    if (stage->input_flags & RILL_FLAG_DISTINCT) {
        stage->needless = true;
        rill_pipeline_of(s)->flags = stage->input_flags;
    } else if (!is_sorted(stage)) {
        stage->traits |= RILL_STAGE_BARRIER;
    }
    return s;
}

/* It does not set RILL_FLAG_DISTINCT: a kernel can give two NaNs different keys. */
rill_stream *rill_distinct_by_key(rill_stream *s, const rill_key *key, const void *ctx) {
    static const rill_stage_ops ops = {.name = "distinct_by_key",
                                       .traits = RILL_STAGE_STATEFUL | RILL_STAGE_BARRIER,
                                       .clears = RILL_FLAGS_SIZE,
                                       .sink_size = sizeof(distinct_sink),
                                       .begin = begin,
                                       .accept = accept_any,
                                       .close = close_sink,
                                       .barrier = rill_distinct_barrier};
    const rill_members members = rill_stream_members(s);
    rill_stage *const stage =
        rill_append_kernel(s, &ops, sizeof *stage, key, ctx, RILL_TAKES_AND_MAKES);
    if (!stage) return s;
    /* The kernel makes keys, but the stage gives the elements. */
    rill_last_stage_makes(s, stage->input, members);
    return s;
}

/* take_while and drop_while. */
#include "pipeline/pipeline.h"

#include <string.h>

typedef struct while_sink {
    rill_sink base;
    uint8_t *mask;
    bool past; /* the prefix has ended */
} while_sink;

static rill_status begin(rill_sink *sink) {
    while_sink *const w = (while_sink *)sink;
    w->mask = rill_sink_buffer(sink, RILL_TYPE(uint8_t));
    return w->mask ? RILL_OK : RILL_ERR_NO_MEMORY;
}

/* Cuts the elements that belong to the prefix off the front of the batch. */
static rill_status cut_prefix(rill_sink *sink, rill_batch *batch, rill_batch *prefix) {
    while_sink *const w = (while_sink *)sink;
    const rill_kernel *const k = &sink->stage->kernel;
    const rill_status status = RILL_CALL(rill_predicate_fn, k, batch->data, batch->count, w->mask);
    if (status) return status;
    const uint8_t *const miss = memchr(w->mask, 0, batch->count);
    w->past = miss != NULL;
    *prefix = rill_batch_take(batch, miss ? (size_t)(miss - w->mask) : batch->count, k->input.size);
    return RILL_OK;
}

static rill_status take(rill_sink *sink, rill_batch *batch) {
    rill_batch rest = *batch;
    const rill_status status = cut_prefix(sink, &rest, batch);
    sink->done = ((while_sink *)sink)->past;
    return status;
}

static rill_status drop(rill_sink *sink, rill_batch *batch) {
    rill_batch prefix;
    return ((while_sink *)sink)->past ? RILL_OK : cut_prefix(sink, batch, &prefix);
}

rill_stream *rill_take_while(rill_stream *s, const rill_predicate *p, const void *ctx) {
    static const rill_stage_ops ops = {.name = "take_while",
                                       .traits = RILL_STAGE_STATEFUL | RILL_STAGE_SHORT_CIRCUITS |
                                                 RILL_STAGE_KEEPS_PREFIX,
                                       .clears = RILL_FLAGS_SIZE | RILL_FLAG_ENDLESS,
                                       .sink_size = sizeof(while_sink),
                                       .begin = begin,
                                       .accept = take};
    (void)rill_append_kernel(s, &ops, sizeof(rill_stage), p, ctx, RILL_TAKES);
    return s;
}

rill_stream *rill_drop_while(rill_stream *s, const rill_predicate *p, const void *ctx) {
    static const rill_stage_ops ops = {.name = "drop_while",
                                       .traits = RILL_STAGE_STATEFUL,
                                       .clears = RILL_FLAGS_SIZE,
                                       .sink_size = sizeof(while_sink),
                                       .begin = begin,
                                       .accept = drop};
    (void)rill_append_kernel(s, &ops, sizeof(rill_stage), p, ctx, RILL_TAKES);
    return s;
}

#include "ops/dropping.h"

static rill_status accept(rill_sink *sink, rill_batch *batch) {
    const rill_dropper *const dropper = &((rill_dropping_sink *)sink)->dropper;
    const rill_kernel *const k = &sink->stage->kernel;
    const char *const in = batch->data;
    rill_status status = RILL_OK;
    for (size_t at = 0, n; at < batch->count && !status; at += n) {
        const size_t left = batch->count - at;
        n = dropper->keeps_none ? rill_ahead_sole_piece(dropper->ahead, left, k->input.size)
                                : rill_ahead_piece(dropper->ahead, left);
        status = ((rill_predicate_fn *)k->batch)(k->context, in + at * k->input.size, n,
                                                 dropper->mask + at);
    }
    if (!rill_mended(status)) rill_dropping_apply(sink, batch);
    return status;
}

static const rill_stage_ops ops = RILL_DROPPING_OPS("filter", 0, accept);

rill_stream *rill_filter(rill_stream *s, const rill_predicate *p, const void *ctx) {
    (void)rill_append_kernel(s, &ops, sizeof(rill_dropping_stage), p, ctx, RILL_TAKES);
    return s;
}

#include "ops/select.h"

static rill_status accept(rill_sink *sink, rill_batch *batch) {
    const rill_selection *const selection = &((rill_selecting_sink *)sink)->selection;
    const rill_kernel *const k = &sink->stage->kernel;
    const rill_status status =
        ((rill_predicate_fn *)k->batch)(k->context, batch->data, batch->count, selection->mask);
    if (!status) rill_selecting_apply(sink, batch);
    return status;
}

static const rill_stage_ops ops = RILL_SELECTING_OPS("filter", accept);

rill_stream *rill_filter(rill_stream *s, const rill_predicate *p, const void *ctx) {
    (void)rill_append_kernel(s, &ops, sizeof(rill_selecting_stage), p, ctx, RILL_TAKES);
    return s;
}

#include "base/type.h"
#include "ops/dropping.h"

static rill_status accept(rill_sink *sink, rill_batch *batch) {
    const rill_dropper *const s = &((rill_dropping_sink *)sink)->dropper;
    if (!s->kernels->mask_not_nan(batch->data, sink->stage->input.kind, batch->count, s->mask,
                                  s->ahead))
        rill_dropping_apply(sink, batch);
    return RILL_OK;
}

static const rill_stage_ops ops = RILL_DROPPING_OPS("drop_nan", RILL_STAGE_TAKES_MASKS, accept);

rill_stream *rill_drop_nan(rill_stream *s) {
    const rill_pipeline *const p = rill_pipeline_of(s);
    if (!p) return s;
    const rill_status status = rill_type_expect_numeric(ops.name, p->type);
    if (status) return rill_stream_mark(s, status);
    if (rill_is_float(p->type.kind))
        (void)rill_append(s, &ops, sizeof(rill_dropping_stage));
    else
        rill_dropping_omit(p);
    return s;
}

#include "io/masked.h"

#include "ops/select.h"

#include <string.h>

static rill_status accept(rill_sink *sink, rill_batch *batch) {
    rill_form *const form = &sink->worker->form;
    _Atomic bool *const heard = sink->stage->demand.masked;
    if (!form->mask) return RILL_OK;
    /* Relaxed: the zip reads it after it has been handed this batch. */
    if (heard) atomic_store_explicit(heard, true, memory_order_relaxed);
    memcpy(((rill_selecting_sink *)sink)->selection.mask, form->mask, batch->count);
    form->mask = NULL;
    rill_selecting_apply(sink, batch);
    return RILL_OK;
}

void rill_drop_masked(rill_stream *s) {
    static const rill_stage_ops ops = RILL_SELECTING_OPS("drop_masked", 0, accept);
    if (rill_append(s, &ops, sizeof(rill_selecting_stage)))
        rill_pipeline_of(s)->source->masks = true;
}

#include "ops/drop_masked.h"

#include "ops/dropping.h"

#include <string.h>

typedef struct dropping {
    rill_dropping_stage base;
    bool of_files; /* and so of elements that the caller may not know to be missing */
} dropping;

static rill_status accept(rill_sink *sink, rill_batch *batch) {
    rill_form *const form = &sink->worker->form;
    _Atomic bool *const heard = sink->stage->demand.masked;
    if (!form->mask) return RILL_OK;
    /* Relaxed: the zip reads it after it has been handed this batch. */
    if (heard && ((const dropping *)sink->stage)->of_files)
        atomic_store_explicit(heard, true, memory_order_relaxed);
    memcpy(((rill_dropping_sink *)sink)->dropper.mask, form->mask, batch->count);
    form->mask = NULL;
    rill_dropping_apply(sink, batch);
    return RILL_OK;
}

void rill_drop_masked(rill_stream *s) {
    static const rill_stage_ops ops = RILL_DROPPING_OPS("drop_masked", 0, accept);
    dropping *const stage = rill_append(s, &ops, sizeof *stage);
    if (stage) stage->of_files = rill_pipeline_of(s)->source->masks;
}

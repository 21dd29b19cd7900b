#include "ops/dropping.h"

#include "base/type.h"

#include <string.h>

rill_status rill_dropper_open(rill_dropper *s, rill_worker *worker, rill_type type, size_t capacity,
                              bool positions) {
    rill_arena *const arena = &worker->arena;
    *s = (rill_dropper){
        .kernels = rill_kernels(), .ahead = &worker->ahead, .element_size = type.size};
    s->mask = rill_arena_alloc(arena, capacity, 1, 1);
    s->kept = rill_arena_alloc(arena, capacity, type.size, type.align);
    if (positions) s->offsets = rill_arena_alloc(arena, capacity, sizeof *s->offsets, 1);
    return s->mask && s->kept && (s->offsets || !positions) ? RILL_OK : RILL_ERR_NO_MEMORY;
}

static bool few(size_t kept, size_t n) {
    return 4 * kept < n;
}

void rill_dropper_apply(rill_dropper *s, rill_batch *batch) {
    const size_t n = batch->count;
    if (!memchr(s->mask, 0, n)) return;
    /* A search drops whole batches, and to pack them would cost more than its predicate. */
    if (s->keeps_none && !s->kernels->count_kept(s->mask, n)) {
        rill_ahead_fetch_all(s->ahead);
        batch->count = 0;
        return;
    }
    rill_ahead share = rill_ahead_share(s->ahead, s->keeps_few ? 1 : 2);
    batch->count = s->kernels->compress(batch->data, s->element_size, s->mask, n, s->kept, &share);
    s->keeps_few = few(batch->count, n);
    s->keeps_none = !batch->count;
    batch->data = s->kept;
    if (s->offsets && batch->offsets)
        (void)s->kernels->compress(batch->offsets, sizeof *s->offsets, s->mask, n, s->offsets,
                                   s->ahead);
    else if (s->offsets)
        (void)s->kernels->kept_offsets(s->mask, n, s->offsets);
    batch->offsets = s->offsets;
}

rill_status rill_dropping_begin(rill_sink *sink) {
    return rill_dropper_open(&((rill_dropping_sink *)sink)->dropper, sink->worker,
                             sink->stage->input, sink->capacity, sink->stage->demand.positions);
}

/* Returns false if so few are kept that later stages are better off with those alone. */
static bool pass_mask(rill_dropper *s, rill_form *form, size_t n) {
    const size_t kept = s->kernels->count_kept(s->mask, n);
    if (few(kept, n)) return false;
    *form = (rill_form){.mask = kept < n ? s->mask : NULL, .dropped = n - kept};
    return true;
}

void rill_dropping_apply(rill_sink *sink, rill_batch *batch) {
    rill_dropping_sink *const dropping = (rill_dropping_sink *)sink;
    rill_dropper *const s = &dropping->dropper;
    rill_form *const form = &sink->worker->form;
    const size_t before = rill_kept(sink->worker, batch);
    if (form->mask) s->kernels->mask_both(s->mask, form->mask, batch->count);
    if (!sink->stage->demand.masks || s->keeps_few || !pass_mask(s, form, batch->count)) {
        *form = (rill_form){0};
        rill_dropper_apply(s, batch);
    }
    dropping->dropped += before - rill_kept(sink->worker, batch);
}

void rill_dropping_close(rill_sink *sink) {
    uint64_t *const total = ((const rill_dropping_stage *)sink->stage)->dropped;
    if (total) __atomic_fetch_add(total, ((rill_dropping_sink *)sink)->dropped, __ATOMIC_RELAXED);
}

/* The stage of the latest step, if that is a dropping one. */
static rill_dropping_stage *latest(const rill_pipeline *p) {
    rill_stage *const last = p->stage_count ? p->stages[p->stage_count - 1] : NULL;
    if (!last || last->ops->close != rill_dropping_close) return NULL;
    rill_dropping_stage *const stage = (rill_dropping_stage *)last;
    return stage->followed ? NULL : stage;
}

void rill_dropping_omit(const rill_pipeline *p) {
    rill_dropping_stage *const stage = latest(p);
    if (stage) stage->followed = true;
}

static rill_stream *refuse_count(rill_stream *s, const char *cause) {
    return rill_stream_mark(s, rill_fail(RILL_ERR_ARGUMENT, "count_dropped: %s", cause));
}

rill_stream *rill_count_dropped(rill_stream *s, uint64_t *out) {
    if (out) *out = 0;
    rill_pipeline *const p = rill_pipeline_of(s);
    if (!p) return s;
    p->counts_dropped = true;
    if (!out) return refuse_count(s, "the place for the count is null");
    rill_dropping_stage *const stage = latest(p);
    if (!stage && rill_is_integer(p->type.kind)) return s;
    if (!stage) return refuse_count(s, "it must follow a filter, or a step that keeps or drops");
    if (stage->dropped) return refuse_count(s, "the step before it is counted already");
    stage->dropped = out;
    return s;
}

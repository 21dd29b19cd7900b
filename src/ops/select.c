#include "ops/select.h"

#include <string.h>

rill_status rill_selection_open(rill_selection *s, rill_worker *worker, rill_type type,
                                size_t capacity, bool positions) {
    rill_arena *const arena = &worker->arena;
    *s = (rill_selection){
        .kernels = rill_kernels(), .ahead = &worker->ahead, .element_size = type.size};
    s->mask = rill_arena_alloc(arena, capacity, 1, 1);
    s->kept = rill_arena_alloc(arena, capacity, type.size, type.align);
    if (positions) s->offsets = rill_arena_alloc(arena, capacity, sizeof *s->offsets, 1);
    return s->mask && s->kept && (s->offsets || !positions) ? RILL_OK : RILL_ERR_NO_MEMORY;
}

void rill_selection_apply(const rill_selection *s, rill_batch *batch) {
    const size_t n = batch->count;
    if (!memchr(s->mask, 0, n)) return;
    batch->count =
        s->kernels->compress(batch->data, s->element_size, s->mask, n, s->kept, s->ahead);
    batch->data = s->kept;
    if (s->offsets && batch->offsets)
        (void)s->kernels->compress(batch->offsets, sizeof *s->offsets, s->mask, n, s->offsets,
                                   s->ahead);
    else if (s->offsets)
        (void)s->kernels->kept_offsets(s->mask, n, s->offsets);
    batch->offsets = s->offsets;
}

rill_status rill_selecting_begin(rill_sink *sink) {
    return rill_selection_open(&((rill_selecting_sink *)sink)->selection, sink->worker,
                               sink->stage->input, sink->capacity, sink->stage->demand.positions);
}

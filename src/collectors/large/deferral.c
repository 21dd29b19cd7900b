#include "collectors/large/deferral.h"

#include "kernels/kernels.h"

/* In bytes. Larger elements cost more to post than their states do to merge. */
enum { WIDEST_FIELD = 64 };

static rill_field add_field(rill_deferral *d, size_t size) {
    const rill_field field = {(uint16_t)size, (uint16_t)d->record_size};
    if (size) d->fields[d->field_count++] = field;
    d->record_size += size;
    return field;
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than RILL_MAX_NESTING */
static bool add_terms(rill_deferral *d, rill_branch from) {
    const rill_collector *const c = from.collector;
    if (!c->ops->scatter) return false;
    if (c->ops->branch) {
        for (size_t i = 0;; i++) {
            const rill_branch b = c->ops->branch(c, i);
            if (!b.collector) return true;
            const rill_branch whole = {b.collector, from.offset + b.offset,
                                       from.filtered || b.filtered};
            if (!add_terms(d, whole)) return false;
        }
    }
    const size_t size = c->counts_only ? 0 : c->input.size;
    if (c->signature || size > WIDEST_FIELD || d->term_count == RILL_MOST_TERMS) return false;
    rill_term *const term = d->terms + d->term_count++;
    term->to = from;
    term->value = add_field(d, size);
    term->present = add_field(d, from.filtered);
    return true;
}

void rill_deferral_plan(rill_deferral *d, const rill_group_form *form) {
    const rill_collector *const down = form->slots.down;
    d->record_size = d->term_count = d->field_count = 0;
    if (form->key.text || form->key.type.size > WIDEST_FIELD || form->slots.boxed ||
        down->merging != RILL_MERGE_ANY_ORDER || down->positions || down->sees_order)
        return;
    (void)add_field(d, form->key.type.size);
    if (!add_terms(d, (rill_branch){.collector = down})) d->record_size = 0;
}

typedef struct recording {
    rill_recorder base;
    const rill_deferral *deferral;
    const rill_records *to;
} recording;

/* An element's id is its index in the whole batch. */
static void record(rill_recorder *self, const rill_collector *c, const uint32_t *ids,
                   const rill_batch *batch) {
    const recording *const r = (const recording *)self;
    const rill_term *term = r->deferral->terms;
    while (term->to.collector != c) term++;
    const size_t size = term->value.size;
    char *const values = rill_field_at(r->to, term->value, r->to->count);
    char *const present = rill_field_at(r->to, term->present, r->to->count);
    const char *const data = batch->data;
    if (!term->to.filtered) {
        memcpy(values + ids[0] * size, data, batch->count * size);
        return;
    }
    for (size_t i = 0; i < batch->count; i++) present[ids[i]] = 1;
    for (size_t i = 0; size && i < batch->count; i++)
        rill_copy_element(values + ids[i] * size, data + i * size, size);
}

rill_status rill_defer(const rill_deferral *d, const rill_slots *slots, const void *keys,
                       const rill_batch *batch, rill_records *to, rill_worker *worker) {
    const size_t n = batch->count;
    recording r = {{record}, d, to};
    uint32_t indexes[RILL_BATCH_MAX];
#pragma omp simd
    for (uint32_t i = 0; i < (uint32_t)n; i++) indexes[i] = i;
    memcpy(rill_field_at(to, d->fields[0], to->count), keys, n * d->fields[0].size);
    for (const rill_term *term = d->terms; term < d->terms + d->term_count; term++)
        if (term->to.filtered) memset(rill_field_at(to, term->present, to->count), 0, n);
    worker->recorder = &r.base;
    /* No state is touched, so any memory will do for them. */
    const rill_status status = rill_scatter_to(slots->down, to->columns, 0, indexes, batch, worker);
    worker->recorder = NULL;
    if (!status) to->count += n;
    return status;
}

typedef struct sifted {
    _Alignas(RILL_CACHE_LINE) char values[RILL_BATCH_MAX * WIDEST_FIELD + RILL_ARENA_SLACK];
    uint32_t ids[RILL_BATCH_MAX + RILL_ARENA_SLACK];
} sifted;

static rill_status play_filtered(const rill_term *term, void *states, size_t stride,
                                 const uint32_t *ids, const rill_records *from,
                                 rill_worker *worker) {
    const rill_collector *const c = term->to.collector;
    const uint8_t *const mask = (const uint8_t *)rill_field_at(from, term->present, 0);
    rill_scratch *const scratch = rill_scratch_borrow(worker, 1, RILL_TYPE(sifted));
    if (!scratch) return RILL_ERR_NO_MEMORY;
    sifted *const kept = scratch->data;
    const rill_kernel_table *const kernels = rill_kernels();
    rill_ahead none = {0};
    const rill_batch batch = {
        .data = kept->values,
        .count = kernels->compress(ids, sizeof *ids, mask, from->count, kept->ids, &none)};
    if (term->value.size)
        (void)kernels->compress(rill_field_at(from, term->value, 0), term->value.size, mask,
                                from->count, kept->values, &none);
    const rill_status status =
        batch.count ? c->ops->scatter(c, states, stride, kept->ids, &batch, worker) : RILL_OK;
    rill_scratch_return(worker, scratch);
    return status;
}

rill_status rill_play_back(const rill_deferral *d, const rill_slots *slots, void *array,
                           const uint32_t *ids, const rill_records *from, rill_worker *worker) {
    rill_status status = RILL_OK;
    for (const rill_term *term = d->terms; term < d->terms + d->term_count && !status; term++) {
        const rill_collector *const c = term->to.collector;
        const rill_batch all = {.data = rill_field_at(from, term->value, 0), .count = from->count};
        char *const states = (char *)array + term->to.offset;
        status = term->to.filtered ? play_filtered(term, states, slots->stride, ids, from, worker)
                                   : c->ops->scatter(c, states, slots->stride, ids, &all, worker);
    }
    return status;
}

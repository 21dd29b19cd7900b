#include "collectors/tallies.h"

#include "collectors/spans.h"
#include "kernels/compact_scatter.h"

/* A shared cell. Without weights it is only the count. */
typedef struct cell {
    uint64_t count;
    rill_compact weight;
} cell;

static rill_status scatter_cells(const rill_collector *c, void *states, size_t stride,
                                 const uint32_t *ids, const rill_batch *batch,
                                 rill_worker *worker) {
    const size_t n = batch->count;
#pragma GCC unroll 4
    for (size_t i = 0; i < n; i++) ++*(uint64_t *)((char *)states + ids[i] * stride);
    if (c->counts_only) return RILL_OK;
    return rill_compact_scatter(&((cell *)states)->weight, stride, ids, batch->data, RILL_F64, n,
                                &worker->ahead);
}

static rill_status combine_cells(const rill_collector *c, void *left, void *right) {
    (void)rill_counts_combine(c, left, right);
    return rill_compact_merge(&((cell *)left)->weight, &((cell *)right)->weight);
}

static void destroy_cell(const rill_collector *c, void *state) {
    (void)c;
    rill_spill_free(((cell *)state)->weight.spill);
}

static const rill_collector_ops counted_ops = {.scatter = scatter_cells,
                                               .combine = rill_counts_combine};
static const rill_collector counted = {.ops = &counted_ops,
                                       .many = true,
                                       .state = {RILL_U64, _Alignof(uint64_t), sizeof(uint64_t)},
                                       .merging = RILL_MERGE_ANY_ORDER,
                                       .counts_only = true};

static const rill_collector_ops weighed_ops = {
    .scatter = scatter_cells, .combine = combine_cells, .destroy = destroy_cell};
static const rill_collector weighed = {.ops = &weighed_ops,
                                       .input = {RILL_F64, _Alignof(double), sizeof(double)},
                                       .many = true,
                                       .state = {RILL_RECORD, _Alignof(cell), sizeof(cell)},
                                       .merging = RILL_MERGE_ANY_ORDER};

static const rill_tallying *tallying(const rill_collector *c) {
    return (const rill_tallying *)c;
}

void rill_tallying_bind(rill_tallying *c) {
    c->base.state = RILL_TYPE(rill_slot_tallies);
    c->base.state_owns = c->slots * (sizeof(uint64_t) + c->weighted * sizeof(rill_compact));
    c->base.merging = RILL_MERGE_ANY_ORDER;
    if (c->base.many)
        c->base.state.size = offsetof(rill_slot_tallies, exchange);
    else
        rill_cells_bind(&c->cells, c->weighted ? &weighed : &counted, c->slots);
}

static rill_status make_arrays(const rill_collector *c, rill_slot_tallies *t) {
    if (t->counts) return RILL_OK;
    /* A spare line keeps one worker's busiest counts away from another's. */
    const size_t slots = tallying(c)->slots + (c->many ? 0 : RILL_CACHE_LINE / sizeof *t->counts);
    uint64_t *const counts = rill_calloc(slots, sizeof *counts);
    if (!counts) return RILL_ERR_NO_MEMORY;
    if (tallying(c)->weighted && !(t->weights = rill_calloc(slots, sizeof *t->weights))) {
        free(counts);
        return RILL_ERR_NO_MEMORY;
    }
    t->counts = counts;
    return RILL_OK;
}

rill_status rill_tallying_supply(const rill_collector *c, void *state) {
    return c->many ? make_arrays(c, state) : RILL_OK;
}

rill_status rill_tallying_begin(const rill_collector *c, rill_slot_tallies *t,
                                rill_worker *worker) {
    if (t->counts || rill_cells_are_large(c->state_owns, worker)) return RILL_OK;
    t->run = rill_has_company(worker) ? worker->run : NULL;
    return make_arrays(c, t);
}

rill_status rill_tallying_post(const rill_collector *c, rill_slot_tallies *t, const uint32_t *slots,
                               const double *weights, size_t n, rill_worker *worker) {
    const rill_batch batch = {.data = weights ? (const void *)weights : slots, .count = n};
    return rill_cells_add(&tallying(c)->cells, &t->exchange, slots, &batch, worker);
}

rill_status rill_tallying_combine(const rill_collector *c, void *left, void *right) {
    rill_slot_tallies *const a = left;
    rill_slot_tallies *const b = right;
    if (!b->counts) {
        if (b->exchange) a->exchange = b->exchange;
        return RILL_OK;
    }
    const size_t slots = tallying(c)->slots;
    rill_status status = make_arrays(c, a);
    if (status) return status;
    uint64_t *const to = a->counts;
    const uint64_t *const from = b->counts;
#pragma omp simd
    for (size_t i = 0; i < slots; i++) to[i] += from[i];
    for (size_t i = 0; a->weights && i < slots && !status; i++)
        if (from[i]) status = rill_compact_merge(a->weights + i, b->weights + i);
    return status;
}

/* All of a state's slots, wherever they are. */
typedef struct reading {
    const rill_tallying *c;
    const rill_slot_tallies *own;
    rill_group_tables shared; /* with no tables unless there is an exchange */
    uint64_t *counts;
    double *weights;
} reading;

static rill_status start_reading(reading *r, const rill_collector *c, rill_slot_tallies *t) {
    *r = (reading){.c = tallying(c), .own = t, .shared.run = c->many ? NULL : t->run};
    return c->many || !t->exchange ? RILL_OK : rill_exchange_settle(t->exchange, NULL, &r->shared);
}

/* Up to RILL_CELL_ROW slots from a multiple of that. */
typedef struct row {
    const char *counts;
    const char *weights;
    size_t count_stride;
    size_t weight_stride;
} row;

static row row_at(const reading *r, size_t slot) {
    static const cell empty;
    const rill_slot_tallies *const t = r->own;
    if (t->counts)
        return (row){(const char *)(t->counts + slot),
                     t->weights ? (const char *)(t->weights + slot) : NULL, sizeof *t->counts,
                     sizeof *t->weights};
    const char *const cells = r->shared.each ? rill_cells_at(&r->c->cells, &r->shared, slot) : NULL;
    const char *const first = cells ? cells : (const char *)&empty;
    const size_t stride = cells ? r->c->cells.sharing.form.slots.stride : 0;
    return (row){first, r->c->weighted ? first + offsetof(cell, weight) : NULL, stride, stride};
}

static uint64_t count_in(row r, size_t i) {
    return *(const uint64_t *)(const void *)(r.counts + i * r.count_stride);
}

static const rill_compact *weight_in(row r, size_t i) {
    return (const void *)(r.weights + i * r.weight_stride);
}

static rill_status finish_span(void *context, size_t begin, size_t end) {
    const reading *const r = context;
    for (size_t slot = begin; slot < end; slot += RILL_CELL_ROW) {
        const row from = row_at(r, slot);
        const size_t n = rill_least(end - slot, RILL_CELL_ROW);
        for (size_t i = 0; r->counts && i < n; i++) r->counts[slot + i] = count_in(from, i);
        for (size_t i = 0; r->weights && i < n; i++)
            r->weights[slot + i] = rill_compact_round(weight_in(from, i), 1);
    }
    return RILL_OK;
}

rill_status rill_tallying_finish(const rill_collector *c, rill_slot_tallies *t, uint64_t *counts,
                                 double *weights) {
    reading r;
    rill_status status = start_reading(&r, c, t);
    r.counts = counts;
    r.weights = weights;
    if (!status && (counts || weights))
        status = rill_for_spans(r.shared.run, r.c->slots, finish_span, &r);
    if (!status && !c->many) rill_exchange_close(&t->exchange);
    return status;
}

void rill_tallying_save(const rill_collector *c, void *state, rill_encoder *out) {
    reading r;
    if (out->status || (out->status = start_reading(&r, c, state))) return;
    for (size_t slot = 0; slot < r.c->slots && !out->status; slot += RILL_CELL_ROW) {
        if (!c->many) rill_put_pause(out);
        const row from = row_at(&r, slot);
        for (size_t i = 0; i < rill_least(r.c->slots - slot, RILL_CELL_ROW); i++) {
            rill_put_u64(out, count_in(from, i));
            if (from.weights) rill_put_compact(out, weight_in(from, i), 1);
        }
    }
    if (!out->status && !c->many) rill_exchange_close(&((rill_slot_tallies *)state)->exchange);
}

void rill_tallying_load(const rill_collector *c, void *state, rill_decoder *in) {
    rill_slot_tallies *const t = state;
    if (!in->status) in->status = make_arrays(c, t);
    for (size_t i = 0; i < tallying(c)->slots && !in->status; i++) {
        if (!c->many && i % RILL_CELL_ROW == 0) rill_get_pause(in);
        rill_get_add_count(in, t->counts + i);
        if (t->weights) rill_get_add_compact(in, t->weights + i);
    }
}

void rill_tallying_destroy(const rill_collector *c, void *state) {
    const rill_slot_tallies *const t = state;
    for (size_t i = 0; t->weights && i < tallying(c)->slots; i++)
        rill_spill_free(t->weights[i].spill);
    free(t->weights);
    free(t->counts);
}

void rill_tallying_dispose(rill_collector *c) {
    rill_sharing_end(&((rill_tallying *)c)->cells.sharing);
}

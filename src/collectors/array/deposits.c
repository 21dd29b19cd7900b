/* Cells that their elements name. */
#include "collectors/array/arrayer.h"
#include "containers/scratch.h"
#include "kernels/kernels.h"
#include "kernels/strided_copy.h"

#include <inttypes.h>

typedef struct room {
    _Alignas(RILL_CACHE_LINE) uint64_t cells[RILL_STRIP_ROOM]; /* and later the scores */
    double values[RILL_STRIP_ROOM];
    uint32_t ids[RILL_BATCH_MAX];
    union {
        rill_pair pairs[RILL_BATCH_MAX];
        rill_best bests[RILL_BATCH_MAX];
    } items;
} room;

static rill_status number(const uint64_t *cells, size_t n, size_t count, uint32_t *ids) {
    uint64_t outside = 0; /* has its top bit set if any is */
#pragma omp simd reduction(| : outside)
    for (size_t i = 0; i < n; i++) {
        outside |= cells[i] | (count - 1 - cells[i]);
        ids[i] = (uint32_t)cells[i];
    }
    if (outside <= INT64_MAX) return RILL_OK;
    while (*cells < count) cells++;
    return rill_fail(RILL_ERR_ARGUMENT,
                     "the cell %" PRIu64 " is not below %zu, the number of cells", *cells, count);
}

static const void *items_of(const rill_formula *f, const rill_batch *batch, room *r) {
    if (f->pairs)
        rill_copy_strided(&r->items, sizeof(rill_pair),
                          &((const rill_weighted_deposit *)batch->data)->value,
                          sizeof(rill_weighted_deposit), sizeof(rill_pair), batch->count);
    if (!f->extreme) return f->pairs ? (const void *)&r->items : r->values;
    rill_formula_score(f, r->values, batch->count, r->cells, &(rill_ahead){0});
    for (size_t i = 0; i < batch->count; i++)
        r->items.bests[i] = (rill_best){
            r->cells[i], rill_place_of(f, f->locates ? rill_batch_position(batch, i) : 0)};
    return &r->items;
}

static rill_status add(const rill_arrayer *a, rill_store *store, const rill_batch *batch, room *r,
                       rill_worker *worker) {
    const size_t n = batch->count;
    rill_kernels()->unzip(batch->data, a->base.input.size / sizeof(double), n,
                          (double *)(void *)r->cells, r->values, &worker->ahead);
    rill_status status = number(r->cells, n, a->chart.cells, r->ids);
    if (!status) status = rill_store_begin(&a->cells, store, a->base.many, worker);
    if (status) return status;
    const rill_batch items = {.data = items_of(&a->formula, batch, r), .count = n};
    return rill_store_add(&a->cells, store, r->ids, &items, worker);
}

static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    rill_scratch *const scratch = rill_scratch_borrow(worker, 1, RILL_TYPE(room));
    if (!scratch) return RILL_ERR_NO_MEMORY;
    const rill_status status = add((const rill_arrayer *)c, &((rill_array_state *)state)->store,
                                   batch, scratch->data, worker);
    rill_scratch_return(worker, scratch);
    return status;
}

static rill_status bind(rill_collector *c) {
    rill_arrayer *const a = (rill_arrayer *)c;
    const rill_status status = rill_collector_expect(
        c, a->formula.pairs ? RILL_TYPE(rill_weighted_deposit) : RILL_TYPE(rill_deposit),
        RILL_AS_DEPOSIT);
    c->positions = a->formula.locates;
    return status ? status : rill_arrayer_bind(a, RILL_F64);
}

rill_collector *rill_reducing_cells(rill_op op, size_t n) {
    static const rill_collector_ops ops = {"reducing_cells", bind, RILL_ARRAYER_OPS,
                                           .accumulate = accumulate};
    rill_collector *failed;
    rill_arrayer *const a = rill_arrayer_new(&ops, op, &failed);
    return a ? rill_arrayer_charted(a, rill_chart_cells(&a->chart, n)) : failed;
}

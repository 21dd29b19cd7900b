/* Axes and segments: an element's position says which cell it is for. */
#include "collectors/array/arrayer.h"
#include "containers/scratch.h"

typedef struct room {
    rill_strip_room whole;
    rill_strip_room spread;
    rill_tile_room tile;
    uint16_t ends[RILL_BATCH_MAX];
} room;

static rill_status enter_tile(const rill_arrayer *a, rill_array_state *s) {
    if (s->open && s->open->first == s->swath.tile) return RILL_OK;
    rill_status status = RILL_OK;
    if (s->open)
        status = a->out ? rill_arrayer_pass_on(a, s, s->swath.tile) : rill_arrayer_flush(a, s);
    if (status) return status;
    if (!s->open && !(s->open = rill_tile_new(&a->formula, a->chart.tile)))
        return RILL_ERR_NO_MEMORY;
    s->open->first = s->swath.tile;
    return RILL_OK;
}

static rill_banked *hold_tile(const rill_array_state *s, rill_banked *held,
                              const rill_worker *worker) {
    if (held && held->tile->first == s->swath.tile) return held;
    rill_bank_unlock(held);
    return rill_bank_lock(s->bank, s->swath.tile, worker);
}

static bool has_cell(const rill_chart *chart, uint64_t position) {
    return position >= chart->begin && position < chart->end;
}

/* Cuts off the positions that have no cell, which must have no element either. */
static rill_status trim(const rill_chart *chart, rill_strip *s) {
    if (has_cell(chart, s->position) && s->count <= chart->end - s->position) return RILL_OK;
    for (size_t i = 0; i < s->count; i++)
        if ((!s->mask || s->mask[i]) && !has_cell(chart, s->position + i))
            return chart->ops->refuse(chart, s->position + i);
    while (s->count && !has_cell(chart, s->position)) rill_strip_skip(s, 1);
    while (s->count && !has_cell(chart, s->position + s->count - 1)) s->count--;
    return RILL_OK;
}

/* Uses the strip up. */
static rill_status add_strip(const rill_arrayer *a, rill_array_state *s, rill_strip *strip, room *r,
                             rill_worker *worker) {
    rill_status status = trim(&a->chart, strip);
    rill_banked *held = NULL;
    for (; strip->count && !status; rill_strip_skip(strip, s->swath.count)) {
        rill_chart_swath(&a->chart, strip->position, strip->count, &s->swath, r->ends);
        if (s->bank)
            held = hold_tile(s, held, worker);
        else
            status = enter_tile(a, s);
        if (!status)
            status = rill_tile_add(&a->formula, held ? held->tile : s->open, &s->swath, strip,
                                   &r->tile, &worker->ahead);
    }
    rill_bank_unlock(held);
    return status;
}

/* Adds the elements to the store one by one. Their items take the room of a strip. */
static rill_status scatter(const rill_arrayer *a, rill_array_state *s, const rill_strip *all,
                           const rill_batch *batch, room *r, rill_worker *worker) {
    const rill_formula *const f = &a->formula;
    const size_t size = f->base.input.size;
    uint32_t *const ids = (void *)r->tile.rest;
    char *const items = (char *)&r->spread;
    size_t n = 0;
    for (size_t i = 0; i < all->count; i++) {
        const uint64_t position = rill_batch_position(batch, i);
        if (all->mask && !all->mask[i]) continue;
        if (!has_cell(&a->chart, position)) return a->chart.ops->refuse(&a->chart, position);
        const uint64_t place = rill_place_of(f, position);
        char *const item = items + n * size;
        if (all->x) rill_copy_element(item, all->x + i * all->size, all->size);
        if (size > all->size)
            memcpy(item + all->size, all->y ? (const void *)(all->y + i) : &place, sizeof place);
        s->swath.cell = a->chart.ops->cell_at(&a->chart, position, s->swath.cell);
        ids[n++] = (uint32_t)s->swath.cell;
    }
    s->swath.cells = 0;
    const rill_status status = rill_store_begin(&a->cells, &s->store, a->base.many, worker);
    if (status) return status;
    return rill_store_add(&a->cells, &s->store, ids, &(rill_batch){.data = items, .count = n},
                          worker);
}

static rill_status add(const rill_arrayer *a, rill_array_state *s, const rill_batch *batch, room *r,
                       rill_worker *worker) {
    rill_strip rest = rill_strip_of(&a->formula, batch, worker, &r->whole);
    const uint64_t *offsets = batch->offsets;
    if (a->base.many || (offsets && !a->out && rill_offsets_are_scattered(offsets, batch->count)))
        return scatter(a, s, &rest, batch, r, worker);
    if (!offsets) return add_strip(a, s, &rest, r, worker);
    rill_status status = RILL_OK;
    while (rest.count && !status) {
        rill_strip strip = rill_strip_take(&rest, &offsets, &r->spread);
        status = add_strip(a, s, &strip, r, worker);
    }
    return status;
}

/* A state's first batch decides where its tiles go. */
static rill_status begin(const rill_arrayer *a, rill_array_state *s, rill_worker *worker) {
    if (a->out || s->bank) return RILL_OK;
    if (s->open || a->base.many || !rill_bank_suits(&a->chart, &a->cells, worker))
        return rill_store_begin(&a->cells, &s->store, a->base.many, worker);
    /* A running collector changes in nothing but what its workers share. */
    s->bank = rill_bank_join(&((rill_arrayer *)a)->bank, &a->chart, &a->cells, worker);
    return s->bank ? RILL_OK : RILL_ERR_NO_MEMORY;
}

rill_status rill_arrayer_add_by_position(const rill_collector *c, void *state,
                                         const rill_batch *batch, rill_worker *worker) {
    const rill_arrayer *const a = (const rill_arrayer *)c;
    rill_array_state *const s = state;
    rill_status status = begin(a, s, worker);
    if (status) return status;
    rill_scratch *const scratch = rill_scratch_borrow(worker, 1, RILL_TYPE(room));
    status = scratch ? add(a, s, batch, scratch->data, worker) : RILL_ERR_NO_MEMORY;
    rill_scratch_return(worker, scratch);
    return status;
}

static rill_status bind(rill_collector *c) {
    rill_arrayer *const a = (rill_arrayer *)c;
    const bool pairs = a->formula.pairs;
    const rill_status status = pairs
                                   ? rill_collector_expect(c, RILL_TYPE(rill_pair), RILL_AS_DOUBLES)
                                   : rill_type_expect_numeric(c->name, c->input);
    c->positions = c->places = true;
    c->takes_columns = pairs && !c->many;
    c->takes_masks = !pairs && !c->many;
    if (!c->many && rill_is_tiled(&a->chart.tiling)) c->tiling = &a->chart.tiling;
    return status ? status : rill_arrayer_bind(a, c->input.kind);
}

rill_collector *rill_reducing_axes(rill_op op, const size_t *shape, size_t rank, uint32_t axes) {
    static const rill_collector_ops ops = {"reducing_axes", bind, RILL_ARRAYER_OPS,
                                           .accumulate = rill_arrayer_add_by_position};
    rill_collector *failed;
    rill_arrayer *const a = rill_arrayer_new(&ops, op, &failed);
    if (!a) return failed;
    return rill_arrayer_charted(
        a, rill_chart_axes(&a->chart, shape, rank, axes, rill_tile_cells(&a->formula)));
}

static rill_collector *segments(rill_op op, const void *offsets, rill_kind kind, size_t n) {
    static const rill_collector_ops ops = {"reducing_segments", bind, RILL_ARRAYER_OPS,
                                           .accumulate = rill_arrayer_add_by_position};
    rill_collector *failed;
    rill_arrayer *const a = rill_arrayer_new(&ops, op, &failed);
    return a ? rill_arrayer_charted(a, rill_chart_segments(&a->chart, offsets, kind, n)) : failed;
}

rill_collector *rill_reducing_segments_i32(rill_op op, const int32_t *offsets, size_t n) {
    return segments(op, offsets, RILL_I32, n);
}

rill_collector *rill_reducing_segments_u32(rill_op op, const uint32_t *offsets, size_t n) {
    return segments(op, offsets, RILL_U32, n);
}

rill_collector *rill_reducing_segments_i64(rill_op op, const int64_t *offsets, size_t n) {
    return segments(op, offsets, RILL_I64, n);
}

rill_collector *rill_reducing_segments_u64(rill_op op, const uint64_t *offsets, size_t n) {
    return segments(op, offsets, RILL_U64, n);
}

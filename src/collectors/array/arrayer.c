/* What the collectors of arrays share: a state is a store, behind one tile. */
#include "collectors/array/arrayer.h"

#include "base/mix.h"

static const rill_arrayer *arrayer(const rill_collector *c) {
    return (const rill_arrayer *)c;
}

rill_collector *rill_arrayer_charted(rill_arrayer *a, rill_status status) {
    if (!status) return &a->base;
    rill_collector *const failed =
        rill_collector_named(rill_collector_failed(status), a->base.name);
    rill_collector_free(&a->base);
    return failed;
}

rill_arrayer *rill_arrayer_new(const rill_collector_ops *ops, rill_op op, rill_collector **failed) {
    rill_arrayer *const a = rill_collector_new(sizeof *a, ops);
    const rill_status status = a ? rill_formula_make(&a->formula, op) : RILL_ERR_NO_MEMORY;
    if (!status) return a;
    *failed = a ? rill_arrayer_charted(a, status) : rill_collector_no_memory();
    return NULL;
}

rill_status rill_arrayer_bind(rill_arrayer *a, rill_kind kind) {
    rill_collector *const c = &a->base;
    const rill_chart *const chart = &a->chart;
    if (a->formula.integer && a->for_terminal)
        return rill_fail(RILL_ERR_ARGUMENT, "%s: the op gives no doubles, so it needs a collector",
                         c->name);
    if (a->formula.integer && rill_is_float(kind))
        return rill_fail(RILL_ERR_TYPE, "%s: the op is for integers, not %s", c->name,
                         rill_kind_name(kind));
    rill_formula_bind(&a->formula, kind);
    rill_cells_bind(&a->cells, &a->formula.base, chart->cells);
    c->state = RILL_TYPE(rill_array_state);
    c->state_owns = chart->cells * rill_cell_size(&a->formula);
    c->state_grows = true;
    c->result = (rill_type){RILL_RECORD, _Alignof(double), chart->cells * sizeof(double)};
    c->merging = RILL_MERGE_ANY_ORDER;
    c->parameters = rill_mix(rill_chart_digest(chart), a->formula.op);
    if (a->for_terminal) return RILL_OK;
    rill_status status = rill_store_check(&a->cells);
    if (!status && chart->cells && chart->ops && chart->ops->check)
        status = chart->ops->check(chart, 0, chart->cells, NULL, 0);
    return status ? rill_fail_within(status, "%s", c->name) : RILL_OK;
}

rill_status rill_arrayer_flush(const rill_arrayer *a, rill_array_state *s) {
    return s->open ? rill_store_take_tile(&a->cells, &s->store, s->open) : RILL_OK;
}

static rill_status drain(rill_array_state *s) {
    rill_bank *const bank = s->bank;
    s->bank = NULL;
    return bank ? rill_bank_drain(bank, &s->store) : RILL_OK;
}

/* Brings all of the last state to its store. */
static rill_status settle(const rill_collector *c, rill_array_state *s) {
    const rill_status status = rill_arrayer_flush(arrayer(c), s);
    return status ? status : drain(s);
}

rill_status rill_arrayer_combine(const rill_collector *c, void *left, void *right) {
    const rill_arrayer *const a = arrayer(c);
    rill_array_state *const to = left;
    rill_array_state *const from = right;
    const bool same_tile = to->open && from->open && to->open->first == from->open->first;
    rill_status status = same_tile ? rill_tile_merge(&a->formula, to->open, from->open)
                                   : rill_arrayer_flush(a, from);
    /* Under rill_team each thread has a collector, and so a bank, of its own. */
    if (!status && from->bank != a->bank) status = drain(from);
    if (!status && to->bank != a->bank) status = drain(to);
    if (from->bank) to->bank = from->bank;
    return status ? status : rill_store_combine(&a->cells, &to->store, &from->store);
}

rill_status rill_arrayer_finish(const rill_collector *c, void *state, void *result) {
    rill_array_state *const s = state;
    const rill_status status = settle(c, s);
    return status ? status : rill_store_finish(&arrayer(c)->cells, &s->store, result);
}

rill_status rill_arrayer_move(const rill_collector *c, void *to, void *from) {
    const rill_status status = settle(c, from);
    if (status) return status;
    return rill_store_move(&arrayer(c)->cells, &((rill_array_state *)to)->store,
                           &((rill_array_state *)from)->store);
}

void rill_arrayer_save(const rill_collector *c, void *state, rill_encoder *out) {
    const rill_arrayer *const a = arrayer(c);
    rill_put_u64(out, a->formula.op);
    rill_chart_save(&a->chart, out);
    if (!out->status) out->status = settle(c, state);
    rill_store_save(&a->cells, &((rill_array_state *)state)->store, !c->many, out);
}

void rill_arrayer_load(const rill_collector *c, void *state, rill_decoder *in) {
    const rill_arrayer *const a = arrayer(c);
    (void)rill_decoder_require(in, rill_get_u64(in) == a->formula.op, "was made with another op");
    rill_chart_match(&a->chart, in);
    rill_store_load(&a->cells, &((rill_array_state *)state)->store, !c->many, in);
}

void rill_arrayer_destroy(const rill_collector *c, void *state) {
    rill_array_state *const s = state;
    rill_tile_free(&arrayer(c)->formula, s->open);
    rill_tile_free(&arrayer(c)->formula, s->first);
    rill_store_destroy(&arrayer(c)->cells, &s->store);
}

void rill_arrayer_dispose(rill_collector *c) {
    rill_bank_close(((rill_arrayer *)c)->bank);
    rill_sharing_end(&((rill_arrayer *)c)->cells.sharing);
}

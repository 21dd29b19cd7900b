#include "collectors/account.h"

#include "base/memory.h"
#include "kernels/compact_scatter.h"
#include "kernels/exact.h"

static rill_exact *full_at(rill_account *account, size_t sum) {
    return (rill_exact *)(account + 1) + sum;
}

/* Each sum has the parts that products need. */
static rill_compact *compact_at(rill_account *account, size_t sum) {
    return (rill_compact *)(account + 1) + sum * RILL_PRODUCT_COMPONENTS;
}

static size_t sums_of(const rill_collector *c) {
    return ((const rill_accountant *)c)->sums;
}

rill_collector *rill_accountant_new(const rill_collector_ops *ops, size_t sums) {
    rill_accountant *const b = rill_collector_new(sizeof *b, ops);
    if (!b) return rill_collector_no_memory();
    b->sums = sums;
    return &b->base;
}

void rill_accountant_bind(rill_collector *c, rill_type result) {
    const size_t each =
        c->many ? RILL_PRODUCT_COMPONENTS * sizeof(rill_compact) : sizeof(rill_exact);
    c->state = RILL_TYPE(rill_account);
    c->state.size += rill_round_up(sums_of(c) * each, c->state.align);
    c->result = result;
    c->merging = RILL_MERGE_ANY_ORDER;
    c->takes_columns = !c->many;
}

rill_status rill_account_add(const rill_collector *c, rill_account *account, size_t sum,
                             const double *x, const double *y, size_t n, rill_ahead *ahead) {
    if (c->many) {
        const rill_scatterer to = rill_scatterer_for(compact_at(account, sum), 0, NULL, ahead);
        return y ? rill_add_products(&to.base, x, y, n)
                 : rill_add_numbers(&to.base, x, RILL_F64, n);
    }
    if (y)
        rill_exact_add_products(full_at(account, sum), x, y, n, ahead);
    else
        rill_exact_add(full_at(account, sum), x, RILL_F64, n, ahead);
    return RILL_OK;
}

static rill_status merge_compact(rill_compact *left, const rill_compact *right) {
    const rill_status status = rill_compact_merge(left, right);
    return status ? status : rill_compact_merge(left + 1, right + 1);
}

rill_status rill_account_combine(const rill_collector *c, void *left, void *right) {
    rill_status status = rill_counts_combine(c, left, right);
    for (size_t i = 0; i < sums_of(c) && !status; i++) {
        if (c->many)
            status = merge_compact(compact_at(left, i), compact_at(right, i));
        else
            rill_wide_merge(&full_at(left, i)->total, &full_at(right, i)->total);
    }
    return status;
}

const rill_wide *rill_account_sum(const rill_collector *c, rill_account *account, size_t sum,
                                  rill_wide *room) {
    if (!c->many) return &full_at(account, sum)->total;
    *room = (rill_wide){0};
    rill_compact_widen(compact_at(account, sum), RILL_PRODUCT_COMPONENTS, room);
    return room;
}

void rill_account_destroy(const rill_collector *c, void *state) {
    for (size_t i = 0; c->many && i < sums_of(c) * RILL_PRODUCT_COMPONENTS; i++)
        rill_spill_free(compact_at(state, 0)[i].spill);
}

void rill_account_save(const rill_collector *c, void *state, rill_encoder *out) {
    rill_put_u64(out, ((const rill_account *)state)->count);
    for (size_t i = 0; i < sums_of(c); i++) {
        if (c->many)
            rill_put_compact(out, compact_at(state, i), RILL_PRODUCT_COMPONENTS);
        else
            rill_put_wide(out, &full_at(state, i)->total);
    }
}

void rill_account_load(const rill_collector *c, void *state, rill_decoder *in) {
    rill_get_add_count(in, &((rill_account *)state)->count);
    for (size_t i = 0; i < sums_of(c) && !in->status; i++) {
        if (c->many)
            rill_get_add_products(in, compact_at(state, i));
        else
            rill_get_add_wide(in, &full_at(state, i)->total);
    }
}

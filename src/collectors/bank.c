#include "collectors/bank.h"

#include "base/memory.h"
#include "kernels/exact.h"
#include "kernels/small_sum.h"

/* One window could not hold both rounded products and their errors. */
typedef struct compact {
    rill_small_sum terms;
    rill_small_sum errors;
} compact;

static rill_exact *full_at(rill_bank *bank, size_t sum) {
    return (rill_exact *)(bank + 1) + sum;
}

static compact *compact_at(rill_bank *bank, size_t sum) {
    return (compact *)(bank + 1) + sum;
}

static size_t sums_of(const rill_collector *c) {
    return ((const rill_banker *)c)->sums;
}

rill_collector *rill_banker_new(const rill_collector_ops *ops, size_t sums) {
    rill_banker *const b = rill_collector_new(sizeof *b, ops);
    if (!b) return rill_collector_no_memory();
    b->sums = sums;
    return &b->base;
}

void rill_banker_bind(rill_collector *c, rill_type result) {
    const size_t each = c->many ? sizeof(compact) : sizeof(rill_exact);
    c->state = RILL_TYPE(rill_bank);
    c->state.size += rill_round_up(sums_of(c) * each, c->state.align);
    c->result = result;
    c->merging = RILL_MERGE_ANY_ORDER;
    c->takes_columns = !c->many;
}

static rill_status add_small(rill_small_sum *sum, const double *x, size_t n, rill_ahead *ahead) {
    static const uint32_t all_first[RILL_BANK_BLOCK] = {0};
    return rill_small_scatter((rill_small_targets){sum, 0, all_first}, x, RILL_F64, n, ahead);
}

static rill_status add_small_products(compact *sum, const double *x, const double *y, size_t n,
                                      rill_ahead *ahead) {
    double high[RILL_BANK_BLOCK];
    double low[RILL_BANK_BLOCK];
    if (rill_kernels()->split_products(x, y, n, high, low, ahead)) {
        const rill_status status = add_small(&sum->terms, high, n, ahead);
        return status ? status : add_small(&sum->errors, low, n, ahead);
    }
    rill_wide *const wide = rill_levels_wide(&sum->terms.spilled);
    if (!wide) return RILL_ERR_NO_MEMORY;
    for (size_t i = 0; i < n; i++) rill_wide_add_product(wide, x[i], y[i]);
    return RILL_OK;
}

rill_status rill_bank_add(const rill_collector *c, rill_bank *bank, size_t sum, const double *x,
                          const double *y, size_t n, rill_ahead *ahead) {
    if (c->many)
        return y ? add_small_products(compact_at(bank, sum), x, y, n, ahead)
                 : add_small(&compact_at(bank, sum)->terms, x, n, ahead);
    if (y)
        rill_exact_add_products(full_at(bank, sum), x, y, n, ahead);
    else
        rill_exact_add(full_at(bank, sum), x, RILL_F64, n, ahead);
    return RILL_OK;
}

static rill_status merge_compact(compact *left, const compact *right) {
    const rill_status status = rill_small_merge(&left->terms, &right->terms);
    return status ? status : rill_small_merge(&left->errors, &right->errors);
}

rill_status rill_bank_combine(const rill_collector *c, void *left, void *right) {
    rill_status status = rill_counts_combine(c, left, right);
    for (size_t i = 0; i < sums_of(c) && !status; i++) {
        if (c->many)
            status = merge_compact(compact_at(left, i), compact_at(right, i));
        else
            rill_wide_merge(&full_at(left, i)->total, &full_at(right, i)->total);
    }
    return status;
}

const rill_wide *rill_bank_sum(const rill_collector *c, rill_bank *bank, size_t sum,
                               rill_wide *room) {
    if (!c->many) return &full_at(bank, sum)->total;
    *room = (rill_wide){0};
    rill_small_widen(&compact_at(bank, sum)->terms, room);
    rill_small_widen(&compact_at(bank, sum)->errors, room);
    return room;
}

void rill_bank_destroy(const rill_collector *c, void *state) {
    for (size_t i = 0; c->many && i < sums_of(c); i++) {
        rill_small_free(&compact_at(state, i)->terms);
        rill_small_free(&compact_at(state, i)->errors);
    }
}

void rill_bank_save(const rill_collector *c, void *state, rill_encoder *out) {
    rill_put_u64(out, ((const rill_bank *)state)->count);
    for (size_t i = 0; i < sums_of(c); i++) {
        rill_wide room;
        rill_put_wide(out, rill_bank_sum(c, state, i, &room));
    }
}

void rill_bank_load(const rill_collector *c, void *state, rill_decoder *in) {
    rill_get_add_count(in, &((rill_bank *)state)->count);
    for (size_t i = 0; i < sums_of(c) && !in->status; i++) {
        if (c->many)
            rill_get_add_small(in, &compact_at(state, i)->terms);
        else
            rill_get_add_wide(in, &full_at(state, i)->total);
    }
}

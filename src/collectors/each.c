/* A result for each double of a record. A state is an account, and after it the extremes of each
 * column that has them. Both lie in the order of their columns. */
#include "base/mix.h"
#include "collectors/columns.h"
#include "collectors/extremes.h"
#include "collectors/numeric.h"

#include <rill/moments.h>

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct each {
    rill_accountant base;
    size_t width;
    size_t extremes;
    size_t extremes_offset;
    uint8_t ops[]; /* each a rill_op */
} each;

static size_t sums_for(rill_op op) {
    return op == RILL_OP_VARIANCE ? 2 : op == RILL_OP_SUM || op == RILL_OP_MEAN;
}

static bool locates(rill_op op) {
    return op == RILL_OP_ARGMIN || op == RILL_OP_ARGMAX;
}

static bool wants_greatest(rill_op op) {
    return op == RILL_OP_MAX || op == RILL_OP_ARGMAX;
}

static bool has_extremes(rill_op op) {
    return op == RILL_OP_MIN || op == RILL_OP_MAX || locates(op);
}

/* What one column has of a state. */
typedef struct slot {
    size_t sum;
    rill_extremes *extremes;
} slot;

static slot first_slot(const rill_collector *c, void *state) {
    return (slot){0, (rill_extremes *)(void *)((char *)state + ((const each *)c)->extremes_offset)};
}

static slot slot_after(slot s, rill_op op) {
    return (slot){s.sum + sums_for(op), s.extremes + has_extremes(op)};
}

static rill_status bind(rill_collector *c) {
    each *const e = (each *)c;
    const rill_status status = rill_members_expect(c->name, RILL_AS_DOUBLES, c->members);
    if (status) return status;
    if (c->input.size != e->width * sizeof(double) || c->input.align < _Alignof(double) ||
        rill_is_integer(c->input.kind))
        return rill_fail(RILL_ERR_TYPE, "%s takes records of %zu doubles but the stream holds %s",
                         c->name, e->width, rill_describe(c->input).text);
    for (size_t k = 0; k < e->width; k++) {
        e->base.sums += sums_for(e->ops[k]);
        e->extremes += has_extremes(e->ops[k]);
        c->positions |= locates(e->ops[k]);
        c->parameters = rill_mix(c->parameters, e->ops[k] + 1U);
    }
    rill_accountant_bind(c, (rill_type){RILL_RECORD, _Alignof(double), c->input.size});
    e->extremes_offset = c->state.size;
    c->state.size += rill_round_up(e->extremes * sizeof(rill_extremes), c->state.align);
    return RILL_OK;
}

static rill_status add_column(const rill_collector *c, void *state, slot to, rill_op op,
                              const rill_batch *column, rill_ahead *ahead) {
    const double *const x = column->data;
    rill_status status = RILL_OK;
    if (has_extremes(op))
        rill_extremes_add_one_end(to.extremes, column, wants_greatest(op), locates(op), ahead);
    for (size_t i = 0; i < sums_for(op) && !status; i++)
        status = rill_account_add(c, state, to.sum + i, x, i ? x : NULL, column->count, ahead);
    return status;
}

static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    const each *const e = (const each *)c;
    rill_status status = RILL_OK;
    ((rill_account *)state)->count += batch->count;
    for (rill_batch rest = *batch; rest.count && !status;) {
        const rill_batch piece = rill_columns_take(&rest, c->input.size, worker);
        size_t passes = e->width * (1 + rill_divide_up(rest.count, RILL_ACCOUNT_BLOCK));
        slot to = first_slot(c, state);
        rill_batch column = {NULL, piece.count, piece.position, piece.offsets};
        rill_columns two;
        for (size_t k = 0; k < e->width && !status; to = slot_after(to, e->ops[k++])) {
            if (k % 2 == 0) rill_columns_read(&two, &piece, e->width, k, worker, passes + 1);
            column.data = k % 2 ? two.second : two.first;
            rill_ahead share = rill_ahead_share(&worker->ahead, passes--);
            status = add_column(c, state, to, e->ops[k], &column, &share);
        }
    }
    return status;
}

static rill_status combine(const rill_collector *c, void *left, void *right) {
    for (size_t i = 0; i < ((const each *)c)->extremes; i++)
        rill_extremes_merge(first_slot(c, left).extremes + i, first_slot(c, right).extremes + i);
    return rill_account_combine(c, left, right);
}

static rill_extreme extreme_for(rill_op op, const rill_extremes *e) {
    return wants_greatest(op) ? e->greatest : e->least;
}

static double result_of(const rill_collector *c, void *state, slot at, rill_op op) {
    const uint64_t n = ((const rill_account *)state)->count;
    if (op == RILL_OP_COUNT) return (double)n;
    if (n == 0) return op == RILL_OP_SUM ? 0 : NAN;
    if (locates(op)) return (double)extreme_for(op, at.extremes).position;
    if (has_extremes(op)) {
        double extreme;
        rill_extreme_store(extreme_for(op, at.extremes), RILL_F64, &extreme);
        return extreme;
    }
    rill_wide room[2];
    const rill_wide *const sum = rill_account_sum(c, state, at.sum, room);
    if (op != RILL_OP_VARIANCE) return rill_wide_quotient(sum, op == RILL_OP_MEAN ? n : 1);
    return rill_wide_comoment(rill_account_sum(c, state, at.sum + 1, room + 1), sum, sum, n, n);
}

static rill_status check_positions(const each *e, slot at) {
    for (size_t k = 0; k < e->width; at = slot_after(at, e->ops[k++])) {
        const uint64_t position =
            locates(e->ops[k]) ? extreme_for(e->ops[k], at.extremes).position : 0;
        if (position > (uint64_t)1 << 53)
            return rill_fail(RILL_ERR_OVERFLOW,
                             "result %zu is the position %" PRIu64 ", which is past 2^53", k,
                             position);
    }
    return RILL_OK;
}

static rill_status finish(const rill_collector *c, void *state, void *result) {
    const each *const e = (const each *)c;
    slot at = first_slot(c, state);
    const rill_status status = c->positions ? check_positions(e, at) : RILL_OK;
    for (size_t k = 0; k < e->width && !status; at = slot_after(at, e->ops[k++]))
        ((double *)result)[k] = result_of(c, state, at, e->ops[k]);
    return status;
}

static void save(const rill_collector *c, void *state, rill_encoder *out) {
    const each *const e = (const each *)c;
    rill_put_elements(out, e->ops, e->width, RILL_TYPE(uint8_t));
    rill_account_save(c, state, out);
    for (size_t i = 0; i < e->extremes; i++)
        rill_extremes_save(first_slot(c, state).extremes + i, out);
}

static void load(const rill_collector *c, void *state, rill_decoder *in) {
    const each *const e = (const each *)c;
    const uint8_t *const ops = rill_get_bytes(in, e->width);
    if (!rill_decoder_require(in, ops && memcmp(ops, e->ops, e->width) == 0,
                              "was made with other ops"))
        return;
    rill_account_load(c, state, in);
    for (size_t i = 0; i < e->extremes; i++)
        rill_extremes_load(first_slot(c, state).extremes + i, in);
}

static rill_status check_width(size_t n, const char *what) {
    if (n == 0) return rill_fail(RILL_ERR_ARGUMENT, "there are no %s", what);
    if (n <= RILL_MAX_SUMS) return RILL_OK;
    return rill_fail(RILL_ERR_LIMIT, "%zu %s are more than the limit of %zu", n, what,
                     RILL_MAX_SUMS);
}

static rill_status check_ops(const rill_op *ops, size_t n) {
    const rill_status status = check_width(n, "ops");
    if (status) return status;
    if (!ops) return rill_fail(RILL_ERR_ARGUMENT, "the ops are null");
    for (size_t k = 0; k < n; k++) {
        if (ops[k] == RILL_OP_DOT || ops[k] == RILL_OP_WEIGHTED_MEAN)
            return rill_fail(RILL_ERR_ARGUMENT, "op %zu takes pairs, and a member is one double",
                             k);
        if ((uint32_t)ops[k] > RILL_OP_WEIGHTED_MEAN)
            return rill_fail(RILL_ERR_ARGUMENT, "op %zu is %d, which is no rill_op of doubles", k,
                             (int)ops[k]);
    }
    return RILL_OK;
}

/* With null `ops`, all are sums. */
static rill_collector *each_of(const rill_collector_ops *kind, rill_status checked,
                               const rill_op *ops, size_t n) {
    if (checked) return rill_collector_named(rill_collector_failed(checked), kind->name);
    each *const e = rill_collector_new(sizeof *e + n, kind);
    if (!e) return rill_collector_no_memory();
    e->width = n;
    for (size_t k = 0; k < n; k++) e->ops[k] = (uint8_t)(ops ? ops[k] : RILL_OP_SUM);
    return &e->base.base;
}

#define EACH_OPS                                                                  \
    .bind = bind, .accumulate = accumulate, .combine = combine, .finish = finish, \
    .destroy = rill_account_destroy

rill_collector *rill_reducing_each(const rill_op *ops, size_t n) {
    static const rill_collector_ops kind = {"reducing_each", EACH_OPS, .save = save, .load = load};
    return each_of(&kind, check_ops(ops, n), ops, n);
}

rill_collector *rill_summing_each(size_t n) {
    static const rill_collector_ops kind = {"summing_each", EACH_OPS, .save = rill_account_save,
                                            .load = rill_account_load};
    return each_of(&kind, check_width(n, "sums"), NULL, n);
}

#include "collectors/numeric.h"
#include "collectors/one_by_one.h"
#include "collectors/unmask.h"
#include "kernels/compact_scatter.h"
#include "kernels/key.h"

static rill_status scatter_small(const rill_collector *c, void *states, size_t stride,
                                 const uint32_t *ids, const rill_batch *batch,
                                 rill_worker *worker) {
    return rill_compact_scatter(states, stride, ids, batch->data, c->input.kind, batch->count,
                                &worker->ahead);
}

static rill_status combine_small(const rill_collector *c, void *left, void *right) {
    (void)c;
    return rill_compact_merge(left, right);
}

static rill_status finish_small(const rill_collector *c, void *state, void *result) {
    (void)c;
    *(double *)result = rill_compact_round(state, 1);
    return RILL_OK;
}

static void destroy_small(const rill_collector *c, void *state) {
    (void)c;
    rill_spill_free(((rill_compact *)state)->spill);
}

static void save_small(const rill_collector *c, void *state, rill_encoder *out) {
    (void)c;
    rill_put_compact(out, state, 1);
}

static void load_small(const rill_collector *c, void *state, rill_decoder *in) {
    (void)c;
    rill_get_add_compact(in, state);
}

static const rill_collector_ops small_ops = {.name = "summing",
                                             .accumulate = rill_accumulate_by_scatter,
                                             .scatter = scatter_small,
                                             .combine = combine_small,
                                             .save = save_small,
                                             .load = load_small,
                                             .finish = finish_small,
                                             .destroy = destroy_small};

static rill_status bind_rounded(rill_collector *c) {
    if (c->many) c->ops = &small_ops;
    c->takes_masks = c->takes_rows = !c->many;
    return rill_bind_numeric(c, c->many ? RILL_TYPE(rill_compact) : RILL_TYPE(rill_exact),
                             RILL_TYPE(double));
}

static rill_status accumulate_rounded(const rill_collector *c, void *state, const rill_batch *batch,
                                      rill_worker *worker) {
    rill_add_kept(state, batch, c->input, worker);
    return RILL_OK;
}

static rill_status combine_rounded(const rill_collector *c, void *left, void *right) {
    (void)c;
    rill_wide_merge(&((rill_exact *)left)->total, &((rill_exact *)right)->total);
    return RILL_OK;
}

static rill_status finish_rounded(const rill_collector *c, void *state, void *result) {
    (void)c;
    *(double *)result = rill_wide_round(&((rill_exact *)state)->total);
    return RILL_OK;
}

static void save_rounded(const rill_collector *c, void *state, rill_encoder *out) {
    (void)c;
    rill_put_wide(out, &((rill_exact *)state)->total);
}

static void load_rounded(const rill_collector *c, void *state, rill_decoder *in) {
    (void)c;
    rill_get_add_wide(in, &((rill_exact *)state)->total);
}

rill_collector *rill_summing(void) {
    static const rill_collector_ops ops = {.name = "summing",
                                           .bind = bind_rounded,
                                           .accumulate = accumulate_rounded,
                                           .combine = combine_rounded,
                                           .save = save_rounded,
                                           .load = load_rounded,
                                           .finish = finish_rounded};
    return rill_collector_plain(&ops);
}

/* The state of an integer sum has 128 bits, which 2^63 elements cannot overflow. */
static rill_status bind_integer(rill_collector *c, rill_type result) {
    if (!rill_is_integer(c->input.kind))
        return rill_fail(RILL_ERR_TYPE, "%s takes integers but the stream holds %s", c->name,
                         rill_describe(c->input).text);
    c->takes_masks = true;
    return rill_bind_numeric(c, RILL_TYPE(rill_int128), result);
}

static rill_status bind_i64(rill_collector *c) {
    return bind_integer(c, RILL_TYPE(int64_t));
}

static rill_status bind_u64(rill_collector *c) {
    return bind_integer(c, RILL_TYPE(uint64_t));
}

static rill_status bind_i128(rill_collector *c) {
    return bind_integer(c, RILL_TYPE(rill_i128));
}

static rill_status accumulate_integer(const rill_collector *c, void *state, const rill_batch *batch,
                                      rill_worker *worker) {
    rill_unmasked room;
    const void *const terms = rill_dropped_as_zeros(batch, c->input.size, &worker->form, &room);
    *(rill_int128 *)state +=
        rill_kernels()->sum_integers(terms, c->input.kind, batch->count, NULL, &worker->ahead);
    return RILL_OK;
}

static rill_status scatter_integer(const rill_collector *c, void *states, size_t stride,
                                   const uint32_t *ids, const rill_batch *batch,
                                   rill_worker *worker) {
    const rill_kind kind = c->input.kind;
    (void)worker;
    for (size_t i = 0; i < batch->count; i++)
        *(rill_int128 *)((char *)states + ids[i] * stride) += rill_integer_at(batch->data, kind, i);
    return RILL_OK;
}

static rill_status combine_integer(const rill_collector *c, void *left, void *right) {
    (void)c;
    *(rill_int128 *)left += *(rill_int128 *)right;
    return RILL_OK;
}

static void save_integer(const rill_collector *c, void *state, rill_encoder *out) {
    (void)c;
    rill_put_i128(out, *(rill_int128 *)state);
}

static void load_integer(const rill_collector *c, void *state, rill_decoder *in) {
    (void)c;
    rill_get_add_i128(in, state);
}

static rill_status finish_64(const rill_collector *c, void *state, void *result) {
    const rill_int128 total = *(rill_int128 *)state;
    if (c->result.kind == RILL_I64 ? total != (int64_t)total : total != (uint64_t)total) {
        char text[RILL_I128_TEXT_SIZE];
        return rill_fail(RILL_ERR_OVERFLOW, "the total, %s, does not fit in %s",
                         rill_i128_text(rill_i128_from(total), text),
                         rill_kind_name(c->result.kind));
    }
    *(uint64_t *)result = (uint64_t)total;
    return RILL_OK;
}

static rill_status finish_128(const rill_collector *c, void *state, void *result) {
    (void)c;
    *(rill_i128 *)result = rill_i128_from(*(rill_int128 *)state);
    return RILL_OK;
}

#define INTEGER_OPS                                                                           \
    .accumulate = accumulate_integer, .scatter = scatter_integer, .combine = combine_integer, \
    .save = save_integer, .load = load_integer

rill_collector *rill_summing_i64(void) {
    static const rill_collector_ops ops = {
        .name = "summing_i64", .bind = bind_i64, .finish = finish_64, INTEGER_OPS};
    return rill_collector_plain(&ops);
}

rill_collector *rill_summing_u64(void) {
    static const rill_collector_ops ops = {
        .name = "summing_u64", .bind = bind_u64, .finish = finish_64, INTEGER_OPS};
    return rill_collector_plain(&ops);
}

rill_collector *rill_summing_i128(void) {
    static const rill_collector_ops ops = {
        .name = "summing_i128", .bind = bind_i128, .finish = finish_128, INTEGER_OPS};
    return rill_collector_plain(&ops);
}

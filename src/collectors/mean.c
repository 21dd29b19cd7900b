#include "collectors/numeric.h"
#include "collectors/one_by_one.h"
#include "collectors/unmask.h"
#include "kernels/compact_scatter.h"

typedef struct average {
    uint64_t count;
    rill_exact sum;
} average;

/* The state when there is one for each group. */
typedef struct small_average {
    rill_compact sum;
    uint64_t count;
} small_average;

static rill_status scatter_small(const rill_collector *c, void *states, size_t stride,
                                 const uint32_t *ids, const rill_batch *batch,
                                 rill_worker *worker) {
    const size_t n = batch->count;
    for (size_t i = 0; i < n; i++) ((small_average *)((char *)states + ids[i] * stride))->count++;
    return rill_compact_scatter(states, stride, ids, batch->data, c->input.kind, n, &worker->ahead);
}

static rill_status combine_small(const rill_collector *c, void *left, void *right) {
    (void)c;
    small_average *const a = left;
    const small_average *const b = right;
    a->count += b->count;
    return rill_compact_merge(&a->sum, &b->sum);
}

static rill_status finish_small(const rill_collector *c, void *state, void *result) {
    (void)c;
    const small_average *const a = state;
    if (a->count == 0) return rill_fail_empty();
    *(double *)result = rill_compact_mean(&a->sum, a->count);
    return RILL_OK;
}

static void destroy_small(const rill_collector *c, void *state) {
    (void)c;
    rill_spill_free(((small_average *)state)->sum.spill);
}

static void save_small(const rill_collector *c, void *state, rill_encoder *out) {
    (void)c;
    const small_average *const a = state;
    rill_put_u64(out, a->count);
    rill_put_compact(out, &a->sum, 1);
}

static void load_small(const rill_collector *c, void *state, rill_decoder *in) {
    (void)c;
    small_average *const a = state;
    rill_get_add_count(in, &a->count);
    rill_get_add_compact(in, &a->sum);
}

static const rill_collector_ops small_ops = {.name = "averaging",
                                             .accumulate = rill_accumulate_by_scatter,
                                             .scatter = scatter_small,
                                             .combine = combine_small,
                                             .save = save_small,
                                             .load = load_small,
                                             .finish = finish_small,
                                             .destroy = destroy_small};

static rill_status bind(rill_collector *c) {
    if (c->many) c->ops = &small_ops;
    c->takes_masks = c->takes_rows = !c->many;
    return rill_bind_numeric(c, c->many ? RILL_TYPE(small_average) : RILL_TYPE(average),
                             RILL_TYPE(double));
}

static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    average *const a = state;
    a->count += rill_kept(worker, batch);
    rill_add_kept(&a->sum, batch, c->input, worker);
    return RILL_OK;
}

static rill_status combine(const rill_collector *c, void *left, void *right) {
    (void)c;
    average *const a = left;
    const average *const b = right;
    a->count += b->count;
    rill_wide_merge(&a->sum.total, &b->sum.total);
    return RILL_OK;
}

static rill_status finish(const rill_collector *c, void *state, void *result) {
    (void)c;
    const average *const a = state;
    if (a->count == 0) return rill_fail_empty();
    *(double *)result = rill_wide_quotient(&a->sum.total, a->count);
    return RILL_OK;
}

static void save(const rill_collector *c, void *state, rill_encoder *out) {
    (void)c;
    const average *const a = state;
    rill_put_u64(out, a->count);
    rill_put_wide(out, &a->sum.total);
}

static void load(const rill_collector *c, void *state, rill_decoder *in) {
    (void)c;
    average *const a = state;
    rill_get_add_count(in, &a->count);
    rill_get_add_wide(in, &a->sum.total);
}

rill_collector *rill_averaging(void) {
    static const rill_collector_ops ops = {.name = "averaging",
                                           .bind = bind,
                                           .accumulate = accumulate,
                                           .combine = combine,
                                           .save = save,
                                           .load = load,
                                           .finish = finish};
    return rill_collector_plain(&ops);
}

#include "collectors/numeric.h"

typedef struct average {
    uint64_t count;
    rill_exact sum;
} average;

static rill_status bind(rill_collector *c) {
    return rill_bind_numeric(c, RILL_TYPE(average), RILL_TYPE(double));
}

static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    average *const a = state;
    a->count += batch->count;
    rill_exact_add(&a->sum, batch->data, c->input.kind, batch->count, &worker->ahead);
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

rill_collector *rill_averaging(void) {
    static const rill_collector_ops ops = {.name = "averaging",
                                           .bind = bind,
                                           .accumulate = accumulate,
                                           .combine = combine,
                                           .finish = finish};
    return rill_collector_plain(&ops);
}

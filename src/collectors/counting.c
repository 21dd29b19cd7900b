#include "pipeline/collector.h"
#include "saved/codec.h"

static rill_status bind(rill_collector *c) {
    c->state = c->result = RILL_TYPE(uint64_t);
    c->merging = RILL_MERGE_ANY_ORDER;
    c->counts_only = c->takes_masks = true;
    return RILL_OK;
}

static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    (void)c;
    *(uint64_t *)state += rill_kept(worker, batch);
    return RILL_OK;
}

static rill_status scatter(const rill_collector *c, void *states, size_t stride,
                           const uint32_t *ids, const rill_batch *batch, rill_worker *worker) {
    const size_t n = batch->count;
    (void)c;
    (void)worker;
    for (size_t i = 0; i < n; i++) ++*(uint64_t *)((char *)states + ids[i] * stride);
    return RILL_OK;
}

static void save(const rill_collector *c, void *state, rill_encoder *out) {
    (void)c;
    rill_put_u64(out, *(uint64_t *)state);
}

static void load(const rill_collector *c, void *state, rill_decoder *in) {
    (void)c;
    rill_get_add_count(in, state);
}

rill_collector *rill_counting(void) {
    static const rill_collector_ops ops = {.name = "counting",
                                           .bind = bind,
                                           .accumulate = accumulate,
                                           .scatter = scatter,
                                           .combine = rill_counts_combine,
                                           .save = save,
                                           .load = load,
                                           .finish = rill_state_is_result};
    return rill_collector_plain(&ops);
}

/* Sets and maps are groupings, with a downstream that keeps nothing or one element. */
#include "base/arith.h"
#include "collectors/one_by_one.h"
#include "saved/codec.h"

#include <rill/collectors.h>
#include <rill/group.h>

#include <string.h>

static rill_status bind_nothing(rill_collector *c) {
    c->state = c->result = (rill_type){RILL_RECORD, 1, 0};
    c->counts_only = true;
    c->merging = RILL_MERGE_ANY_ORDER;
    return RILL_OK;
}

static rill_status scatter_nothing(const rill_collector *c, void *states, size_t stride,
                                   const uint32_t *ids, const rill_batch *batch,
                                   rill_worker *worker) {
    (void)c, (void)states, (void)stride, (void)ids, (void)batch, (void)worker;
    return RILL_OK;
}

static rill_status combine_nothing(const rill_collector *c, void *left, void *right) {
    (void)c, (void)left, (void)right;
    return RILL_OK;
}

static void save_nothing(const rill_collector *c, void *state, rill_encoder *out) {
    (void)c, (void)state, (void)out;
}

static void load_nothing(const rill_collector *c, void *state, rill_decoder *in) {
    (void)c, (void)state, (void)in;
}

rill_collector *rill_to_set(void) {
    static const rill_collector_ops ops = {.name = "to_set",
                                           .bind = bind_nothing,
                                           .accumulate = rill_accumulate_by_scatter,
                                           .scatter = scatter_nothing,
                                           .combine = combine_nothing,
                                           .save = save_nothing,
                                           .load = load_nothing,
                                           .finish = rill_state_is_result};
    return rill_collector_named(rill_grouping_by(NULL, NULL, rill_collector_plain(&ops)), ops.name);
}

/* A state is an element and then a byte that counts to 2. A repeat fails only at the finish, so
 * that the key reported does not depend on the threads. */
static rill_status bind_only(rill_collector *c) {
    c->state = c->result = c->input;
    c->state.size += c->input.align;
    c->merging = RILL_MERGE_ANY_ORDER;
    return RILL_OK;
}

static uint8_t *seen(const rill_collector *c, void *state) {
    return (uint8_t *)state + c->input.size;
}

static void offer(const rill_collector *c, void *state, const void *element, uint8_t times) {
    if (!*seen(c, state)) memcpy(state, element, c->input.size);
    *seen(c, state) = (uint8_t)rill_least((uint64_t)*seen(c, state) + times, 2);
}

static rill_status scatter_only(const rill_collector *c, void *states, size_t stride,
                                const uint32_t *ids, const rill_batch *batch, rill_worker *worker) {
    (void)worker;
    for (size_t i = 0; i < batch->count; i++)
        offer(c, (char *)states + ids[i] * stride, (const char *)batch->data + i * c->input.size,
              1);
    return RILL_OK;
}

static rill_status combine_only(const rill_collector *c, void *left, void *right) {
    offer(c, left, right, *seen(c, right));
    return RILL_OK;
}

static rill_status finish_only(const rill_collector *c, void *state, void *result) {
    if (*seen(c, state) > 1)
        return rill_fail(RILL_ERR_DUPLICATE_KEY, "elements share a key, and nothing merges them");
    return rill_state_is_result(c, state, result);
}

static void save(const rill_collector *c, void *state, rill_encoder *out) {
    rill_put_u64(out, *seen(c, state));
    rill_put_elements(out, state, 1, c->input);
}

static void load(const rill_collector *c, void *state, rill_decoder *in) {
    const uint64_t times = rill_least(rill_get_u64(in), 2);
    if (*seen(c, state))
        (void)rill_get_bytes(in, c->input.size);
    else
        rill_get_elements(in, state, 1, c->input);
    *seen(c, state) = (uint8_t)rill_least(*seen(c, state) + times, 2);
}

rill_collector *rill_to_map(const rill_key *key, const rill_mapper *value,
                            const rill_reducer *merge, const void *ctx) {
    static const rill_collector_ops ops = {.name = "to_map",
                                           .bind = bind_only,
                                           .accumulate = rill_accumulate_by_scatter,
                                           .scatter = scatter_only,
                                           .combine = combine_only,
                                           .save = save,
                                           .load = load,
                                           .finish = finish_only};
    rill_collector *down = merge ? rill_reducing(merge, ctx, NULL) : rill_collector_plain(&ops);
    if (value) down = rill_mapping(value, ctx, down);
    return rill_collector_named(rill_grouping_by(key, ctx, down), ops.name);
}

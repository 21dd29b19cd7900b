/* Dense counting. The state is the result: a count for each key. */
#include "collectors/numeric.h"
#include "kernels/key.h"

#include <rill/histogram.h>

#include <inttypes.h>

typedef struct key_counts {
    rill_collector base;
    size_t keys;
} key_counts;

static rill_status bind(rill_collector *c) {
    const size_t keys = ((const key_counts *)c)->keys;
    if (keys == 0) return rill_fail(RILL_ERR_ARGUMENT, "%s: there are no keys", c->name);
    if (keys > RILL_MAX_BINS)
        return rill_fail(RILL_ERR_LIMIT, "%s: %zu keys are more than the limit of %zu", c->name,
                         keys, RILL_MAX_BINS);
    if (!rill_is_integer(c->input.kind))
        return rill_fail(RILL_ERR_TYPE, "%s takes integers but the stream holds %s", c->name,
                         rill_describe(c->input).text);
    const rill_type counts = {RILL_RECORD, _Alignof(uint64_t), keys * sizeof(uint64_t)};
    return rill_bind_numeric(c, counts, counts);
}

/* Returns how many it counted before one that is outside. Inlined by force, for each kind. */
static inline __attribute__((always_inline)) size_t tally(uint64_t *counts, size_t keys,
                                                          rill_batch batch, rill_kind kind) {
    _Pragma("GCC unroll 4") for (size_t i = 0; i < batch.count; i++) {
        const uint64_t key = rill_widened_at(batch.data, kind, i);
        if (key >= keys) return i; /* as a negative one is */
        counts[key]++;
    }
    return batch.count;
}

static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    (void)worker;
    const size_t keys = ((const key_counts *)c)->keys;
    size_t done;
    switch (c->input.kind) {
    case RILL_I8: done = tally(state, keys, *batch, RILL_I8); break;
    case RILL_I16: done = tally(state, keys, *batch, RILL_I16); break;
    case RILL_I32: done = tally(state, keys, *batch, RILL_I32); break;
    case RILL_U8: done = tally(state, keys, *batch, RILL_U8); break;
    case RILL_U16: done = tally(state, keys, *batch, RILL_U16); break;
    case RILL_U32: done = tally(state, keys, *batch, RILL_U32); break;
    default: done = tally(state, keys, *batch, RILL_U64); break;
    }
    if (done == batch->count) return RILL_OK;
    const uint64_t key = rill_widened_at(batch->data, c->input.kind, done);
    const bool negative = rill_is_signed(c->input.kind) && key > INT64_MAX;
    return rill_fail(RILL_ERR_ARGUMENT, "the key %s%" PRIu64 " is outside 0 to %zu",
                     negative ? "-" : "", negative ? -key : key, keys - 1);
}

static rill_status combine(const rill_collector *c, void *left, void *right) {
    const size_t keys = ((const key_counts *)c)->keys;
    for (size_t i = 0; i < keys; i++) ((uint64_t *)left)[i] += ((const uint64_t *)right)[i];
    return RILL_OK;
}

static void save(const rill_collector *c, void *state, rill_encoder *out) {
    const size_t keys = ((const key_counts *)c)->keys;
    rill_put_u64(out, keys);
    rill_put_elements(out, state, keys, RILL_TYPE(uint64_t));
}

static void load(const rill_collector *c, void *state, rill_decoder *in) {
    const size_t keys = ((const key_counts *)c)->keys;
    (void)rill_decoder_require(in, rill_get_u64(in) == keys,
                               "was made with another number of keys");
    for (size_t i = 0; i < keys && !in->status; i++) rill_get_add_count(in, (uint64_t *)state + i);
}

rill_collector *rill_counting_keys(size_t n) {
    static const rill_collector_ops ops = {.name = "counting_keys",
                                           .bind = bind,
                                           .accumulate = accumulate,
                                           .combine = combine,
                                           .save = save,
                                           .load = load,
                                           .finish = rill_state_is_result};
    key_counts *const c = rill_collector_new(sizeof *c, &ops);
    if (!c) return rill_collector_no_memory();
    c->keys = n;
    return &c->base;
}

/* Dense counting. For a few keys, or one of `many`, the state is the result: a count for each key.
 */
#include "collectors/numeric.h"
#include "collectors/tallies.h"
#include "kernels/key.h"

#include <rill/histogram.h>

#include <inttypes.h>

/* More keys than this may be shared by a team. */
enum { FEW = 1 << 16 };

static size_t keys_of(const rill_collector *c) {
    return ((const rill_tallying *)c)->slots;
}

/* Returns how many it counted before one that is outside. Inlined by force, for each kind. */
static inline __attribute__((always_inline)) size_t
tally(uint64_t *counts, uint32_t *ids, size_t keys, rill_batch batch, rill_kind kind) {
    _Pragma("GCC unroll 4") for (size_t i = 0; i < batch.count; i++) {
        const uint64_t key = rill_widened_at(batch.data, kind, i);
        if (key >= keys) return i; /* as a negative one is */
        if (ids)
            ids[i] = (uint32_t)key;
        else
            counts[key]++;
    }
    return batch.count;
}

static rill_status refuse(const rill_collector *c, const rill_batch *batch, size_t i) {
    const uint64_t key = rill_widened_at(batch->data, c->input.kind, i);
    const bool negative = rill_is_signed(c->input.kind) && key > INT64_MAX;
    return rill_fail(RILL_ERR_ARGUMENT, "the key %s%" PRIu64 " is outside 0 to %zu",
                     negative ? "-" : "", negative ? -key : key, keys_of(c) - 1);
}

/* Counts the keys, or copies them to `ids` unless that is null. */
static inline __attribute__((always_inline)) rill_status
take(const rill_collector *c, uint64_t *counts, uint32_t *ids, const rill_batch *batch) {
    const size_t keys = keys_of(c);
    size_t done;
    switch (c->input.kind) {
    case RILL_I8: done = tally(counts, ids, keys, *batch, RILL_I8); break;
    case RILL_I16: done = tally(counts, ids, keys, *batch, RILL_I16); break;
    case RILL_I32: done = tally(counts, ids, keys, *batch, RILL_I32); break;
    case RILL_U8: done = tally(counts, ids, keys, *batch, RILL_U8); break;
    case RILL_U16: done = tally(counts, ids, keys, *batch, RILL_U16); break;
    case RILL_U32: done = tally(counts, ids, keys, *batch, RILL_U32); break;
    default: done = tally(counts, ids, keys, *batch, RILL_U64); break;
    }
    return done == batch->count ? RILL_OK : refuse(c, batch, done);
}

static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    (void)worker;
    return take(c, state, NULL, batch);
}

static rill_status combine(const rill_collector *c, void *left, void *right) {
    const size_t keys = keys_of(c);
    for (size_t i = 0; i < keys; i++) ((uint64_t *)left)[i] += ((const uint64_t *)right)[i];
    return RILL_OK;
}

static void save(const rill_collector *c, void *state, rill_encoder *out) {
    const size_t keys = keys_of(c);
    rill_put_u64(out, keys);
    rill_put_elements(out, state, keys, RILL_TYPE(uint64_t));
}

static void check_keys(const rill_collector *c, rill_decoder *in) {
    (void)rill_decoder_require(in, rill_get_u64(in) == keys_of(c),
                               "was made with another number of keys");
}

static void load(const rill_collector *c, void *state, rill_decoder *in) {
    check_keys(c, in);
    for (size_t i = 0; i < keys_of(c) && !in->status; i++)
        rill_get_add_count(in, (uint64_t *)state + i);
}

static rill_status accumulate_large(const rill_collector *c, void *state, const rill_batch *batch,
                                    rill_worker *worker) {
    uint32_t ids[RILL_BATCH_MAX];
    rill_slot_tallies *const t = state;
    rill_status status = rill_tallying_begin(c, t, worker);
    if (status) return status;
    if (t->counts) return accumulate(c, t->counts, batch, worker);
    status = take(c, NULL, ids, batch);
    return status ? status : rill_tallying_post(c, t, ids, NULL, batch->count, worker);
}

static rill_status finish_large(const rill_collector *c, void *state, void *result) {
    return rill_tallying_finish(c, state, result, NULL);
}

static void save_large(const rill_collector *c, void *state, rill_encoder *out) {
    rill_put_u64(out, keys_of(c));
    rill_tallying_save(c, state, out);
}

static void load_large(const rill_collector *c, void *state, rill_decoder *in) {
    check_keys(c, in);
    rill_tallying_load(c, state, in);
}

static const rill_collector_ops large_ops = {.name = "counting_keys",
                                             .accumulate = accumulate_large,
                                             .combine = rill_tallying_combine,
                                             .save = save_large,
                                             .load = load_large,
                                             .finish = finish_large,
                                             .destroy = rill_tallying_destroy,
                                             .dispose = rill_tallying_dispose};

static rill_status bind(rill_collector *c) {
    const size_t keys = keys_of(c);
    if (keys == 0) return rill_fail(RILL_ERR_ARGUMENT, "%s: there are no keys", c->name);
    if (keys > RILL_MAX_BINS)
        return rill_fail(RILL_ERR_LIMIT, "%s: %zu keys are more than the limit of %zu", c->name,
                         keys, RILL_MAX_BINS);
    if (!rill_is_integer(c->input.kind))
        return rill_fail(RILL_ERR_TYPE, "%s takes integers but the stream holds %s", c->name,
                         rill_describe(c->input).text);
    const rill_type counts = {RILL_RECORD, _Alignof(uint64_t), keys * sizeof(uint64_t)};
    const rill_status status = rill_bind_numeric(c, counts, counts);
    if (status || c->many || keys <= FEW) return status;
    c->ops = &large_ops;
    rill_tallying_bind((rill_tallying *)c);
    return RILL_OK;
}

rill_collector *rill_counting_keys(size_t n) {
    static const rill_collector_ops ops = {.name = "counting_keys",
                                           .bind = bind,
                                           .accumulate = accumulate,
                                           .combine = combine,
                                           .save = save,
                                           .load = load,
                                           .finish = rill_state_is_result};
    rill_tallying *const c = rill_collector_new(sizeof *c, &ops);
    if (!c) return rill_collector_no_memory();
    c->slots = n;
    return &c->base;
}

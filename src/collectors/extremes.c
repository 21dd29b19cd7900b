#include "collectors/extremes.h"

#include "collectors/numeric.h"
#include "collectors/unmask.h"
#include "kernels/key.h"

#include <math.h>

static bool beats(rill_extreme a, rill_extreme b, bool as_least) {
    if (a.key == b.key) return a.position < b.position;
    return (a.key < b.key) == as_least;
}

/* The index from i on of the next element with the key, or of the next NaN if it is one's. */
static size_t next_match(const rill_batch *batch, rill_kind kind, size_t i, int64_t key) {
    if (!rill_key_is_nan(key, kind))
        return rill_kernels()->find_key(batch->data, kind, i, batch->count, key);
    while (i < batch->count && !rill_key_is_nan(rill_key_at(batch->data, kind, i), kind)) i++;
    return i;
}

static uint64_t lowest_position(const rill_batch *batch, rill_kind kind, int64_t key) {
    size_t i = next_match(batch, kind, 0, key);
    if (!batch->offsets) return batch->position + i;
    uint64_t lowest = UINT64_MAX;
    for (; i < batch->count; i = next_match(batch, kind, i + 1, key))
        lowest = rill_least(lowest, batch->offsets[i]);
    return batch->position + lowest;
}

void rill_extremes_add(rill_extremes *e, const rill_batch *batch, rill_kind kind, bool locate,
                       rill_ahead *ahead) {
    rill_bounds keys = rill_kernels()->key_bounds(batch->data, kind, batch->count, ahead);
    if (rill_key_is_nan(keys.least, kind) || rill_key_is_nan(keys.greatest, kind))
        keys = (rill_bounds){INT64_MIN, INT64_MAX};
    /* An extreme that loses even at the batch's first position is not searched for. */
    rill_extremes found = {true, {keys.least, batch->position}, {keys.greatest, batch->position}};
    if (locate && (!e->any || beats(found.least, e->least, true)))
        found.least.position = lowest_position(batch, kind, keys.least);
    if (locate && (!e->any || beats(found.greatest, e->greatest, false)))
        found.greatest.position = lowest_position(batch, kind, keys.greatest);
    rill_extremes_merge(e, &found);
}

void rill_extremes_add_one_end(rill_extremes *e, const rill_batch *batch, bool greatest,
                               bool locate, rill_ahead *ahead) {
    rill_extreme *const best = greatest ? &e->greatest : &e->least;
    rill_extreme found = {rill_kernels()->extreme_key(batch->data, batch->count, greatest, ahead),
                          locate ? batch->position : 0};
    if (e->any && !beats(found, *best, !greatest)) return;
    if (locate) found.position = lowest_position(batch, RILL_F64, found.key);
    if (!e->any || beats(found, *best, !greatest)) *best = found;
    e->any = true;
}

void rill_extremes_merge(rill_extremes *e, const rill_extremes *other) {
    if (!other->any) return;
    if (!e->any || beats(other->least, e->least, true)) e->least = other->least;
    if (!e->any || beats(other->greatest, e->greatest, false)) e->greatest = other->greatest;
    e->any = true;
}

void rill_extremes_scatter(void *first, size_t stride, const uint32_t *ids, const rill_batch *batch,
                           rill_kind kind) {
    for (size_t i = 0; i < batch->count; i++) {
        rill_extremes *const e = (rill_extremes *)((char *)first + ids[i] * stride);
        const int64_t key = rill_key_at(batch->data, kind, i);
        const bool nan = rill_key_is_nan(key, kind);
        if (e->any && !nan && key > e->least.key && key < e->greatest.key) continue;
        const uint64_t position = rill_batch_position(batch, i);
        rill_extremes_merge(e, &(rill_extremes){true,
                                                {nan ? INT64_MIN : key, position},
                                                {nan ? INT64_MAX : key, position}});
    }
}

void rill_extremes_save(const rill_extremes *e, rill_encoder *out) {
    const uint64_t words[] = {e->any, (uint64_t)e->least.key, e->least.position,
                              (uint64_t)e->greatest.key, e->greatest.position};
    rill_put_elements(out, words, e->any ? RILL_LENGTH(words) : 1, RILL_TYPE(uint64_t));
}

void rill_extremes_load(rill_extremes *e, rill_decoder *in) {
    uint64_t w[4];
    if (!rill_get_u64(in)) return;
    rill_get_elements(in, w, RILL_LENGTH(w), RILL_TYPE(uint64_t));
    rill_extremes_merge(e, &(rill_extremes){true, {(int64_t)w[0], w[1]}, {(int64_t)w[2], w[3]}});
}

void rill_extreme_store(rill_extreme extreme, rill_kind kind, void *out) {
    if (!rill_key_is_nan(extreme.key, kind))
        rill_key_store(extreme.key, kind, out);
    else if (kind == RILL_F32)
        *(float *)out = NAN;
    else
        *(double *)out = NAN;
}

static rill_status bind(rill_collector *c) {
    c->takes_masks = true;
    return rill_bind_numeric(c, RILL_TYPE(rill_extremes), c->input);
}

static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    rill_unmasked room;
    const rill_batch numbers = {
        .data = rill_dropped_as_copies(batch, c->input.size, &worker->form, &room),
        .count = batch->count};
    rill_extremes_add(state, &numbers, c->input.kind, false, &worker->ahead);
    return RILL_OK;
}

static rill_status scatter(const rill_collector *c, void *states, size_t stride,
                           const uint32_t *ids, const rill_batch *batch, rill_worker *worker) {
    const rill_batch unplaced = {.data = batch->data, .count = batch->count};
    (void)worker;
    rill_extremes_scatter(states, stride, ids, &unplaced, c->input.kind);
    return RILL_OK;
}

static rill_status combine(const rill_collector *c, void *left, void *right) {
    (void)c;
    rill_extremes_merge(left, right);
    return RILL_OK;
}

static void save(const rill_collector *c, void *state, rill_encoder *out) {
    (void)c;
    rill_extremes_save(state, out);
}

static void load(const rill_collector *c, void *state, rill_decoder *in) {
    (void)c;
    rill_extremes_load(state, in);
}

#define SHARED_OPS                                                                                \
    .bind = bind, .accumulate = accumulate, .scatter = scatter, .combine = combine, .save = save, \
    .load = load

static rill_status finish_least(const rill_collector *c, void *state, void *result) {
    const rill_extremes *const e = state;
    if (!e->any) return rill_fail_empty();
    rill_extreme_store(e->least, c->input.kind, result);
    return RILL_OK;
}

rill_collector *rill_minimizing(void) {
    static const rill_collector_ops ops = {
        .name = "minimizing", .finish = finish_least, SHARED_OPS};
    return rill_collector_plain(&ops);
}

static rill_status finish_greatest(const rill_collector *c, void *state, void *result) {
    const rill_extremes *const e = state;
    if (!e->any) return rill_fail_empty();
    rill_extreme_store(e->greatest, c->input.kind, result);
    return RILL_OK;
}

rill_collector *rill_maximizing(void) {
    static const rill_collector_ops ops = {
        .name = "maximizing", .finish = finish_greatest, SHARED_OPS};
    return rill_collector_plain(&ops);
}

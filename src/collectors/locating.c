/* argmin and argmax. A state is a rill_extremes and then, if there is a key, the best element. */
#include "collectors/locating.h"

#include "collectors/extremes.h"
#include "collectors/keyed.h"
#include "kernels/key.h"

typedef struct locating {
    rill_keyed keyed;
    bool redirected;
    rill_located_outputs outputs;
} locating;

/* Also the offset of the value in a RILL_LOCATED. */
static uint32_t located_align(const rill_collector *c) {
    return (uint32_t)rill_most(c->input.align, sizeof(uint64_t));
}

static rill_status bind(rill_collector *c) {
    locating *const l = (locating *)c;
    const uint32_t align = located_align(c);
    c->state = RILL_TYPE(rill_extremes);
    if (l->keyed.key.batch) c->state.size += rill_round_up(c->input.size, c->state.align);
    c->result = (rill_type){RILL_RECORD, align, align + rill_round_up(c->input.size, align)};
    const rill_status status = rill_keyed_bind(&l->keyed);
    if (status || !l->redirected) return status;
    c->result.size = 0;
    if (!l->outputs.position)
        return rill_fail(RILL_ERR_ARGUMENT, "%s: the place for the position is null", c->name);
    if (l->outputs.value && l->outputs.size != c->input.size)
        return rill_fail(RILL_ERR_TYPE, "%s gives %zu bytes (%s) but the result has room for %zu",
                         c->name, c->input.size, rill_kind_name(c->input.kind), l->outputs.size);
    return RILL_OK;
}

static rill_extreme best_of(const rill_keyed *k, const rill_extremes *e) {
    return k->greatest ? e->greatest : e->least;
}

/* Whether a state that was `before` now has another element to keep. */
static bool displaced(const rill_keyed *k, const rill_extremes *before, const rill_extremes *now) {
    const rill_extreme a = best_of(k, before);
    const rill_extreme b = best_of(k, now);
    return k->key.batch && (!before->any || a.key != b.key || a.position != b.position);
}

/* The key counts too, as elements that were made from one may share its position. */
static size_t index_of(const rill_batch *numbers, rill_kind kind, rill_extreme best) {
    if (!numbers->offsets) return best.position - numbers->position;
    size_t i = 0;
    for (; i + 1 < numbers->count; i++) {
        if (rill_batch_position(numbers, i) != best.position) continue;
        const int64_t key = rill_key_at(numbers->data, kind, i);
        if (key == best.key || rill_key_is_nan(key, kind)) break;
    }
    return i;
}

static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    const rill_keyed *const k = (const rill_keyed *)c;
    rill_extremes *const e = state;
    const rill_extremes before = *e;
    rill_key_room room;
    rill_batch numbers;
    const rill_status status = rill_keyed_numbers(k, batch, &room, &numbers);
    if (status) return status;
    rill_extremes_add(e, &numbers, k->kind, true, &worker->ahead);
    if (displaced(k, &before, e)) {
        const size_t i = index_of(&numbers, k->kind, best_of(k, e));
        memcpy(e + 1, (const char *)batch->data + i * c->input.size, c->input.size);
    }
    return RILL_OK;
}

static rill_status combine(const rill_collector *c, void *left, void *right) {
    rill_extremes *const e = left;
    const rill_extremes *const other = right;
    const rill_extremes before = *e;
    rill_extremes_merge(e, other);
    if (displaced((const rill_keyed *)c, &before, e)) memcpy(e + 1, other + 1, c->input.size);
    return RILL_OK;
}

static rill_status finish(const rill_collector *c, void *state, void *result) {
    const locating *const l = (const locating *)c;
    const rill_extremes *const e = state;
    if (!e->any) return rill_fail_empty();
    const rill_extreme best = best_of(&l->keyed, e);
    rill_located_outputs to = l->outputs;
    if (!l->redirected) {
        to.position = memset(result, 0, c->result.size);
        to.value = (char *)result + located_align(c);
    }
    *to.position = best.position;
    if (to.value && l->keyed.key.batch)
        memcpy(to.value, e + 1, c->input.size);
    else if (to.value)
        rill_extreme_store(best, c->input.kind, to.value);
    return RILL_OK;
}

static void save(const rill_collector *c, void *state, rill_encoder *out) {
    const rill_keyed *const k = (const rill_keyed *)c;
    const rill_extremes *const e = state;
    rill_put_u64(out, rill_keyed_mark(k));
    rill_extremes_save(e, out);
    rill_put_elements(out, e + 1, k->key.batch && e->any, c->input);
}

static void load(const rill_collector *c, void *state, rill_decoder *in) {
    const rill_keyed *const k = (const rill_keyed *)c;
    rill_extremes *const e = state;
    const rill_extremes before = *e;
    rill_extremes saved = {0};
    if (!rill_decoder_require(in, rill_get_u64(in) == rill_keyed_mark(k),
                              "was made by another collector"))
        return;
    rill_extremes_load(&saved, in);
    rill_extremes_merge(e, &saved);
    if (!k->key.batch || !saved.any) return;
    if (displaced(k, &before, e))
        rill_get_elements(in, e + 1, 1, c->input);
    else
        (void)rill_get_bytes(in, c->input.size);
}

static const rill_collector_ops ops = {.name = "locating",
                                       .bind = bind,
                                       .accumulate = accumulate,
                                       .combine = combine,
                                       .save = save,
                                       .load = load,
                                       .finish = finish};

rill_collector *rill_locating_min(const rill_key *key, const void *ctx) {
    return rill_collector_named(rill_keyed_new(sizeof(locating), &ops, key, ctx, false),
                                "locating_min");
}

rill_collector *rill_locating_max(const rill_key *key, const void *ctx) {
    return rill_collector_named(rill_keyed_new(sizeof(locating), &ops, key, ctx, true),
                                "locating_max");
}

rill_collector *rill_locating_into(const rill_key *key, const void *ctx, bool greatest,
                                   rill_located_outputs outputs) {
    rill_collector *const c = rill_keyed_new(sizeof(locating), &ops, key, ctx, greatest);
    if (c->ops != &ops) return c;
    ((locating *)c)->redirected = true;
    ((locating *)c)->outputs = outputs;
    return c;
}

#include "collectors/group/table.h"

#include <string.h>

/* More bytes of states than this are unlikely to be in cache. */
enum { CACHED_BYTES = 1 << 19 };

/* A size past any memory stays so, and three can be added. */
static size_t padded(size_t count, size_t size, size_t align) {
    return rill_round_up(rill_least(rill_mul_saturating(count, size), SIZE_MAX / 4), align);
}

/* One block holds the three arrays, so that a large table is on huge pages and is reused. */
static rill_status make_room(const rill_group_form *form, rill_group_table *t) {
    if (t->count < t->capacity) return RILL_OK;
    const size_t capacity = rill_most(2 * t->capacity, 4);
    const rill_type key = form->key.type;
    const size_t align = rill_most(rill_most(key.align, form->slots.align), _Alignof(rill_rank));
    const size_t state_bytes = padded(capacity, form->slots.stride, align);
    const size_t rank_bytes = padded(capacity, sizeof *t->ranks, align);
    const size_t bytes = state_bytes + rank_bytes + padded(capacity, key.size, 1);
    rill_pages block;
    const rill_status status = rill_pages_take(&block, bytes, align, RILL_NO_DOMAIN);
    if (status) return status;
    char *const states = block.data;
    char *const ranks = states + state_bytes;
    char *const keys = ranks + rank_bytes;
    if (t->count) {
        memcpy(states, t->states, t->count * form->slots.stride);
        memcpy(ranks, t->ranks, t->count * sizeof *t->ranks);
        memcpy(keys, t->keys, t->count * key.size);
    }
    rill_pages_give(&t->block);
    t->block = block;
    t->states = states;
    t->ranks = (void *)ranks;
    t->keys = keys;
    t->capacity = capacity;
    return RILL_OK;
}

static char *key_at(const rill_group_form *form, const rill_group_table *t, size_t id) {
    return t->keys + id * form->key.type.size;
}

/* Looks up some of the keys, and sets *n to how many. Those that are new have the next ids, in
 * turn, and the caller must append them. Texts go one at a time, as the index holds only their
 * hashes: one whose hash is another's moves on to the next number. */
static __attribute__((noinline)) rill_status look_up(const rill_group_form *form,
                                                     rill_group_table *t, const void *keys,
                                                     size_t *n, uint32_t *ids) {
    uint64_t hashes[RILL_BATCH_MAX];
    uint8_t fresh[RILL_BATCH_MAX];
    if (!t->index.numbered)
        t->index = rill_hash_index_of(form->key.text ? RILL_TYPE(uint64_t) : form->key.type, true);
    if (form->key.text) *n = 1;
    rill_keys_hash(form->key, keys, *n, hashes);
    for (;; hashes[0]++) {
        const rill_hashed_keys hashed = {.hashes = hashes, .count = *n, .keys = keys};
        const rill_status status = rill_hash_index_add(&t->index, &hashed, fresh, ids);
        if (status || !form->key.text || fresh[0]) return status;
        if (rill_keys_equal(form->key, keys, key_at(form, t, ids[0]))) return RILL_OK;
    }
}

static rill_rank rank_of(const rill_keyed_batch *in, size_t i) {
    return (rill_rank){in->first.origin, in->first.tick + (in->picks ? in->picks[i] : i)};
}

static rill_status append(const rill_group_form *form, rill_group_table *t, const void *key,
                          rill_rank rank) {
    rill_status status = make_room(form, t);
    if (!status) status = rill_slot_supply(&form->slots, t->states, t->count);
    if (status) return status;
    status = rill_key_keep(form->key, key_at(form, t, t->count), key);
    if (status) {
        rill_slot_destroy(&form->slots, t->states, t->count);
        return status;
    }
    t->ranks[t->count++] = rank;
    t->latest = rill_most(t->latest, rank.origin);
    return RILL_OK;
}

static rill_status number(const rill_group_form *form, rill_group_table *t,
                          const rill_keyed_batch *in, uint32_t *ids) {
    const size_t count = in->batch->count;
    const size_t size = form->key.type.size;
    const char *const keys = in->keys;
    if (rill_direct_find(&t->direct, form->key.type, keys, count, ids)) return RILL_OK;
    rill_status status = RILL_OK;
    for (size_t at = 0, n; at < count && !status; at += n) {
        n = count - at;
        status = look_up(form, t, keys + at * size, &n, ids + at);
        for (size_t i = at; !status && i < at + n && t->count < t->index.count; i++)
            if (ids[i] == t->count) status = append(form, t, keys + i * size, rank_of(in, i));
    }
    return status ? status : rill_direct_learn(&t->direct, form->key.type, t->keys, t->count);
}

rill_status rill_group_table_find_or_append(const rill_group_form *form, rill_group_table *t,
                                            const void *key, uint32_t *id) {
    const rill_status status = look_up(form, t, key, &(size_t){1}, id);
    return status || *id < t->count ? status : append(form, t, key, (rill_rank){0, t->count});
}

/* A worker may take a run that comes before those it has had. */
static void rank_earlier(rill_group_table *t, const rill_keyed_batch *in, const uint32_t *ids) {
    const size_t n = in->batch->count;
    for (size_t i = 0; i < n; i++)
        if (in->first.origin < t->ranks[ids[i]].origin) t->ranks[ids[i]] = rank_of(in, i);
}

rill_status rill_group_table_add(const rill_group_form *form, rill_group_table *t,
                                 const rill_keyed_batch *in, rill_worker *worker) {
    uint32_t ids[RILL_BATCH_MAX];
    const size_t stride = form->slots.stride;
    const rill_status status = number(form, t, in, ids);
    if (status) return status;
    if (in->first.origin < t->latest) rank_earlier(t, in, ids);
    if (t->count * stride > CACHED_BYTES)
        for (size_t i = 0; i < in->batch->count; i++)
            __builtin_prefetch(t->states + ids[i] * stride, 1, 2);
    return rill_slots_add(&form->slots, t->states, ids, in->batch, worker);
}

/* Makes a group of `right` the new group `id`, or adds it to the old one. On success its state
 * has been moved or destroyed. */
static rill_status take_group(const rill_group_form *form, rill_group_table *t, uint32_t id,
                              const rill_group_table *right, size_t from) {
    const rill_slots *const slots = &form->slots;
    const rill_rank rank = right->ranks[from];
    if (id < t->count) {
        if (rill_rank_before(rank, t->ranks[id])) t->ranks[id] = rank;
        const rill_status status =
            slots->down->ops->combine(slots->down, rill_slot_state(slots, t->states, id),
                                      rill_slot_state(slots, right->states, from));
        if (!status) rill_slot_destroy(slots, right->states, from);
        return status;
    }
    rill_status status = make_room(form, t);
    if (!status) status = rill_key_keep(form->key, key_at(form, t, id), key_at(form, right, from));
    if (status) return status;
    memcpy(t->states + id * slots->stride, right->states + from * slots->stride, slots->stride);
    t->ranks[t->count++] = rank;
    return RILL_OK;
}

rill_status rill_group_table_merge(const rill_group_form *form, rill_group_table *t,
                                   rill_group_table *right) {
    uint32_t ids[RILL_BATCH_MAX];
    t->latest = rill_most(t->latest, right->latest);
    while (right->taken < right->count) {
        size_t n = rill_least(right->count - right->taken, RILL_BATCH_MAX);
        rill_status status = look_up(form, t, key_at(form, right, right->taken), &n, ids);
        if (status) return status;
        for (size_t i = 0; i < n; i++) {
            if (ids[i] >= t->count) continue;
            __builtin_prefetch(t->states + ids[i] * form->slots.stride, 1, 2);
            __builtin_prefetch(t->ranks + ids[i], 1, 2);
        }
        for (size_t i = 0; i < n; i++, right->taken++)
            if ((status = take_group(form, t, ids[i], right, right->taken))) return status;
    }
    return RILL_OK;
}

void rill_group_table_free(const rill_group_form *form, rill_group_table *t) {
    for (size_t id = t->taken; id < t->count; id++) rill_slot_destroy(&form->slots, t->states, id);
    rill_keys_free(form->key, t->keys, t->count);
    rill_pages_give(&t->block);
    free(t->direct.ids);
    rill_hash_index_free(&t->index);
    *t = (rill_group_table){0};
}

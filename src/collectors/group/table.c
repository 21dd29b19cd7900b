#include "collectors/group/table.h"

#include <string.h>

/* More bytes of states than this are unlikely to be in cache. */
enum { CACHED_BYTES = 1 << 19 };

enum { FIRST_PAGES = 8 << 10, MAPPED_BYTES = 256 << 10 };

/* The index's share of a group's memory, on average. */
enum { INDEX_BYTES = 28 };

/* A size past any memory stays so, and three can be added. */
static size_t padded(size_t count, size_t size, size_t align) {
    return rill_round_up(rill_least(rill_mul_saturating(count, size), SIZE_MAX / 4), align);
}

/* A partition that is past its first few pages goes straight to a mapping of the pool's. Only the
 * part that it uses is touched, and the heap would hand so many back to the system after each run.
 */
static size_t next_capacity(const rill_group_form *form, const rill_group_table *t) {
    const size_t each = form->slots.stride + form->key.type.size + sizeof *t->arrivals;
    const bool leaps = form->scattered && t->block.bytes > FIRST_PAGES;
    return rill_most(2 * t->capacity, leaps ? MAPPED_BYTES / each : 4);
}

/* One block holds the three arrays, so that a large table is on huge pages and is reused. */
rill_status rill_group_table_make_room(const rill_group_form *form, rill_group_table *t) {
    if (t->count < t->capacity) return RILL_OK;
    const size_t capacity = next_capacity(form, t);
    const rill_type key = form->key.type;
    const size_t align = rill_most(rill_most(key.align, form->slots.align), _Alignof(rill_arrival));
    const size_t state_bytes = padded(capacity, form->slots.stride, align);
    const size_t arrival_bytes = padded(capacity, sizeof *t->arrivals, align);
    const size_t bytes = state_bytes + arrival_bytes + padded(capacity, key.size, 1);
    rill_pages block;
    const rill_status status = rill_pages_take_near(&block, bytes, align, t->index.domain);
    if (status) return status;
    char *const states = block.data;
    char *const arrivals = states + state_bytes;
    char *const keys = arrivals + arrival_bytes;
    if (t->count) {
        memcpy(states, t->states, t->count * form->slots.stride);
        memcpy(arrivals, t->arrivals, t->count * sizeof *t->arrivals);
        memcpy(keys, t->keys, t->count * key.size);
    }
    rill_pages_give(&t->block);
    t->block = block;
    t->states = states;
    t->arrivals = (void *)arrivals;
    t->keys = keys;
    t->capacity = capacity;
    return RILL_OK;
}

/* The index holds only the hashes of texts. One whose hash is another's moves on to the next
 * number. Each pass fetches what the next will read. */
static __attribute__((noinline)) rill_status look_up_texts(rill_group_table *t,
                                                           const char *const *texts, size_t n,
                                                           const uint64_t *hashes, uint32_t *ids) {
    const char *const *const old = (const void *)t->keys;
    uint16_t firsts[RILL_BATCH_MAX]; /* of the new texts, by id */
    for (size_t i = 0; i < n; i++) {
        if (rill_hash_index_find(&t->index, hashes[i], NULL, ids + i))
            __builtin_prefetch(old + ids[i]);
        else
            ids[i] = UINT32_MAX;
    }
    for (size_t i = 0; i < n; i++)
        if (ids[i] < t->count) __builtin_prefetch(old[ids[i]]);
    for (size_t i = 0; i < n; i++) {
        if (ids[i] < t->count && !strcmp(texts[i], old[ids[i]])) continue;
        for (uint64_t hash = hashes[i];; hash++) {
            uint8_t fresh;
            const rill_status status = rill_hash_index_add(
                &t->index, &(rill_hashed_keys){.hashes = &hash, .count = 1}, &fresh, ids + i);
            if (status) return status;
            const size_t id = ids[i];
            if (fresh) firsts[id - t->count] = (uint16_t)i;
            if (fresh || !strcmp(texts[i], id < t->count ? old[id] : texts[firsts[id - t->count]]))
                break;
        }
    }
    return RILL_OK;
}

__attribute__((noinline)) rill_status rill_group_table_look_up(const rill_group_form *form,
                                                               rill_group_table *t,
                                                               const void *keys, size_t n,
                                                               int32_t domain, uint32_t *ids) {
    uint64_t hashes[RILL_BATCH_MAX];
    uint8_t fresh[RILL_BATCH_MAX];
    if (!t->index.numbered)
        t->index = rill_hash_index_of(form->key.text ? RILL_TYPE(uint64_t) : form->key.type, true);
    t->index.domain = domain;
    rill_keys_hash(form->key, keys, n, hashes);
    if (form->key.text) return look_up_texts(t, keys, n, hashes, ids);
    const rill_hashed_keys hashed = {.hashes = hashes, .count = n, .keys = keys};
    return rill_hash_index_add(&t->index, &hashed, fresh, ids);
}

static rill_arrival arrival_of(const rill_arriving_keys *in, const rill_arriving_stretch *stretch,
                               size_t i) {
    return (rill_arrival){stretch->first.origin,
                          stretch->first.tick + (in->ticks ? in->ticks[i] : i)};
}

static rill_status append(const rill_group_form *form, rill_group_table *t, const void *key,
                          rill_arrival arrival) {
    rill_status status = rill_group_table_make_room(form, t);
    if (!status) status = rill_slot_supply(&form->slots, t->states, t->count);
    if (status) return status;
    status = rill_key_keep(form->key, rill_group_key_at(form, t, t->count), key);
    if (status) {
        rill_slot_destroy(&form->slots, t->states, t->count);
        return status;
    }
    t->arrivals[t->count++] = arrival;
    t->latest = rill_most(t->latest, arrival.origin);
    return RILL_OK;
}

static rill_status number(const rill_group_form *form, rill_group_table *t,
                          const rill_arriving_keys *in, int32_t domain, uint32_t *ids) {
    const size_t size = form->key.type.size;
    const char *const keys = in->keys;
    const rill_arriving_stretch *stretch = in->stretches;
    rill_status status = rill_group_table_look_up(form, t, keys, in->count, domain, ids);
    for (size_t i = 0; i < in->count && !status && t->count < t->index.count; i++) {
        if (ids[i] != t->count) continue;
        while (stretch->end <= i) stretch++;
        status = append(form, t, keys + i * size, arrival_of(in, stretch, i));
    }
    return status;
}

/* Keys may come from a run before those that the table has had. */
static void keep_earliest(rill_group_table *t, const rill_arriving_keys *in, const uint32_t *ids) {
    rill_arrival *const arrivals = t->arrivals;
    size_t i = 0;
    for (const rill_arriving_stretch *stretch = in->stretches; i < in->count; i = stretch++->end) {
        const uint64_t origin = stretch->first.origin;
        if (in->ticks ? origin > t->latest : origin >= t->latest) continue;
        for (const size_t end = stretch->end; i < end; i++) {
            if (origin > arrivals[ids[i]].origin) continue;
            const rill_arrival arrival = arrival_of(in, stretch, i);
            if (rill_arrival_before(arrival, arrivals[ids[i]])) arrivals[ids[i]] = arrival;
        }
    }
}

rill_status rill_group_table_number(const rill_group_form *form, rill_group_table *t,
                                    const rill_arriving_keys *in, int32_t domain, uint32_t *ids) {
    const rill_type type = form->key.type;
    rill_status status = RILL_OK;
    if (!rill_direct_find(&t->direct, type, in->keys, in->count, ids)) {
        status = number(form, t, in, domain, ids);
        if (!status && !form->scattered)
            status = rill_direct_learn(&t->direct, type, t->keys, t->count);
    }
    if (!status) keep_earliest(t, in, ids);
    return status;
}

rill_status rill_group_table_find_or_append(const rill_group_form *form, rill_group_table *t,
                                            const void *key, uint32_t *id) {
    const rill_status status = rill_group_table_look_up(form, t, key, 1, RILL_NO_DOMAIN, id);
    return status || *id < t->count ? status : append(form, t, key, (rill_arrival){0, t->count});
}

/* Processors drop prefetches that come this fast, but run ahead of loads. */
static void read_through(const volatile void *data, size_t bytes) {
    for (size_t at = 0; at < bytes; at += RILL_CACHE_LINE) (void)((const volatile char *)data)[at];
}

bool rill_group_table_warm(const rill_group_form *form, const rill_group_table *t, size_t keys) {
    const size_t state_bytes = t->count * form->slots.stride;
    if (state_bytes > CACHED_BYTES || keys < state_bytes / RILL_CACHE_LINE) return false;
    read_through(t->index.table.data, t->index.table.bytes);
    read_through(t->arrivals, t->arrivals ? t->count * sizeof *t->arrivals : 0);
    read_through(t->states, state_bytes);
    return true;
}

void rill_group_table_prefetch(const rill_group_form *form, const rill_group_table *t,
                               const uint32_t *ids, size_t n) {
    const size_t stride = form->slots.stride;
    if (!form->scattered && t->count * stride <= CACHED_BYTES) return;
    for (size_t i = 0; i < n; i++) __builtin_prefetch(t->states + ids[i] * stride, 1, 2);
    __asm__ volatile(""); /* or gcc finds that this has no effect, and drops the calls */
}

rill_status rill_group_table_add(const rill_group_form *form, rill_group_table *t,
                                 const rill_arriving_keys *in, const rill_batch *batch,
                                 rill_worker *worker) {
    uint32_t ids[RILL_BATCH_MAX];
    const rill_status status = rill_group_table_number(form, t, in, worker->arena.domain, ids);
    if (status) return status;
    rill_group_table_prefetch(form, t, ids, in->count);
    return rill_slots_add(&form->slots, t->states, ids, batch, worker);
}

size_t rill_group_table_bytes(const rill_group_form *form, const rill_group_table *t) {
    const size_t listing =
        t->arrivals ? form->key.type.size + sizeof *t->arrivals + INDEX_BYTES : 0;
    return t->count * (rill_slot_bytes(&form->slots) + listing);
}

void rill_group_table_free(const rill_group_form *form, rill_group_table *t) {
    const bool owners = form->slots.boxed || form->slots.down->ops->destroy;
    for (size_t id = 0; owners && id < t->count; id++)
        if (!t->raided || t->arrivals[id].tick != RILL_GONE)
            rill_slot_destroy(&form->slots, t->states, id);
    rill_keys_free(form->key, t->keys, t->count);
    rill_pages_give(&t->block);
    free(t->direct.ids);
    rill_hash_index_free(&t->index);
    *t = (rill_group_table){0};
}

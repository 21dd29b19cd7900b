/* The table holds hashes, in buckets of one cache line. A bucket fills from its start, and
 * overflows into the next. Nearly every key is in its home bucket, which is searched without a
 * branch, so lookups overlap instead of waiting on mispredictions. */
#include "containers/hash_index.h"

#include "base/arith.h"
#include "base/error.h"
#include "kernels/kernels.h"

#include <rill/numa.h>

#include <string.h>

enum {
    BUCKET = RILL_BUCKET,
    PROBE = 256,   /* keys looked up before the new ones among them are added */
    LOAD = 5,      /* keys a bucket, at most, on average */
    LOOKAHEAD = 24 /* keys between a prefetch and its use */
};

#define NO_ID RILL_HASH_MAX_IDS

rill_hash_index rill_hash_index_of(rill_type type, bool ids) {
    return (rill_hash_index){
        .type = type, .numbered = ids || !rill_hash_is_exact(type), .domain = RILL_NO_DOMAIN};
}

void rill_hash_index_free(rill_hash_index *index) {
    if (index->slots) rill_pages_give(&index->table);
    *index = (rill_hash_index){0};
}

static inline size_t slot_count(const rill_hash_index *index) {
    return (size_t)BUCKET << (64 - index->shift);
}

static inline size_t home(const rill_hash_index *index, uint64_t hash) {
    return (hash >> index->shift) * BUCKET;
}

static inline size_t filled_slots(const uint64_t *bucket) {
    size_t filled = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < BUCKET; i++) filled += bucket[i] != 0;
    return filled;
}

static inline bool holds(const uint64_t *bucket, uint64_t hash) {
    bool found = false;
#pragma GCC unroll 8
    for (size_t i = 0; i < BUCKET; i++) found |= bucket[i] == hash;
    return found;
}

static inline void occupy(rill_hash_index *index, uint64_t hash, uint32_t id) {
    size_t at = home(index, hash);
    size_t place;
    while ((place = filled_slots(index->slots + at)) == BUCKET)
        at = (at + BUCKET) & (slot_count(index) - 1);
    index->slots[at + place] = hash;
    if (index->numbered) index->ids[at + place] = id;
}

/* Moves the hashes of one bucket to the two that take its place, without a branch on any. Returns a
 * bit for each slot that it left, as its hash had overflowed from another bucket. */
static inline uint32_t split_bucket(rill_hash_index next, const rill_hash_index *old,
                                    size_t bucket) {
    uint64_t *const slots = next.slots + 2 * bucket * BUCKET;
    uint32_t strays = 0;
    size_t low = 0, high = BUCKET;
    memset(slots, 0, 2 * BUCKET * sizeof *slots);
#pragma GCC unroll 8
    for (uint32_t i = 0; i < BUCKET; i++) {
        const uint64_t hash = old->slots[bucket * BUCKET + i];
        const uint64_t half = (hash >> next.shift) - 2 * bucket;
        const size_t place = half ? high : low;
        slots[place] = half < 2 ? hash : 0;
        if (next.numbered) next.ids[2 * bucket * BUCKET + place] = old->ids[bucket * BUCKET + i];
        low += half == 0;
        high += half == 1;
        strays |= (uint32_t)((half >= 2) & (hash != 0)) << i;
    }
    return strays;
}

/* Strays wait at the start of the old table until every bucket has been split. */
static void move_all(rill_hash_index *next, rill_hash_index *old) {
    size_t strays = 0;
    for (size_t bucket = 0; bucket < slot_count(old) / BUCKET; bucket++)
        for (uint32_t left = split_bucket(*next, old, bucket); left; left &= left - 1, strays++) {
            const size_t from = bucket * BUCKET + (size_t)__builtin_ctz(left);
            old->slots[strays] = old->slots[from];
            if (old->numbered) old->ids[strays] = old->ids[from];
        }
    for (size_t i = 0; i < strays; i++)
        occupy(next, old->slots[i], old->numbered ? old->ids[i] : 0);
}

/* Buckets go by a hash's high bits, so this reads and writes both tables in order. */
static rill_status grow(rill_hash_index *index) {
    rill_hash_index next = *index;
    next.shift = index->room ? index->shift - 1 : 62;
    const size_t slots = slot_count(&next);
    const size_t slot_bytes = sizeof *next.slots + (next.numbered ? sizeof *next.ids : 0);
    const size_t key_size = rill_hash_is_exact(next.type) ? 0 : next.type.size;
    next.room = slots / BUCKET * LOAD;
    const size_t bytes =
        rill_add_saturating(slots * slot_bytes, rill_mul_saturating(next.room, key_size));
    const rill_status status = rill_pages_take_near(&next.table, bytes, 0, next.domain);
    if (status) return status;
    next.slots = next.table.data;
    next.ids = next.numbered ? (uint32_t *)(next.slots + slots) : NULL;
    next.keys = (char *)next.table.data + slots * slot_bytes;
    if (index->room) {
        memcpy(next.keys, index->keys, index->count * key_size);
        move_all(&next, index);
        rill_pages_give(&index->table);
    } else {
        memset(next.slots, 0, slots * sizeof *next.slots);
    }
    *index = next;
    return RILL_OK;
}

/* Here and below, `key` is null if hashes are exact. */
static bool find(const rill_hash_index *index, uint64_t hash, const char *key, uint32_t *id) {
    *id = index->zero_id;
    if (!hash) return index->has_zero;
    const size_t size = index->type.size;
    const size_t last = slot_count(index) - 1;
    for (size_t at = home(index, hash); index->slots[at]; at = (at + 1) & last) {
        if (index->slots[at] != hash) continue;
        if (index->numbered) *id = index->ids[at];
        if (!key || !memcmp(index->keys + *id * size, key, size)) return true;
    }
    return false;
}

bool rill_hash_index_find(const rill_hash_index *index, uint64_t hash, const void *key,
                          uint32_t *id) {
    return index->room && find(index, hash, rill_hash_is_exact(index->type) ? NULL : key, id);
}

static rill_status insert(rill_hash_index *index, uint64_t hash, const char *key, uint32_t *id) {
    if (index->numbered && index->count == RILL_HASH_MAX_IDS)
        return rill_fail(RILL_ERR_LIMIT, "there are more than %u different keys",
                         RILL_HASH_MAX_IDS);
    const rill_status status = index->count == index->room ? grow(index) : RILL_OK;
    if (status) return status;
    if (key) memcpy(index->keys + index->count * index->type.size, key, index->type.size);
    *id = (uint32_t)index->count++;
    if (hash) {
        occupy(index, hash, *id);
    } else {
        index->has_zero = true;
        index->zero_id = *id;
    }
    return RILL_OK;
}

/* Unless it is inlined early, gcc finds that it has no effect and drops the calls. */
static inline __attribute__((always_inline)) void prefetch(const rill_hash_index *index,
                                                           uint64_t hash) {
    __builtin_prefetch(index->slots + home(index, hash));
    if (index->numbered) __builtin_prefetch(index->ids + home(index, hash));
}

static rill_status add_one(rill_hash_index *index, uint64_t hash, const char *key, uint8_t *fresh,
                           uint32_t *id_or_null) {
    uint32_t id;
    *fresh = !find(index, hash, key, &id);
    const rill_status status = *fresh ? insert(index, hash, key, &id) : RILL_OK;
    if (id_or_null) *id_or_null = id;
    return status;
}

/* The usual way that a new key arrives: its home has room, and so does the table. */
static inline bool add_at_home(rill_hash_index *index, uint64_t hash, uint32_t *id_or_null) {
    const size_t at = home(index, hash);
    const size_t place = filled_slots(index->slots + at);
    if (place == BUCKET || holds(index->slots + at, hash) ||
        index->count >= rill_least(index->room, RILL_HASH_MAX_IDS))
        return false;
    const uint32_t id = (uint32_t)index->count++;
    index->slots[at + place] = hash;
    if (index->numbered) index->ids[at + place] = id;
    if (id_or_null) *id_or_null = id;
    return true;
}

static rill_status add_by_hash(rill_hash_index *index, const uint64_t *hashes, size_t n,
                               uint8_t *fresh, uint32_t *ids) {
    const rill_kernel_table *const kernels = rill_kernels();
    rill_status status = RILL_OK;
    for (size_t at = 0; at < n && !status; at += PROBE) {
        uint16_t absent[PROBE];
        const rill_buckets table = {index->slots, index->ids, index->shift};
        const size_t missed = kernels->probe(&table, hashes + at, rill_least(n - at, PROBE), n - at,
                                             ids ? ids + at : NULL, absent);
        for (size_t k = 0; k < missed && !status; k++) {
            const size_t i = at + absent[k];
            uint32_t *const id = ids ? ids + i : NULL;
            fresh[i] = 1;
            if (!add_at_home(index, hashes[i], id))
                status = add_one(index, hashes[i], NULL, fresh + i, id);
        }
    }
    return status;
}

static inline const char *key_at(const rill_hashed_keys *batch, size_t size, size_t i) {
    return (const char *)batch->keys + (batch->picks ? batch->picks[i] : i) * size;
}

/* A key whose hash is at home nearly always has the id that is there. Both keys are fetched for a
 * whole stretch before any two are compared. */
static rill_status add_by_key(rill_hash_index *index, const rill_hashed_keys *batch, size_t at,
                              uint8_t *fresh, uint32_t *ids) {
    const size_t n = rill_least(batch->count - at, PROBE), size = index->type.size;
    const rill_buckets table = {index->slots, index->ids, index->shift};
    uint16_t absent[PROBE];
    uint32_t likely[PROBE];
    const size_t missed =
        rill_kernels()->probe(&table, batch->hashes + at, n, batch->count - at, likely, absent);
    for (size_t k = 0; k < missed; k++) likely[absent[k]] = NO_ID;
    for (size_t i = 0; i < n; i++) {
        __builtin_prefetch(key_at(batch, size, at + i));
        __builtin_prefetch(index->keys + (likely[i] == NO_ID ? 0 : likely[i]) * size);
    }
    rill_status status = RILL_OK;
    for (size_t i = 0; i < n && !status; i++) {
        const char *const key = key_at(batch, size, at + i);
        if (likely[i] == NO_ID || memcmp(index->keys + likely[i] * size, key, size) != 0)
            status = add_one(index, batch->hashes[at + i], key, fresh + at + i, likely + i);
    }
    if (ids) memcpy(ids + at, likely, n * sizeof *ids);
    return status;
}

rill_status rill_hash_index_add(rill_hash_index *index, const rill_hashed_keys *batch,
                                uint8_t *fresh, uint32_t *ids) {
    const size_t n = batch->count;
    const uint64_t *const hashes = batch->hashes;
    if (!n) return RILL_OK;
    rill_status status = index->room ? RILL_OK : grow(index);
    if (status) return status;
    memset(fresh, 0, n);
    for (size_t i = 0; i < rill_least(n, LOOKAHEAD); i++) prefetch(index, hashes[i]);
    if (rill_hash_is_exact(index->type)) return add_by_hash(index, hashes, n, fresh, ids);
    for (size_t at = 0; at < n && !status; at += PROBE)
        status = add_by_key(index, batch, at, fresh, ids);
    return status;
}

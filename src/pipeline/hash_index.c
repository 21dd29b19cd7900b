/* The table holds hashes, in buckets of one cache line. A bucket fills from its start, and
 * overflows into the next. Nearly every key is in its home bucket, which is searched without a
 * branch, so lookups overlap instead of waiting on mispredictions. */
#include "pipeline/hash_index.h"

#include "base/arith.h"
#include "base/error.h"
#include "base/memory.h"

#include <rill/numa.h>

#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
    BUCKET = 8,    /* slots */
    LOAD = 5,      /* keys a bucket, at most, on average */
    LOOKAHEAD = 24 /* keys between a prefetch and its use */
};

rill_hash_index rill_hash_index_of(rill_type type, bool ids) {
    return (rill_hash_index){.type = type, .numbered = ids || !rill_hash_is_exact(type)};
}

void rill_hash_index_free(rill_hash_index *index) {
    if (index->slots) rill_pages_give(&index->table);
    free(index->keys);
    *index = (rill_hash_index){0};
}

static inline size_t slot_count(const rill_hash_index *index) {
    return (size_t)BUCKET << (64 - index->shift);
}

static inline size_t home(const rill_hash_index *index, uint64_t hash) {
    return (hash >> index->shift) * BUCKET;
}

/* The first place in a bucket that holds `hash`, or BUCKET. */
static inline size_t place_in(const uint64_t *bucket, uint64_t hash) {
#ifdef __SSE2__
    /* SSE2 compares halves, so a match is a pair of bits. */
    const __m128i *const line = (const __m128i *)bucket;
    const __m128i wanted = _mm_set1_epi64x((int64_t)hash);
    const __m128i low =
        _mm_packs_epi32(_mm_cmpeq_epi32(line[0], wanted), _mm_cmpeq_epi32(line[1], wanted));
    const __m128i high =
        _mm_packs_epi32(_mm_cmpeq_epi32(line[2], wanted), _mm_cmpeq_epi32(line[3], wanted));
    const uint32_t halves = (uint32_t)_mm_movemask_epi8(_mm_packs_epi16(low, high));
    return (size_t)__builtin_ctz((halves & halves >> 1 & 0x5555) | 1U << 2 * BUCKET) / 2;
#else
    uint32_t matches = 1U << BUCKET;
    for (uint32_t i = 0; i < BUCKET; i++) matches |= (uint32_t)(bucket[i] == hash) << i;
    return (size_t)__builtin_ctz(matches);
#endif
}

static inline void occupy(rill_hash_index *index, uint64_t hash, uint32_t id) {
    size_t at = home(index, hash);
    size_t place;
    while ((place = place_in(index->slots + at, 0)) == BUCKET)
        at = (at + BUCKET) & (slot_count(index) - 1);
    index->slots[at + place] = hash;
    if (index->numbered) index->ids[at + place] = id;
}

/* Buckets go by a hash's high bits, so this reads and writes both tables in order. */
static rill_status grow(rill_hash_index *index) {
    rill_hash_index next = *index;
    next.shift = index->room ? index->shift - 1 : 62;
    const size_t slots = slot_count(&next);
    const size_t slot_bytes = sizeof *next.slots + (next.numbered ? sizeof *next.ids : 0);
    const rill_status status =
        rill_pages_take(&next.table, slots * slot_bytes, RILL_CACHE_LINE, RILL_NO_DOMAIN);
    if (status) return status;
    next.slots = memset(next.table.data, 0, slots * sizeof *next.slots);
    next.ids = next.numbered ? (uint32_t *)(next.slots + slots) : NULL;
    next.room = slots / BUCKET * LOAD;
    if (index->room) {
        for (size_t i = 0; i < slots / 2; i++)
            if (index->slots[i]) occupy(&next, index->slots[i], next.numbered ? index->ids[i] : 0);
        rill_pages_give(&index->table);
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

static rill_status insert(rill_hash_index *index, uint64_t hash, const char *key, uint32_t *id) {
    if (index->numbered && index->count == RILL_HASH_MAX_IDS)
        return rill_fail(RILL_ERR_LIMIT, "there are more than %u different keys",
                         RILL_HASH_MAX_IDS);
    const rill_status status = index->count == index->room ? grow(index) : RILL_OK;
    if (status) return status;
    if (key) {
        const size_t size = index->type.size;
        if (!rill_reserve(&index->keys, &index->key_capacity, index->count + 1, size))
            return RILL_ERR_NO_MEMORY;
        memcpy(index->keys + index->count * size, key, size);
    }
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

/* Passes over the keys from i on that are in their home buckets, and returns the first that is
 * not. Hashes are exact. */
static size_t pass_known(const rill_hash_index *index, const uint64_t *hashes, size_t i, size_t n,
                         uint32_t *restrict ids) {
    for (; i < n; i++) {
        if (i + LOOKAHEAD < n) prefetch(index, hashes[i + LOOKAHEAD]);
        const size_t at = home(index, hashes[i]);
        const size_t place = place_in(index->slots + at, hashes[i]);
        if (place == BUCKET || !hashes[i]) break;
        if (ids) ids[i] = index->ids[at + place];
    }
    return i;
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
    for (size_t i = 0; i < n && !status; i++) {
        const char *key = NULL;
        if (rill_hash_is_exact(index->type)) {
            i = pass_known(index, hashes, i, n, ids);
            if (i == n) break;
        } else {
            if (i + LOOKAHEAD < n) prefetch(index, hashes[i + LOOKAHEAD]);
            key =
                (const char *)batch->keys + (batch->picks ? batch->picks[i] : i) * index->type.size;
        }
        uint32_t id;
        fresh[i] = !find(index, hashes[i], key, &id);
        if (fresh[i]) status = insert(index, hashes[i], key, &id);
        if (ids) ids[i] = id;
    }
    return status;
}

#include "ops/distinct/recent.h"

#include "base/arith.h"
#include "kernels/scatter.h"

enum { MOST_PLACES = 4096, KEY_BYTES = 64 << 10 };

rill_status rill_recent_open(rill_recent *r, rill_type key, rill_arena *arena) {
    const size_t fitting = rill_most(rill_least(KEY_BYTES / key.size, MOST_PLACES), 2);
    r->places = (size_t)1 << rill_floor_log2(fitting);
    r->key_size = rill_hash_is_exact(key) ? 0 : key.size;
    r->hashes = rill_arena_alloc(arena, r->places, sizeof *r->hashes + r->key_size, 1);
    if (!r->hashes) return RILL_ERR_NO_MEMORY;
    r->keys = (char *)(r->hashes + r->places);
    rill_recent_forget(r);
    return RILL_OK;
}

/* An empty place holds a hash that belongs in another. */
void rill_recent_forget(rill_recent *r) {
    memset(r->hashes, 0, r->places * sizeof *r->hashes);
    r->hashes[0] = 1;
}

static void note_hashes(uint64_t *restrict held, size_t last, const uint64_t *hashes, size_t n,
                        uint8_t *restrict unseen) {
#pragma GCC unroll 4
    for (size_t i = 0; i < n; i++) {
        const uint64_t hash = hashes[i];
        unseen[i] = held[hash & last] != hash;
        held[hash & last] = hash;
    }
}

static void note_keys(rill_recent r, const rill_hashed_keys *batch, uint8_t *unseen) {
    const char *key = batch->keys;
    for (size_t i = 0; i < batch->count; i++, key += r.key_size) {
        const uint64_t hash = batch->hashes[i];
        const size_t place = hash & (r.places - 1);
        char *const held = r.keys + place * r.key_size;
        unseen[i] = r.hashes[place] != hash || memcmp(held, key, r.key_size) != 0;
        if (!unseen[i]) continue;
        r.hashes[place] = hash;
        rill_copy_element(held, key, r.key_size);
    }
}

void rill_recent_note(rill_recent *r, const rill_hashed_keys *batch, uint8_t *unseen) {
    if (r->key_size)
        note_keys(*r, batch, unseen);
    else
        note_hashes(r->hashes, r->places - 1, batch->hashes, batch->count, unseen);
}

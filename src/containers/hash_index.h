/* A hash index: gives keys dense ids, in order of first appearance, a batch at a time.
 *
 * Numbers are equal as in natural order: all NaNs are one key, and -0.0 is not 0.0. Records are
 * equal if their bytes are. Hashing is a step of its own, so that a caller can share keys out
 * between several indexes by their hashes. */
#ifndef RILL_CONTAINERS_HASH_INDEX_H
#define RILL_CONTAINERS_HASH_INDEX_H

#include "numa/pages.h"

#include <rill/types.h>

/* The most keys of an index that keeps ids. One more is RILL_ERR_LIMIT. */
#define RILL_HASH_MAX_IDS UINT32_MAX

/* An index leaves this many low bits of each hash to its caller. */
#define RILL_HASH_SPARE_BITS 8

/* Whether different keys of the type always have different hashes. If so an index never looks at
 * the keys themselves. */
static inline bool rill_hash_is_exact(rill_type type) {
    return type.size <= sizeof(uint64_t);
}

/* Hashes differ from process to process, so no result may depend on them. */
void rill_hash_keys(rill_type type, const void *keys, size_t n, uint64_t *hashes);

/* One thread uses it at a time. It may be moved by copying its bytes. */
typedef struct rill_hash_index {
    rill_type type;
    bool numbered;  /* it keeps ids */
    int32_t domain; /* where it grows. Its user may change this at any time */
    uint32_t shift; /* a hash's home bucket is hash >> shift */
    uint64_t count; /* of different keys so far */
    uint64_t room;  /* the count at which the table grows */
    uint64_t *slots;
    uint32_t *ids; /* of each slot, if numbered */
    bool has_zero; /* 0 marks an empty slot, so the key with that hash is kept aside */
    uint32_t zero_id;
    char *keys;       /* by id, unless hashes are exact */
    rill_pages table; /* holds the slots, the ids and the keys */
} rill_hash_index;

/* An empty index, which holds no memory yet and is in no domain. Without `ids` it is a set, which
 * is smaller. */
rill_hash_index rill_hash_index_of(rill_type type, bool ids);

typedef struct rill_hashed_keys {
    const uint64_t *hashes;
    size_t count;
    const void *keys;      /* may be null if hashes are exact */
    const uint16_t *picks; /* key i is keys[picks[i]], or keys[i] if this is null */
} rill_hashed_keys;

/* Adds the keys in turn. Sets fresh[i] to 1 if key i was new and otherwise to 0. `ids` is null, or
 * gets each key's id if the index was made for that. After a failure only freeing is allowed. */
rill_status rill_hash_index_add(rill_hash_index *index, const rill_hashed_keys *batch,
                                uint8_t *fresh, uint32_t *ids);

/* Whether the index has the key, and if so its id. Threads may ask at once. */
bool rill_hash_index_find(const rill_hash_index *index, uint64_t hash, const void *key,
                          uint32_t *id);

/* Harmless on a zeroed index. */
void rill_hash_index_free(rill_hash_index *index);

#endif

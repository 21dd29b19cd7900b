/* The keys that one worker saw last. It forgets freely, and so stays small, but it stops most
 * repeats of a few keys, or of a frequent one, from all going to one partition. */
#ifndef RILL_OPS_DISTINCT_RECENT_H
#define RILL_OPS_DISTINCT_RECENT_H

#include "containers/hash_index.h"
#include "numa/arena.h"

/* A key has one place, by its hash, and takes it from whichever was there. */
typedef struct rill_recent {
    size_t places;   /* a power of two */
    size_t key_size; /* 0 if hashes are exact */
    uint64_t *hashes;
    char *keys;
} rill_recent;

rill_status rill_recent_open(rill_recent *r, rill_type key, rill_arena *arena);

void rill_recent_forget(rill_recent *r);

/* Notes the keys in turn. Sets unseen[i] to 0 only if key i has been noted before. */
void rill_recent_note(rill_recent *r, const rill_hashed_keys *batch, uint8_t *unseen);

#endif

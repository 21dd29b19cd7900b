/* A table of groups: for each, its key, its downstream state and when it first appeared. */
#ifndef RILL_COLLECTORS_GROUP_TABLE_H
#define RILL_COLLECTORS_GROUP_TABLE_H

#include "collectors/group/arrival.h"
#include "collectors/group/direct.h"
#include "collectors/group/keys.h"
#include "collectors/group/split.h"
#include "containers/hash_index.h"

/* What all the tables of one collector have in common. */
typedef struct rill_group_form {
    rill_key_form key;
    rill_slots slots;
    bool scattered; /* a table has only some hashes' keys, so they never lie close together */
} rill_group_form;

/* Zeroed, it is empty. It may be moved by copying its bytes. */
typedef struct rill_group_table {
    size_t count;
    size_t capacity;
    bool raided; /* some of its groups may have gone to another table */
    char *keys;  /* these three are indexed by id */
    char *states;
    rill_arrival *arrivals;
    rill_pages block; /* which holds them */
    uint64_t latest;  /* no arrival has a later origin */
    rill_hash_index index;
    rill_direct direct;
} rill_group_table;

/* The tick of a group that has gone to another table. */
#define RILL_GONE UINT64_MAX

static inline char *rill_group_key_at(const rill_group_form *form, const rill_group_table *t,
                                      size_t id) {
    return t->keys + id * form->key.type.size;
}

/* Keys, and when they came. */
typedef struct rill_arriving_keys {
    const void *keys;
    size_t count;
    const rill_arriving_stretch *stretches;
    const uint16_t *ticks; /* key i came ticks[i] after its stretch's first, or i if this is null */
} rill_arriving_keys;

/* Sets each key's id, and makes the groups that are new, in `domain`. Without `ticks`, the keys of
 * one run must come in order. After any of these calls fails, only freeing is allowed. */
rill_status rill_group_table_number(const rill_group_form *form, rill_group_table *t,
                                    const rill_arriving_keys *in, int32_t domain, uint32_t *ids);

/* The same, and it adds the batch's elements to their groups. */
rill_status rill_group_table_add(const rill_group_form *form, rill_group_table *t,
                                 const rill_arriving_keys *in, const rill_batch *batch,
                                 rill_worker *worker);

/* Reads the table into the cache, if it fits and so many keys would repay that. Returns whether it
 * did. */
bool rill_group_table_warm(const rill_group_form *form, const rill_group_table *t, size_t keys);

/* Starts to fetch the states that are about to be added to, if they may be far away. */
void rill_group_table_prefetch(const rill_group_form *form, const rill_group_table *t,
                               const uint32_t *ids, size_t n);

/* About how much memory its groups take. */
size_t rill_group_table_bytes(const rill_group_form *form, const rill_group_table *t);

/* Looks up a batch of keys. Those that are new have the next ids, in turn, and the caller must
 * append them, making room for each. */
rill_status rill_group_table_look_up(const rill_group_form *form, rill_group_table *t,
                                     const void *keys, size_t n, int32_t domain, uint32_t *ids);
rill_status rill_group_table_make_room(const rill_group_form *form, rill_group_table *t);

/* The id of one key. A new group arrives after all that this has added before. */
rill_status rill_group_table_find_or_append(const rill_group_form *form, rill_group_table *t,
                                            const void *key, uint32_t *id);

/* Leaves it zeroed. */
void rill_group_table_free(const rill_group_form *form, rill_group_table *t);

#endif

/* A table of groups: for each, its key, its downstream state and when it first appeared. */
#ifndef RILL_COLLECTORS_GROUP_TABLE_H
#define RILL_COLLECTORS_GROUP_TABLE_H

#include "collectors/group/direct.h"
#include "collectors/group/keys.h"
#include "collectors/group/rank.h"
#include "collectors/group/split.h"
#include "pipeline/hash_index.h"

/* What all the tables of one collector have in common. */
typedef struct rill_group_form {
    rill_key_form key;
    rill_slots slots;
    bool scattered; /* a table has only some hashes' keys, so they never lie close together */
} rill_group_form;

/* None of a table's first `count` groups has a later origin than this. */
typedef struct rill_group_mark {
    size_t count;
    uint64_t latest;
} rill_group_mark;

/* Zeroed, it is empty. It may be moved by copying its bytes. */
typedef struct rill_group_table {
    size_t count;
    size_t capacity;
    bool raided; /* some of its groups may have gone to another table */
    char *keys;  /* these three are indexed by id */
    char *states;
    rill_group_rank *ranks;
    rill_pages block; /* which holds them */
    uint64_t latest;  /* no rank has a later origin */
    rill_hash_index index;
    rill_direct direct;
} rill_group_table;

/* Keys, and when they came. */
typedef struct rill_ranked_keys {
    const void *keys;
    size_t count;
    const rill_ranked_stretch *stretches;
    const uint16_t *ticks; /* key i came ticks[i] after its stretch's first, or i if this is null */
    rill_group_mark mark;  /* of the table, or zeroed. It spares a look at those groups' ranks */
} rill_ranked_keys;

/* Sets each key's id, and makes the groups that are new, in `domain`. Without `ticks`, the keys of
 * one run must come in order. After any of these calls fails, only freeing is allowed. */
rill_status rill_group_table_number(const rill_group_form *form, rill_group_table *t,
                                    const rill_ranked_keys *in, int32_t domain, uint32_t *ids);

/* The same, and it adds the batch's elements to their groups. */
rill_status rill_group_table_add(const rill_group_form *form, rill_group_table *t,
                                 const rill_ranked_keys *in, const rill_batch *batch,
                                 rill_worker *worker);

/* Reads the table into the cache, if it fits and so many keys would repay that. Returns whether it
 * did. */
bool rill_group_table_warm(const rill_group_form *form, const rill_group_table *t, size_t keys);

/* Starts to fetch the states that are about to be added to, if they may be far away. */
void rill_group_table_prefetch(const rill_group_form *form, const rill_group_table *t,
                               const uint32_t *ids, size_t n);

/* About how much memory its groups take. */
size_t rill_group_table_bytes(const rill_group_form *form, const rill_group_table *t);

/* Up to RILL_BATCH_MAX groups of a table that is marked as raided, and so is fit only to be freed
 * afterwards. Threads may take different groups at once. */
typedef struct rill_spoils {
    const rill_group_table *table;
    size_t first;
    const uint16_t *picks; /* group i has the id first + picks[i], or first + i if this is null */
    size_t count;
    const void *keys; /* theirs, side by side */
} rill_spoils;

/* Adds those groups to `t`, which grows in `domain`. */
rill_status rill_group_table_take(const rill_group_form *form, rill_group_table *t,
                                  const rill_spoils *spoils, int32_t domain);

/* Adds group i of the spoils to a state. */
rill_status rill_spoils_combine(const rill_slots *slots, const rill_spoils *spoils, size_t i,
                                void *state);

/* Adds all the groups of `right`, which is then fit only to be freed. */
rill_status rill_group_table_merge(const rill_group_form *form, rill_group_table *t,
                                   rill_group_table *right);

/* The id of one key. A new group ranks after all that this has added before. */
rill_status rill_group_table_find_or_append(const rill_group_form *form, rill_group_table *t,
                                            const void *key, uint32_t *id);

/* Leaves it zeroed. */
void rill_group_table_free(const rill_group_form *form, rill_group_table *t);

#endif

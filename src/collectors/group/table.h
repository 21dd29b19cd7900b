/* A table of groups: for each, its key, its downstream state and when it first appeared. */
#ifndef RILL_COLLECTORS_GROUP_TABLE_H
#define RILL_COLLECTORS_GROUP_TABLE_H

#include "collectors/group/direct.h"
#include "collectors/group/keys.h"
#include "collectors/group/rank.h"
#include "collectors/group/split.h"
#include "pipeline/codec.h"
#include "pipeline/hash_index.h"

/* What all the tables of one collector have in common. */
typedef struct rill_group_form {
    rill_key_form key;
    rill_slots slots;
} rill_group_form;

/* Zeroed, it is empty. It may be moved by copying its bytes. */
typedef struct rill_group_table {
    size_t count;
    size_t capacity;
    size_t taken; /* the states before this have gone to another table */
    char *keys;   /* these three are indexed by id */
    char *states;
    rill_rank *ranks;
    rill_pages block; /* which holds them */
    uint64_t latest;  /* no rank has a later origin */
    rill_hash_index index;
    rill_direct direct;
} rill_group_table;

typedef struct rill_keyed_batch {
    const rill_batch *batch;
    const void *keys;
    rill_rank first;       /* element i is picks[i] ticks after this, */
    const uint16_t *picks; /* or i ticks if this is null */
} rill_keyed_batch;

/* After either of these fails, only freeing is allowed. */
rill_status rill_group_table_add(const rill_group_form *form, rill_group_table *t,
                                 const rill_keyed_batch *in, rill_worker *worker);

/* Adds the groups of `right`, which is then fit only to be freed. */
rill_status rill_group_table_merge(const rill_group_form *form, rill_group_table *t,
                                   rill_group_table *right);

/* The id of one key. A new group ranks after all that this has added before. */
rill_status rill_group_table_find_or_append(const rill_group_form *form, rill_group_table *t,
                                            const void *key, uint32_t *id);

/* The latter is for a table that only it has filled. */
void rill_group_table_save(const rill_group_form *form, const rill_group_table *t,
                           rill_encoder *out);
void rill_group_table_load(const rill_group_form *form, rill_group_table *t, rill_decoder *in);

/* Leaves it zeroed. */
void rill_group_table_free(const rill_group_form *form, rill_group_table *t);

#endif

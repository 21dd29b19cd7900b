/* A lot holds elements that may be the first with their keys, in order, from one run of indexes. */
#ifndef RILL_OPS_DISTINCT_LOT_H
#define RILL_OPS_DISTINCT_LOT_H

#include "ops/distinct/distinct.h"
#include "pipeline/hash_index.h"

enum { RILL_MOST_PARTITIONS = 1 << RILL_HASH_SPARE_BITS };

/* Each array has RILL_ARENA_SLACK bytes to spare. */
typedef struct rill_lot {
    rill_pages memory; /* which holds this and its arrays */
    struct rill_lot *next;
    uint64_t origin; /* of its run */
    uint64_t serial; /* orders the lots of one run */
    size_t count;
    size_t room;
    const char *elements;
    const char *keys;   /* the elements, unless a kernel makes them */
    char *own_elements; /* each of these two is null unless the lot holds a copy */
    char *own_keys;
    /* The rest is set by grouping, and is in order of partition. */
    bool grouped;
    uint64_t *hashes;
    uint16_t *picks; /* where each came from */
    uint8_t *fresh;
    uint32_t starts[RILL_MOST_PARTITIONS + 1];
} rill_lot;

/* How many elements a lot of the stage's can hold. */
size_t rill_lot_limit(const rill_stage *stage);

/* An empty lot, or null. Unless `lent` is null, its elements will be those from there on. */
rill_lot *rill_lot_new(const rill_stage *stage, size_t room, const void *lent, int32_t domain);

/* Frees a list, which may be empty. */
void rill_lots_free(rill_lot *lots);

/* Appends what the mask keeps of n elements, or all if it is null. There must be room for all. */
void rill_lot_add(rill_lot *lot, const rill_stage *stage, const void *elements, const void *keys,
                  size_t n, const uint8_t *mask, rill_worker *worker);

/* Hashes the keys, and groups the hashes by partition. */
rill_status rill_lot_group(rill_lot *lot, rill_type key, uint32_t partitions, int32_t domain);

/* Copies the fresh elements of a grouped lot, in their order, into the arena. */
rill_status rill_lot_keep(const rill_lot *lot, rill_type type, rill_arena *arena, rill_batch *out);

#endif

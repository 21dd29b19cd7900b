/* A lot is a block of the elements that wait for the sieve, with their hashes grouped by partition.
 */
#ifndef RILL_OPS_DISTINCT_LOT_H
#define RILL_OPS_DISTINCT_LOT_H

#include "containers/hash_index.h"
#include "ops/distinct/distinct.h"

enum { RILL_MOST_PARTITIONS = 1 << RILL_HASH_SPARE_BITS };

/* Elements that may be the first with their keys, in order, from one run of indexes. */
typedef struct rill_candidates {
    uint64_t start; /* its place among all that wait; until that is known, the origin of its run */
    size_t count;
    const char *elements;
    const char *keys; /* the elements, unless a kernel makes them */
} rill_candidates;

typedef struct rill_lot {
    const rill_candidates *first; /* it goes on into those after these */
    uint64_t start;
    size_t count;
    /* The rest is set by grouping. */
    rill_pages memory;
    const char *keys; /* in the elements' order; unset if hashes are exact */
    uint64_t *hashes; /* these three are in order of partition */
    uint16_t *picks;  /* where each came from */
    uint8_t *fresh;
    uint32_t *starts; /* of each partition's */
} rill_lot;

/* How many elements a lot of the stage's should hold. */
size_t rill_lot_limit(const rill_stage *stage);

/* The lot's memory must be given back whether or not this succeeds. */
rill_status rill_lot_group(rill_lot *lot, rill_type key, uint32_t partitions, int32_t domain);

/* Copies the fresh elements of a grouped lot, in their order, into the arena. */
rill_status rill_lot_keep(const rill_lot *lot, rill_type type, rill_arena *arena, rill_batch *out);

#endif

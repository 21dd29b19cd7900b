/* The partitions that a run's workers share. Each has a table, and an inbox of records that are
 * added to it together, so that the table comes into a cache once for many. */
#ifndef RILL_COLLECTORS_LARGE_PARTITIONS_H
#define RILL_COLLECTORS_LARGE_PARTITIONS_H

#include "collectors/group/guarded.h"
#include "collectors/large/inbox.h"

/* A thread that holds both locks took the table's first. */
typedef struct rill_partition {
    _Alignas(2 * RILL_CACHE_LINE) pthread_mutex_t inbox_lock;
    rill_inbox inbox;
    size_t patience; /* under that lock too: how many more full packets than one may wait */
    _Alignas(2 * RILL_CACHE_LINE) pthread_mutex_t table_lock;
    bool broken;
} rill_partition;

typedef struct rill_partitions {
    rill_partition each[RILL_PARTITIONS];
    const rill_sharing *sharing;
    _Atomic int32_t *domains; /* by worker: where it last was, or RILL_NO_DOMAIN */
    uint32_t team;
    _Atomic bool posting; /* some worker has begun to, so the others do too */
    rill_group_table tables[RILL_PARTITIONS];
    _Atomic size_t spilled; /* bytes of the groups that spills have made */
} rill_partitions;

/* `domains` has room for the team. */
void rill_partitions_open(rill_partitions *ps, const rill_sharing *s, uint32_t team,
                          _Atomic int32_t *domains);

/* How many of them may have groups. If they are guarded, a batch takes a lock for each that it
 * reaches, so there are only as many as the team needs. */
static inline size_t rill_partitions_used(const rill_partitions *ps) {
    if (!ps->sharing->guarded) return RILL_PARTITIONS;
    return rill_least((size_t)2 << rill_floor_log2(rill_most(ps->team - 1, 8)), RILL_PARTITIONS);
}

/* Notes where the worker is. Partitions are dealt to workers, and are at home in their domains. */
void rill_partitions_meet(rill_partitions *ps, const rill_worker *worker);

/* Items in order of partition, as rill_scatter_order leaves them. */
typedef struct rill_divided {
    uint32_t starts[RILL_PARTITIONS + 1];
    const uint16_t *picks;
    bool withheld[RILL_PARTITIONS]; /* these partitions' items are not for them */
} rill_divided;

/* After a failure of any of these, the partitions may be used but their contents mean nothing. */

/* Hands a block of records out. The worker empties the inboxes that this makes due. */
rill_status rill_partitions_post(rill_partitions *ps, const rill_records *block, rill_arrival first,
                                 const rill_divided *divided, rill_worker *worker);

/* Takes the groups of a raided table that have the ids from `begin` up to `end`. */
rill_status rill_partitions_spill(rill_partitions *ps, const rill_group_table *from, size_t begin,
                                  size_t end, rill_worker *worker);

/* Adds elements at once, if they are guarded. */
rill_status rill_partitions_add(rill_partitions *ps, const rill_arriving_keys *in,
                                const rill_batch *batch, rill_worker *worker);

/* Leaves the inbox of partition k empty. */
rill_status rill_partitions_drain(rill_partitions *ps, size_t k, rill_worker *worker);

#endif

/* One worker's way to the partitions. Elements go to a table of its own while that is small, or
 * repays its spills. Otherwise they are staged in a block, which is sorted by partition and posted.
 */
#ifndef RILL_COLLECTORS_LARGE_LANE_H
#define RILL_COLLECTORS_LARGE_LANE_H

#include "collectors/large/partitions.h"

/* Zeroed, it is empty. Only `own` needs freeing, as the rest is in arenas. */
typedef struct rill_lane {
    _Alignas(2 * RILL_CACHE_LINE) rill_group_table own;
    bool posting;
    rill_records block;
    rill_arrival first;   /* of its records, which are all of one run */
    uint16_t *partitions; /* of each */
    uint16_t *picks;
    rill_packet *kept; /* for those that it adds to its own table after all */
} rill_lane;

/* Whether a worker of such a team should go on with a table of its own, given the bytes of the
 * shared groups. */
bool rill_table_may_grow(const rill_sharing *s, rill_group_table *t, uint32_t team, size_t shared);

/* Moves the groups of a table that its worker has filled to the partitions, and frees it. The lane
 * learns from it whether to post. */
rill_status rill_lane_spill(rill_partitions *ps, rill_lane *lane, rill_group_table *t,
                            rill_worker *worker);

/* If this fails, the lane is left empty. */
rill_status rill_lane_add(rill_partitions *ps, rill_lane *lane, const rill_arriving_keys *in,
                          const rill_batch *batch, rill_worker *worker);

/* Passes on all that it has. Any worker may do so for it. */
rill_status rill_lane_empty(rill_partitions *ps, rill_lane *lane, rill_worker *worker);

#endif

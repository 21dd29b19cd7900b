/* When groups first appeared, and putting them in that order. */
#ifndef RILL_COLLECTORS_GROUP_RANK_H
#define RILL_COLLECTORS_GROUP_RANK_H

#include <rill/types.h>

/* An element's place in encounter order: its run's origin, and then a count that rises within that
 * run. Positions would not do, as they need not ascend. */
typedef struct rill_rank {
    uint64_t origin;
    uint64_t tick;
} rill_rank;

static inline bool rill_rank_before(rill_rank a, rill_rank b) {
    return a.origin != b.origin ? a.origin < b.origin : a.tick < b.tick;
}

/* Sorts the indexes of under 2^32 ranks, stably. Sets *order to them, for free(), or to null if the
 * ranks are in order already or memory is lacking. */
rill_status rill_rank_order(const rill_rank *ranks, size_t n, uint32_t **order);

#endif

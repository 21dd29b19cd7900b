/* When groups first appeared, and putting them in that order. */
#ifndef RILL_COLLECTORS_GROUP_RANK_H
#define RILL_COLLECTORS_GROUP_RANK_H

#include "pipeline/worker.h"

/* An element's place in encounter order: its run's origin, and then a count that rises within that
 * run. Positions would not do, as they need not ascend. */
typedef struct rill_group_rank {
    uint64_t origin;
    uint64_t tick;
} rill_group_rank;

static inline bool rill_rank_before(rill_group_rank a, rill_group_rank b) {
    return a.origin != b.origin ? a.origin < b.origin : a.tick < b.tick;
}

/* The rank of the first of the worker's next n elements. */
static inline rill_group_rank rill_rank_next(rill_worker *worker, size_t n) {
    const rill_group_rank first = {worker->origin,
                                   worker->ticked == worker->origin ? worker->ticks : 0};
    worker->ticked = first.origin;
    worker->ticks = first.tick + n;
    return first;
}

/* Elements of one run, which end before index `end` of their batch. */
typedef struct rill_ranked_stretch {
    rill_group_rank first;
    size_t end;
} rill_ranked_stretch;

/* Sorts the indexes of under 2^32 ranks, stably. Sets *order to them, for free(), or to null if the
 * ranks are in order already or memory is lacking. `run` is as for rill_for_spans. */
rill_status rill_rank_order(struct rill_run *run, const rill_group_rank *ranks, size_t n,
                            uint32_t **order);

#endif

/* When groups first appeared, and putting them in that order. */
#ifndef RILL_COLLECTORS_GROUP_ARRIVAL_H
#define RILL_COLLECTORS_GROUP_ARRIVAL_H

#include "pipeline/worker.h"

/* An element's place in encounter order: its run's origin, and then a count that rises within that
 * run. Positions would not do, as they need not ascend. */
typedef struct rill_arrival {
    uint64_t origin;
    uint64_t tick;
} rill_arrival;

static inline bool rill_arrival_before(rill_arrival a, rill_arrival b) {
    return a.origin != b.origin ? a.origin < b.origin : a.tick < b.tick;
}

/* The arrival of the first of the worker's next n elements. */
static inline rill_arrival rill_arrival_next(rill_worker *worker, size_t n) {
    const rill_arrival first = {worker->origin,
                                worker->ticked == worker->origin ? worker->ticks : 0};
    worker->ticked = first.origin;
    worker->ticks = first.tick + n;
    return first;
}

/* Elements of one run, which end before index `end` of their batch. */
typedef struct rill_arriving_stretch {
    rill_arrival first;
    size_t end;
} rill_arriving_stretch;

/* Sorts the indexes of under 2^32 arrivals, stably. Sets *order to them, for free(), or to null if
 * the arrivals are in order already or memory is lacking. `run` is as for rill_for_spans. */
rill_status rill_arrival_order(struct rill_run *run, const rill_arrival *arrivals, size_t n,
                               uint32_t **order);

#endif

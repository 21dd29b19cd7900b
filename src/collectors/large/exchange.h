/* A large state that all the workers of a run fill: partitions, and a lane to them for each worker.
 *
 * It belongs to the collector, which has one for each `side`. States only point to it, so they may
 * be combined in any order, or destroyed while others go on. */
#ifndef RILL_COLLECTORS_LARGE_EXCHANGE_H
#define RILL_COLLECTORS_LARGE_EXCHANGE_H

#include "collectors/group/guarded.h"
#include "collectors/group/roll.h"
#include "collectors/large/sharing.h"
#include "exec/run.h"

typedef struct rill_exchange rill_exchange;

/* Fills in the rest, once `form` is set. For a collector that has not `many` states, and whose
 * result depends on no order, if it is to have exchanges. */
void rill_sharing_bind(rill_sharing *s, const rill_addressing *addressing);

/* Frees the exchanges that a failure has left. Harmless if it was not bound. */
void rill_sharing_end(rill_sharing *s);

static inline bool rill_has_company(const rill_worker *worker) {
    return worker->run && worker->run->team > 1;
}

/* Whether a worker with company should go on with a table of its own. */
bool rill_may_keep_apart(const rill_sharing *s, rill_group_table *t, const rill_worker *worker);

/* Unless *x is set, points it at the exchange of the worker's side, which this opens if need be,
 * and moves the groups of `own` there, unless that is null. */
rill_status rill_exchange_join(const rill_sharing *s, rill_exchange *_Atomic *x,
                               rill_group_table *own, rill_worker *worker);

/* As rill_group_table_add, for keys in one stretch and with no `ticks`. */
rill_status rill_exchange_add(rill_exchange *x, const rill_arriving_keys *in,
                              const rill_batch *batch, rill_worker *worker);

/* The table of partition k, which is the caller's alone until it is unlocked. */
rill_group_table *rill_exchange_lock(rill_exchange *x, size_t k);
void rill_exchange_unlock(rill_exchange *x, size_t k);

/* These two are for `finish` and `save`, and may fork the run. The first brings every element to
 * its partition's table, with the groups of `rest` unless that is null. */
rill_status rill_exchange_settle(rill_exchange *x, rill_group_table *rest, rill_group_tables *out);

/* Frees *pointer and clears it. Harmless on null. */
void rill_exchange_close(rill_exchange *_Atomic *pointer);

#endif

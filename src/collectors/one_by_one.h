/* For collectors that add an element at a time. */
#ifndef RILL_COLLECTORS_ONE_BY_ONE_H
#define RILL_COLLECTORS_ONE_BY_ONE_H

#include "pipeline/collector.h"

/* An `accumulate` that scatters every element to the one state. */
static inline rill_status rill_accumulate_by_scatter(const rill_collector *c, void *state,
                                                     const rill_batch *batch, rill_worker *worker) {
    static const uint32_t zeros[RILL_BATCH_MAX];
    return c->ops->scatter(c, state, 0, zeros, batch, worker);
}

#endif

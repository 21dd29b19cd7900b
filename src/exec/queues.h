/* The leaves of a job, split among the domains. Each domain has a queue of index ranges. libgomp
 * runs a task anywhere, so work is not bound at spawn: a running task claims it. */
#ifndef RILL_EXEC_QUEUES_H
#define RILL_EXEC_QUEUES_H

#include "base/arith.h"
#include "numa/layout.h"

#include <stdatomic.h>

/* Consecutive leaves. */
typedef struct rill_span {
    uint64_t begin;
    uint64_t end;
    int32_t home; /* where their data lives, or RILL_NO_DOMAIN */
} rill_span;

typedef struct rill_queued {
    rill_span span;
    uint32_t queue;
    uint64_t behind; /* indexes in the later spans of its queue */
} rill_queued;

typedef struct rill_queue {
    _Alignas(2 * RILL_CACHE_LINE) _Atomic uint64_t next; /* its indexes below this are claimed */
    const rill_queued *spans;                            /* in order */
    size_t count;
} rill_queue;

typedef struct rill_queues {
    rill_queue *queues;
    uint32_t count;
    uint64_t grain;
    rill_queued *spans;
    size_t span_count;
    size_t span_capacity;
} rill_queues;

/* Splits [begin, end) where the layout changes domain, snapped to the leaves. Index i is index
 * first + i of the layout. What has no known domain is dealt out in blocks, by the domains' CPUs.
 * With a null layout there is one queue, so that claims come in order. */
rill_status rill_queues_fill(rill_queues *q, uint64_t begin, uint64_t end, uint64_t grain,
                             const rill_layout *layout, uint64_t first);

/* Claims about `wanted` indexes, but no more than a small share for a team of `team`, from the
 * queue of `domain` or else the nearest that has any below `bound`. False once none has. */
bool rill_queues_claim(rill_queues *q, uint32_t domain, uint64_t wanted, uint32_t team,
                       uint64_t bound, rill_span *out);

void rill_queues_free(rill_queues *q);

#endif

/* The leaves of a job, split among the domains. Each domain has a queue of index ranges. libgomp
 * runs a task anywhere, so work is not bound at spawn: a running task claims it. */
#ifndef RILL_EXEC_QUEUES_H
#define RILL_EXEC_QUEUES_H

#include "base/arith.h"

#include <rill/status.h>

#include <stdatomic.h>

typedef struct rill_range_of_leaves {
    uint64_t begin;
    uint64_t end;
} rill_range_of_leaves;

typedef struct rill_queue {
    _Alignas(2 * RILL_CACHE_LINE) _Atomic uint64_t next; /* indexes below it are claimed */
    uint64_t end;
} rill_queue;

typedef struct rill_queues {
    rill_queue *queues;
    uint32_t count;
    uint64_t grain;
} rill_queues;

/* Splits [begin, end) at leaf boundaries. */
rill_status rill_queues_fill(rill_queues *q, uint64_t begin, uint64_t end, uint64_t grain);

/* Claims about `span` indexes, but no more than a small share for a team of `team`, from the queue
 * of `domain` or else the nearest that has any. False once all are empty. */
bool rill_queues_claim(rill_queues *q, uint32_t domain, uint64_t span, uint32_t team,
                       rill_range_of_leaves *out);

void rill_queues_free(rill_queues *q);

#endif

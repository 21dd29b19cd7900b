/* The leaves of a job, as queues of index ranges: one for each domain, or one for each thread's
 * block. libgomp runs a task anywhere, so work is not bound at spawn: a running task claims it. */
#ifndef RILL_EXEC_QUEUES_H
#define RILL_EXEC_QUEUES_H

#include "base/arith.h"
#include "pipeline/source.h"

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
    /* Of a block's middle. It is apart from `next`, as all workers may read it. */
    _Alignas(RILL_CACHE_LINE) int32_t home;
} rill_queue;

typedef struct rill_queues {
    rill_queue *queues;
    uint32_t count;
    uint64_t grain;
    bool any_cut;
    const rill_source *seamed;
    uint64_t first;
    rill_queued *spans;
    size_t span_count;
    size_t span_capacity;
} rill_queues;

/* The indexes [begin, end), which may be cut between the leaves of `grain`, and are cut where the
 * layout changes domain. Index i is index first + i of the layout, which may be null. */
typedef struct rill_cuts {
    uint64_t begin;
    uint64_t end;
    uint64_t grain;
    const rill_layout *layout;
    const rill_source *seamed; /* optional: a source with seams, whose indexes are the layout's */
    uint64_t first;
    uint64_t start; /* of the job, of which the indexes before `begin` are done */
    bool any_cut;   /* the grain is 1 only because cuts do not matter, so the sizes are ours */
} rill_cuts;

/* Makes a queue for each domain. What has no known domain is dealt out in blocks, by the domains'
 * CPUs. With a null layout there is one queue, so that claims come in order. */
rill_status rill_queues_by_domain(rill_queues *q, rill_cuts cuts);

/* Makes a queue for each block of [start, end), as in rill_block_start, without what precedes
 * `begin`. */
rill_status rill_queues_by_block(rill_queues *q, rill_cuts cuts, uint32_t blocks);

/* Claims about `wanted` indexes, but no more than a small share for a team of `team`, from the
 * queue of `domain` or else the nearest that has any below `bound`. False once none has. */
bool rill_queues_claim(rill_queues *q, uint32_t domain, uint64_t wanted, uint32_t team,
                       uint64_t bound, rill_span *out);

/* Claims half of what one queue has left below `bound`, or all if half would be under `least`, but
 * about `most` at most. */
bool rill_queues_claim_half(rill_queues *q, uint32_t queue, uint64_t least, uint64_t most,
                            uint64_t bound, rill_span *out);

void rill_queues_free(rill_queues *q);

#endif

/* One worker's share of a drive: its chain, and the collector states that it has filled. */
#ifndef RILL_EXEC_SHARE_H
#define RILL_EXEC_SHARE_H

#include "exec/job.h"
#include "exec/junction.h"

/* What the shares of a drive have in common. */
typedef struct rill_venture {
    const rill_segment *segment;
    const rill_collector *collector;
    void *state; /* under RILL_MERGE_SHARED */
    /* If it is open, ordered subtotals go here as they are done. Otherwise each share keeps its
     * own. */
    rill_junction junction;
} rill_venture;

/* It lives in its worker's arena. */
typedef struct rill_share {
    rill_chain chain;
    rill_worker *worker;
    rill_job *job;
    void **state;           /* where the elements go now */
    rill_subtotal subtotal; /* what it is filling now */
    rill_join done;         /* under RILL_MERGE_BY_LEAF, the leaves just before that */
    rill_join kept;         /* earlier subtotals, and those of the shares that it has absorbed */
    rill_failure failure;   /* of combining, after its last run */
    /* Absorbed shares whose chains are still open. Elements may point into what a reader or a sink
     * holds, so none is closed until the result is finished. */
    struct rill_share *absorbed;
} rill_share;

rill_status rill_share_open(const rill_venture *v, rill_worker *worker, rill_share **out);

/* Runs the indexes [begin, end) of the job into the share's states, as a rill_work_fn. */
rill_status rill_share_pour(rill_venture *v, rill_share *s, rill_job *job, uint64_t begin,
                            uint64_t end);

/* Passes on the ordered subtotals that it is filling, to the junction or to `kept`. */
rill_status rill_share_hand_in(const rill_venture *v, rill_share *s);

/* Hands in, after the last run, and keeps any failure. A second call does nothing more. */
void rill_share_retire(const rill_venture *v, rill_share *s);

/* Adds the states or the failure of one retired share to another, which will close the former. */
void rill_share_absorb(rill_share *s, rill_share *other);

void rill_share_close(rill_share *s);

#endif

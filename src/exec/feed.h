/* A feed lets several workers read a segment. An indexed source can be read as it is. Any other is
 * pulled on the caller's thread into a window, which is then read by index; each window is as long
 * as all before it, up to a few megabytes. */
#ifndef RILL_EXEC_FEED_H
#define RILL_EXEC_FEED_H

#include "exec/run.h"
#include "pipeline/chain.h"
#include "pipeline/spool.h"

typedef struct rill_feed {
    rill_source window;   /* first, so that its readers find the rest */
    rill_segment segment; /* what the workers open */
    uint64_t begin;       /* the indexes that may be read now */
    uint64_t end;

    bool windowed; /* if not, `window` and all that follows are unset */
    const rill_run *run;
    bool whole_leaves;
    rill_chain puller;
    rill_spool spool;
    rill_failure failure; /* of the pull, held back until the elements before it are done */
} rill_feed;

/* The feed must not move, and must be closed whether or not this succeeds. With `whole_leaves` no
 * window ends inside a leaf. A segment that runs in order or on one worker needs no window. */
rill_status rill_feed_open(rill_feed *feed, rill_run *run, const rill_segment *segment,
                           bool whole_leaves);

/* Moves on to the next indexes, once nobody reads the present ones. At the end there are none. */
rill_status rill_feed_next(rill_feed *feed);

void rill_feed_close(rill_feed *feed);

#endif

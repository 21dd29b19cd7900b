/* A feed lets several workers read a segment. An indexed source can be read as it is. Any other is
 * pulled on the caller's thread, in turns (turns.h). A shared turn is copied into a window, which
 * is then read by index; each window is at most as long as all before it, up to a few megabytes. In
 * any other turn the segment is `in_order`, and its one reader gets the source's own batches. */
#ifndef RILL_EXEC_FEED_H
#define RILL_EXEC_FEED_H

#include "containers/spool.h"
#include "exec/turns.h"
#include "pipeline/chain.h"

typedef struct rill_window {
    rill_source base;
    struct rill_feed *feed;
} rill_window;

typedef struct rill_feed {
    rill_segment segment; /* what the workers open */
    uint64_t begin;       /* the indexes that may be read now */
    uint64_t end;
    const rill_run *run;
    rill_turns turns; /* unset until the first turn */
    bool whole_leaves;

    bool windowed; /* if not, all that follows is unset */
    rill_window window;
    uint64_t opening; /* when the present window was filled, if it is one of the opening ones */
    rill_chain puller;
    rill_spool spool;
    rill_failure failure; /* of the pull, held back until the elements before it are done */
} rill_feed;

/* The feed must not move, and must be closed whether or not this succeeds. With `whole_leaves` no
 * window ends inside a leaf. A segment that runs in order or on one worker needs no window. */
rill_status rill_feed_open(rill_feed *feed, rill_run *run, const rill_segment *segment,
                           bool whole_leaves);

/* Moves on to the next indexes, once nobody reads the present ones. At the end there are none.
 * A turn alone may lower `end` while it is read. */
rill_status rill_feed_next(rill_feed *feed);

/* The same for an owner that works the watch itself, and takes even an indexed source in turns. A
 * shared one has at most `most` indexes, and may have `few` however early it comes. */
rill_status rill_feed_next_turn(rill_feed *feed, uint64_t few, uint64_t most);

/* Between reads in a turn alone. If the turn has taken long, its elements may have become worth
 * sharing. So then this ends it and the reader's range where the reader is, and returns true. */
bool rill_feed_cut_short(rill_feed *feed, rill_reader *reader);

void rill_feed_close(rill_feed *feed);

#endif

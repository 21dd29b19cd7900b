/* Whether a stretch of a stream that is pulled in order is worth sharing. Sharing one costs a copy
 * and a fork, which is more than cheap stages do. So the caller takes its indexes in turns: it
 * works alone, and times the part that could be shared, until sharing looks quicker, and it goes
 * back once that proves wrong. This guides scheduling, and never a result.
 *
 * Times are in nanoseconds. */
#ifndef RILL_EXEC_TURNS_H
#define RILL_EXEC_TURNS_H

#include "base/clock.h"
#include "exec/run.h"

typedef struct rill_turns {
    /* The present turn. */
    bool shared;
    bool timed;     /* the watch is in use, as it is in every shared turn */
    uint64_t bytes; /* the owner adds up what it copies, or would if the turn were shared */
    uint64_t spent; /* by the watch */
    uint64_t laps;
    uint64_t began;
    uint64_t tick; /* in which it began */

    uint64_t shortest; /* optional: the owner would round a turn alone up to so many indexes */
    uint32_t team;
    bool always; /* rill_grain asks for every turn to be shared */
    uint64_t started;
    uint64_t span;     /* of a turn alone */
    uint64_t time_due; /* the clock is not worth reading at every batch before then */
    uint64_t stale_in; /* time in shared turns until one alone is timed again */
    uint64_t sampled;  /* indexes in the last of those */
    double winnings;   /* of the latest shared turns in a row */
    struct {
        double indexes;
        double time;
        double bytes;
    } alone; /* sums over timed turns, in which the older ones fade */
} rill_turns;

void rill_turns_open(rill_turns *t, const rill_run *run);

/* Learns from the present turn, which took `indexes`. */
void rill_turns_end(rill_turns *t, uint64_t indexes);

/* Starts a turn after `done` indexes, and returns its length, which is `wide` if it is shared. */
uint64_t rill_turns_begin(rill_turns *t, uint64_t done, uint64_t wide);

/* Into how many pieces, from 1 to `most`, a shared turn of so many indexes is worth cutting. */
uint32_t rill_turns_pieces(const rill_turns *t, uint64_t indexes, uint32_t most);

/* The watch runs during the work that could be shared, and is stopped when a turn ends. */
static inline void rill_watch_start(rill_turns *t) {
    if (t->timed) t->spent -= rill_now();
}

static inline void rill_watch_stop(rill_turns *t) {
    if (!t->timed) return;
    t->spent += rill_now();
    t->laps++;
}

#endif

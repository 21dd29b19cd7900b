/* What the calling thread has measured: how long its recent jobs took, and what its forks cost. It
 * guides scheduling, and never a result. Times are in nanoseconds. */
#ifndef RILL_EXEC_COSTS_H
#define RILL_EXEC_COSTS_H

#include "exec/team.h"

typedef struct rill_cost {
    uint64_t key;   /* not 0 */
    float rate;     /* the time of an index, summed over all workers */
    uint32_t forks; /* how many runs in a row have forked */
} rill_cost;

/* Fills in the rest of *cost from its key. False if that work has not been seen lately. */
bool rill_cost_recall(rill_cost *cost);
void rill_cost_note(rill_cost cost);

/* The least work for which a fork of this kind pays. */
uint64_t rill_fork_threshold(rill_fork_kind kind, uint32_t team);

/* How many of a team should share that much work. */
uint32_t rill_fork_workers(uint32_t team, uint64_t work);

/* Says that a fork which held `busy` of work took `overhead` longer than an even share of it. */
void rill_fork_measured(rill_fork_kind kind, uint32_t team, uint64_t busy, uint64_t overhead);

/* Says that `busy` of work was done alone. Only forks are measured, so a threshold that a crowded
 * moment has raised must sink by itself until one is tried again. */
void rill_fork_forgone(rill_fork_kind kind, uint32_t team, uint64_t busy);

#endif

/* A run: the workers and settings of one terminal, across all of its segments. */
#ifndef RILL_EXEC_RUN_H
#define RILL_EXEC_RUN_H

#include "base/arith.h"
#include "exec/statistics.h"
#include "pipeline/pipeline.h"

/* What a worker has done in the present fork. */
typedef struct rill_shift {
    rill_counts counts;
    uint64_t busy; /* nanoseconds */
    /* Processor time, in a run that is profiled. */
    uint64_t longest_leaf;
    uint64_t joining;
    uint32_t domain; /* where it made those counts */
    bool started;
} rill_shift;

/* A worker on cache lines of its own. */
typedef struct rill_seat {
    _Alignas(2 * RILL_CACHE_LINE) rill_worker worker;
    rill_shift shift;
} rill_seat;

typedef struct rill_run {
    rill_seat caller;  /* worker 0 */
    rill_seat *others; /* made at the first fork */
    rill_settings settings;
    uintptr_t signature; /* of the caller's kernels; 0 if there are none */
    uint32_t team;       /* the most workers that it may use */
    bool tiled;          /* the terminal is being fed in the order of its collector's tiling */
    rill_tallies tallies;
    /* Null unless it is profiled. */
    rill_meter *consumer; /* of the barrier or the terminal that is being driven */
    rill_meter *handover; /* of relays and feeds */
} rill_run;

void rill_run_begin(rill_run *run, const rill_settings *settings);

/* Makes the other workers, if that has not been done. */
rill_status rill_run_hire(rill_run *run);

static inline rill_seat *rill_run_seat(rill_run *run, uint32_t index) {
    return index ? &run->others[index - 1] : &run->caller;
}

static inline rill_worker *rill_run_worker(rill_run *run, uint32_t index) {
    return &rill_run_seat(run, index)->worker;
}

/* Where a worker's memory should go, as of its present run. */
static inline int32_t rill_run_domain(rill_run *run, uint32_t index) {
    return rill_run_worker(run, index)->arena.domain;
}

/* Releases the workers and their arenas. */
void rill_run_finish(rill_run *run);

#endif

/* What one worker of a run owns. Readers, sinks and collectors all see it. */
#ifndef RILL_PIPELINE_WORKER_H
#define RILL_PIPELINE_WORKER_H

#include "kernels/ahead.h"
#include "kernels/rows.h"
#include "numa/arena.h"

#include <rill/types.h>

/* No batch holds more elements. */
#define RILL_BATCH_MAX 1024

/* What the present batch is, if not a plain array of its elements. A rill_batch is public and
 * cannot say so itself. Only a stage or a collector that asked for a form is ever given it. */
typedef struct rill_form {
    /* The data is the first double of every element, and each later member has such a column
     * `pitch` bytes after the last, counting round the address space. */
    bool columns;
    uintptr_t pitch;
    /* Element i has been dropped, and may hold anything, if mask[i] is 0. Some are kept. */
    const uint8_t *mask;
    size_t dropped;
    bool zeroed;    /* the dropped elements are all zero bits */
    rill_rows rows; /* unless `first` is 0, the data is doubles in more than one of these */
} rill_form;

typedef struct rill_worker {
    rill_arena arena;               /* lasts until the run's result is finished */
    struct rill_scratch *spare;     /* see scratch.h */
    struct rill_recorder *recorder; /* see collector.h */
    /* Its run, which is null for a worker that belongs to none, and its number there. */
    struct rill_run *run;
    uint32_t number;
    rill_ahead ahead;
    rill_form form;
    /* The index at which the present run of consecutive leaves starts. Runs do not overlap, so it
     * orders their elements, though a worker may take them in any order. */
    uint64_t origin;
    uint64_t run_end;
    uint64_t delivered; /* elements of that run that the collector had before the present batch */
    /* For groupings: how many elements they have had of the run at `ticked`, */
    uint64_t ticks;
    uint64_t ticked;
    uint64_t side;  /* and a bit for each partitioning_by that the present batch has passed */
    bool satisfied; /* set by a short-circuit collector that has its answer */
} rill_worker;

/* The number of elements in the worker's present batch, without those that a mask drops. */
static inline size_t rill_kept(const rill_worker *worker, const rill_batch *batch) {
    return batch->count - worker->form.dropped;
}

/* Cuts up to `most` elements of `size` bytes off the front of *rest, and returns them. */
static inline rill_batch rill_batch_take(rill_batch *rest, size_t most, size_t size) {
    rill_batch front = *rest;
    if (most < front.count) front.count = most;
    if (!front.count) return front;
    rest->data = (const char *)rest->data + front.count * size;
    rest->count -= front.count;
    if (rest->offsets)
        rest->offsets += front.count;
    else
        rest->position += front.count;
    return front;
}

#endif

/* What one worker of a run owns. Readers, sinks and collectors all see it. */
#ifndef RILL_PIPELINE_WORKER_H
#define RILL_PIPELINE_WORKER_H

#include "kernels/ahead.h"
#include "numa/arena.h"

#include <stdbool.h>

/* No batch holds more elements. */
#define RILL_BATCH_MAX 1024

typedef struct rill_worker {
    rill_arena arena;           /* lasts until the run's result is finished */
    struct rill_scratch *spare; /* see scratch.h */
    rill_ahead ahead;
    /* The index at which the present run of consecutive leaves starts. Runs do not overlap, so it
     * orders their elements, though a worker may take them in any order. */
    uint64_t origin;
    uint64_t run_end;
    uint64_t delivered; /* elements of that run that the collector had before the present batch */
    bool satisfied;     /* set by a short-circuit collector that has its answer */
} rill_worker;

#endif

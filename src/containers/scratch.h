/* Buffers for the length of one call. A collector's states may be too many to have one each, and it
 * may nest too deeply to use the stack, so each worker lends them from its arena. */
#ifndef RILL_CONTAINERS_SCRATCH_H
#define RILL_CONTAINERS_SCRATCH_H

#include "pipeline/worker.h"

#include <rill/types.h>

typedef struct rill_scratch {
    void *data; /* with RILL_ARENA_SLACK to spare */
    size_t bytes;
    struct rill_scratch *next;
} rill_scratch;

/* Room for `count` elements, or null. */
rill_scratch *rill_scratch_borrow(rill_worker *worker, size_t count, rill_type type);

/* Harmless on null. */
void rill_scratch_return(rill_worker *worker, rill_scratch *scratch);

#endif

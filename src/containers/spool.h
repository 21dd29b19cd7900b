/* Elements that wait, in one growing array, with their positions if those are wanted. */
#ifndef RILL_CONTAINERS_SPOOL_H
#define RILL_CONTAINERS_SPOOL_H

#include "pipeline/chain.h"

/* Set `type` and `keeps_positions`, and zero the rest. Setting `count` to 0 empties it. */
typedef struct rill_spool {
    rill_type type;
    bool keeps_positions;
    size_t count;
    size_t capacity;
    char *data;
    uint64_t *positions;
} rill_spool;

rill_status rill_spool_add(rill_spool *spool, const rill_batch *batch);

/* All of it as one batch, which may be longer than any sink takes. */
static inline rill_batch rill_spool_all(const rill_spool *spool) {
    return (rill_batch){.data = spool->data, .count = spool->count, .offsets = spool->positions};
}

void rill_spool_free(rill_spool *spool);

/* For a chain that is pulled, whose outlet can only keep what is pushed. Spools the batch, slows
 * the chain's reading if much has piled up, and fails once it looks endless ahead of a short
 * circuit. */
rill_status rill_spool_pushed(rill_chain *chain, rill_spool *spool, const rill_batch *batch);

#endif

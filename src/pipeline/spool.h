/* Elements that wait, in one growing array, with their positions if those are wanted. */
#ifndef RILL_PIPELINE_SPOOL_H
#define RILL_PIPELINE_SPOOL_H

#include <rill/types.h>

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

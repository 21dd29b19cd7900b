/* A batch as strips: elements at consecutive positions, in columns, with zeros where there is none.
 */
#ifndef RILL_COLLECTORS_ARRAY_STRIP_H
#define RILL_COLLECTORS_ARRAY_STRIP_H

#include "collectors/array/formula.h"

typedef struct rill_strip {
    const char *x;       /* numbers, the first members of pairs, or scores; null for a count */
    const double *y;     /* null but for pairs */
    const uint8_t *mask; /* null if every position has an element */
    size_t size;         /* of each in x */
    size_t count;
    uint64_t position;
} rill_strip;

/* Each has slack, as the kernels want. */
enum { RILL_STRIP_ROOM = RILL_BATCH_MAX + RILL_CACHE_LINE };

typedef struct rill_strip_room {
    _Alignas(RILL_CACHE_LINE) uint64_t x[RILL_STRIP_ROOM];
    double y[RILL_STRIP_ROOM];
    uint8_t mask[RILL_STRIP_ROOM];
} rill_strip_room;

/* The worker's batch in that form, but with no heed to its offsets. */
rill_strip rill_strip_of(const rill_formula *f, const rill_batch *batch, rill_worker *worker,
                         rill_strip_room *room);

/* Takes the elements at the front of *rest whose offsets rise in small steps, and spreads them out
 * in `room` if those leave gaps. Moves *offsets past them. */
rill_strip rill_strip_take(rill_strip *rest, const uint64_t **offsets, rill_strip_room *room);

/* Whether the offsets would give such short strips that they are not worth making. */
bool rill_offsets_are_scattered(const uint64_t *offsets, size_t n);

/* Drops the first n positions. */
static inline void rill_strip_skip(rill_strip *s, size_t n) {
    if (s->x) s->x += n * s->size;
    if (s->y) s->y += n;
    if (s->mask) s->mask += n;
    s->count -= n;
    s->position += n;
}

#endif

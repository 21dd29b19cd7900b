/* A natural order or a key, as `width` words for each element, of which the first that differs
 * decides. */
#ifndef RILL_OPS_SORT_ORDERING_H
#define RILL_OPS_SORT_ORDERING_H

#include "kernels/scatter.h"
#include "numa/arena.h"
#include "pipeline/kernel.h"

typedef struct rill_ordering {
    rill_type type;         /* of the elements */
    const rill_kernel *key; /* null for natural order */
    int64_t flip;           /* 0, or -1 for the reverse order */
    size_t width;
    size_t step; /* elements in a batch */
} rill_ordering;

rill_ordering rill_ordering_of(rill_type type, const rill_kernel *key, bool reversed);

/* Room for the keys of a batch, or of n elements if they are fewer. Null if there is no memory. */
void *rill_ordering_room(const rill_ordering *o, size_t n, rill_arena *arena);

/* Makes the words of n elements. */
rill_status rill_ordering_words(const rill_ordering *o, const void *in, size_t n, void *room,
                                int64_t *words);

/* From the words of n elements, sets order[i] to the index of the element that a stable sort puts
 * in place i. */
void rill_sort_indirect(const int64_t *words, size_t width, size_t n, int64_t *order);

#endif

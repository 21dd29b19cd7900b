/* The live arrays from rill_alloc, and how each was meant to be placed. */
#ifndef RILL_NUMA_ARRAYS_H
#define RILL_NUMA_ARRAYS_H

#include "numa/survey.h"

typedef struct rill_placed {
    char *data;
    size_t bytes; /* whole pages */
    rill_placement placement;
    uint32_t home; /* the domain, if the placement is local */
} rill_placed;

/* The offset at which a domain's part of a blocked array ends. */
size_t rill_block_end(const rill_placed *array, uint32_t domain);

/* False, with the message set, if there is no memory. */
bool rill_arrays_add(const rill_placed *array);

/* Removes the array that starts at `data`, and returns its size, or 0 if there is none. */
size_t rill_arrays_remove(const void *data);

/* Notes a new placement, if this is one of the arrays, give or take its last page. */
void rill_arrays_update(const rill_placed *array);

/* The kernel's answers, or on a described topology the intentions noted here. */
rill_locator *rill_the_locator(void);

#endif

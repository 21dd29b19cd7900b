/* Arrays: those that rill allocates, and the source that lends an array's memory to each batch. */
#ifndef RILL_CONTAINERS_ARRAY_H
#define RILL_CONTAINERS_ARRAY_H

#include "pipeline/chain.h"

#include <rill/node.h>

/* Uninitialised and unbound, so that each fresh page lands with the worker that first writes it. It
 * has RILL_ARENA_SLACK bytes to spare. On failure *out is empty. */
rill_status rill_array_new(rill_array *out, uint64_t count, rill_type type);

/* A source over the caller's memory, or null. */
rill_source *rill_borrowed_array_source(const void *data, uint64_t count, rill_type type);

/* A source that owns the array, or null. Either way *array is left empty. */
rill_source *rill_array_source(rill_array *array);

bool rill_is_array(const rill_source *source);

/* If the segment is a bare array, or a slice of one, its `extent` elements. Otherwise null. They
 * last as long as any source that a barrier makes from them. */
const void *rill_segment_elements(const rill_segment *segment);

/* If the segment is all of an array that its source owns, moves that to *out and returns true. */
bool rill_segment_give_array(const rill_segment *segment, rill_array *out);

#endif

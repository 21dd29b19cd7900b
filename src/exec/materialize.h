/* Running a segment into memory. Each call writes its result only on success. */
#ifndef RILL_EXEC_MATERIALIZE_H
#define RILL_EXEC_MATERIALIZE_H

#include "containers/node.h"
#include "exec/run.h"
#include "pipeline/chain.h"

rill_status rill_segment_to_node(rill_run *run, const rill_segment *segment, rill_node **out);

/* If the segment is all of a barrier's array, this takes it, and the segment is spent. */
rill_status rill_segment_to_array(rill_run *run, const rill_segment *segment, rill_array *out);

/* Sets *count also when it fails with RILL_ERR_CAPACITY. */
rill_status rill_segment_copy(rill_run *run, const rill_segment *segment, void *buffer,
                              uint64_t capacity, uint64_t *count);

#endif

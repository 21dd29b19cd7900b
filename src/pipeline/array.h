/* Arrays that rill allocates. */
#ifndef RILL_PIPELINE_ARRAY_H
#define RILL_PIPELINE_ARRAY_H

#include <rill/node.h>

/* Uninitialised and unbound, so that each fresh page lands with the worker that first writes it. It
 * has RILL_ARENA_SLACK bytes to spare. On failure *out is empty. */
rill_status rill_array_new(rill_array *out, uint64_t count, rill_type type);

#endif

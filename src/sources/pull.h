/* The guarded call of a caller's pull function. */
#ifndef RILL_SOURCES_PULL_H
#define RILL_SOURCES_PULL_H

#include <rill/generate.h>

/* On success *count is at most `capacity`. */
rill_status rill_pull(rill_pull_fn *pull, void *context, void *out, size_t capacity, size_t *count);

#endif

#ifndef RILL_SOURCES_OF_ARRAY_H
#define RILL_SOURCES_OF_ARRAY_H

#include <rill/types.h>

/* Fails unless `data` could be an array of n such elements. */
rill_status rill_array_check(const void *data, size_t n, rill_type type);

#endif

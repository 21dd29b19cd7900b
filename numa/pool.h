/* Mappings kept between pipelines, because the first touch of a page costs microseconds. Each
 * domain keeps its own, under a lock of its own. */
#ifndef RILL_NUMA_POOL_H
#define RILL_NUMA_POOL_H

#include <rill/numa.h>

typedef struct rill_region {
    void *data;
    size_t bytes;
    int32_t domain;
} rill_region;

/* Removes the best fit: of that domain, and of `bytes` to twice that. `data` is null if none. */
rill_region rill_pool_take(size_t bytes, size_t align, int32_t domain);

/* Keeps the mapping in place of the oldest ones, or unmaps it if it alone is past the limit. */
void rill_pool_give(rill_region mapping);

/* As rill_os_map, but empties the pool before it gives up. Null has set the message. */
void *rill_map_fresh(size_t bytes, size_t align);

typedef struct rill_pool_state {
    size_t bytes, limit;
    bool variable_bad;
} rill_pool_state;

rill_pool_state rill_pool_inspect(void);

#endif

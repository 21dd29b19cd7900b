/* Working memory in a domain, reused between pipelines. Safe from any thread and across fork. */
#ifndef RILL_NUMA_PAGES_H
#define RILL_NUMA_PAGES_H

#include <rill/numa.h>

/* Less memory than this in no domain comes from a heap of the calling thread's, with no shared
 * lock. */
enum { RILL_POOLED_BYTES = 128 << 10 };

typedef struct rill_pages {
    void *data;
    size_t bytes; /* as asked for */
    int32_t domain;
    size_t mapped; /* the size of the mapping, or 0 for heap memory */
} rill_pages;

/* Uninitialised memory, aligned to `align` (a power of two, or 0) and to a cache line. With
 * RILL_NO_DOMAIN it is not bound and the topology is not loaded. On failure *out is zeroed. */
rill_status rill_pages_take(rill_pages *out, size_t bytes, size_t align, int32_t domain);

/* The same for a table that its user is about to fill. One small enough to stay in that thread's
 * cache is not worth a mapping, and comes from the thread's heap. */
rill_status rill_pages_take_near(rill_pages *out, size_t bytes, size_t align, int32_t domain);

/* Gives them back and zeroes *pages, which must not lie inside them. Zeroed pages are allowed. */
void rill_pages_give(rill_pages *pages);

#endif

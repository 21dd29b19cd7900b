/* Which domain each part of an array lives in. It guides scheduling, and never a result. */
#ifndef RILL_NUMA_LAYOUT_H
#define RILL_NUMA_LAYOUT_H

#include <rill/numa.h>

/* The indexes from the previous stretch's end, or 0, up to `end`. */
typedef struct rill_stretch {
    uint64_t end;
    int32_t domain; /* RILL_NO_DOMAIN if unknown or mixed */
} rill_stretch;

/* Zeroed, it is empty. */
typedef struct rill_layout {
    rill_stretch *stretches;
    size_t count, capacity;
} rill_layout;

/* Extends the layout to `end`, merging equal neighbours. An end already covered adds nothing. */
rill_status rill_layout_add(rill_layout *layout, uint64_t end, int32_t domain);

typedef struct rill_extent {
    uint64_t begin;
    uint64_t end;
    int32_t domain;
} rill_extent;

/* The stretch that holds `index`, with all indexes counted from the layout's `first`. Past the last
 * stretch is an endless one in no domain. Whatever splits work at domains does so by this. */
rill_extent rill_layout_at(const rill_layout *layout, uint64_t first, uint64_t index);

void rill_layout_free(rill_layout *layout);

#endif

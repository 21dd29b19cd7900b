/* The carry of each block of an array that is scanned. Blocks are totalled in zones, each once and
 * by any thread, and the totals then become carries in order. */
#ifndef RILL_OPS_PREFIX_CARRIES_H
#define RILL_OPS_PREFIX_CARRIES_H

#include "ops/prefix.h"

#include <rill/node.h>

#include <pthread.h>

/* Set the first three fields, and zero the rest. */
typedef struct rill_carries {
    const rill_prefix *prefix;
    const char *input;
    uint64_t count; /* of elements */

    rill_array states; /* one a block, and two to spare */
    struct rill_carry_zone *zones;
    _Atomic uint64_t ready; /* zones whose carries are known */
} rill_carries;

/* There must be some elements. Free the carries whether or not this succeeds. */
rill_status rill_carries_open(rill_carries *c);
void rill_carries_free(rill_carries *c);

/* Finds them all, in parallel. The segment says where the elements live. */
rill_status rill_carries_find_all(rill_carries *c, rill_run *run, const rill_segment *segment);

/* Makes sure of the carry at `begin`, for a reader that will go on to `end`. No thread totals the
 * block at `begin` afterwards, so it may then be overwritten. Threads may call this at once. */
rill_status rill_carries_reach(rill_carries *c, uint64_t begin, uint64_t end);

static inline void *rill_carry_of(const rill_carries *c, uint64_t block) {
    return (char *)c->states.data + block * c->prefix->state.size;
}

static inline const void *rill_carries_input(const rill_carries *c, uint64_t index) {
    return c->input + index * c->prefix->base.input.size;
}

#endif

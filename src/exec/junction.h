/* A join that all the workers of a job use at once. A subtotal waits at its two ends, and whoever
 * brings a neighbour combines them and carries on with the whole, so no worker waits for another.
 * The ends are hashed to posts with a lock each, which grow in number with the team. */
#ifndef RILL_EXEC_JUNCTION_H
#define RILL_EXEC_JUNCTION_H

#include "exec/join.h"

/* Zeroed, it is closed. */
typedef struct rill_junction {
    const rill_collector *collector;
    struct rill_post *posts;
    uint32_t post_bits;
} rill_junction;

/* Harmless if it is open. */
rill_status rill_junction_open(rill_junction *j, const rill_collector *c, uint32_t team);

/* As rill_join_take. */
rill_status rill_junction_take(const rill_junction *j, rill_join *from);

/* Moves the subtotals that still wait to `rest`, or frees them if that is null. Harmless if closed.
 */
rill_status rill_junction_close(rill_junction *j, rill_join *rest);

#endif

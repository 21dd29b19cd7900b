/* A join: one worker's collector states, each waiting for its neighbour. */
#ifndef RILL_EXEC_JOIN_H
#define RILL_EXEC_JOIN_H

#include "pipeline/collector.h"

/* The state of [first, end): leaves under RILL_MERGE_BY_LEAF, and otherwise indexes. It is null if
 * none of their elements arrived. */
typedef struct rill_subtotal {
    uint64_t first;
    uint64_t end;
    void *state;
} rill_subtotal;

typedef struct rill_join {
    const rill_collector *collector;
    rill_subtotal *subtotals; /* in order */
    size_t count;
    size_t capacity;
    /* Room that rill_join_append has emptied, for the next leaves. */
    void *idle[4];
    uint32_t idle_count;
} rill_join;

/* A supplied state on the heap, and its end. The latter is harmless on null. */
rill_status rill_state_new(const rill_collector *c, void **out);
void rill_state_free(const rill_collector *c, void *state);

/* Combines *right into *left, either of which may be null, and frees and clears *right. */
rill_status rill_state_absorb(const rill_collector *c, void **left, void **right);

/* Under RILL_MERGE_BY_LEAF only siblings of the binary tree over the leaf numbers combine, and
 * otherwise any neighbours. */
bool rill_subtotals_joinable(const rill_collector *c, rill_subtotal left, rill_subtotal right);

/* Makes *subtotal the whole of two joinable subtotals, which may come in either order. */
rill_status rill_subtotals_join(const rill_collector *c, rill_subtotal *subtotal,
                                rill_subtotal other);

/* Takes the subtotal, on failure too. */
rill_status rill_join_add(rill_join *join, rill_subtotal subtotal);

/* The same for a subtotal that follows all that the join has. */
rill_status rill_join_append(rill_join *join, rill_subtotal subtotal);

/* As rill_state_new, in room that the join has left over if it can. */
rill_status rill_join_new_state(rill_join *join, void **out);

/* Moves every subtotal of `from` into `join`. */
rill_status rill_join_take(rill_join *join, rill_join *from);

/* Combines what is left, from the right as a binary counter does, and hands over the one state. */
rill_status rill_join_finish(rill_join *join, void **state);

/* Leaves it empty. */
void rill_join_free(rill_join *join);

#endif

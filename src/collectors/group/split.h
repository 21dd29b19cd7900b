/* Sharing a batch out between states. */
#ifndef RILL_COLLECTORS_GROUP_SPLIT_H
#define RILL_COLLECTORS_GROUP_SPLIT_H

#include "base/arith.h"
#include "base/memory.h"
#include "containers/scratch.h"
#include "kernels/scatter.h"
#include "pipeline/collector.h"

/* Gets the elements that have one id, in order. Element i was at picks[i] in the whole batch. */
typedef rill_status rill_portion_fn(void *context, uint32_t id, const rill_batch *portion,
                                    const uint16_t *picks);

/* Calls `take` once for each different id, with positions if `c` reads them. */
rill_status rill_split(const rill_collector *c, const rill_batch *batch, const uint32_t *ids,
                       rill_worker *worker, rill_portion_fn *take, void *context);

/* The states of a downstream collector, in an array. A concurrent collector's may not move, so the
 * array then holds pointers to them. */
typedef struct rill_slots {
    rill_collector *down;
    size_t stride;
    size_t align;
    bool boxed;
} rill_slots;

/* Binds `down` to the parent's input, and sets the other fields. */
rill_status rill_slots_bind(rill_slots *slots, rill_collector *parent);

static inline void *rill_slot_state(const rill_slots *slots, void *array, size_t i) {
    void *const slot = (char *)array + i * slots->stride;
    return slots->boxed ? *(void **)slot : slot;
}

/* What each state is known to take. */
static inline size_t rill_slot_bytes(const rill_slots *slots) {
    return slots->stride + slots->down->state_owns;
}

rill_status rill_slot_supply(const rill_slots *slots, void *array, size_t i);
void rill_slot_destroy(const rill_slots *slots, void *array, size_t i);

/* Adds element i to the state in slot ids[i]. */
rill_status rill_slots_add(const rill_slots *slots, void *array, const uint32_t *ids,
                           const rill_batch *batch, rill_worker *worker);

#endif

#include "collectors/group/split.h"

#include <string.h>

enum { LEAST_DIGIT = 4, MOST_DIGIT = 11 }; /* bits */

/* A batch's indexes, sorted stably by id. Portion k is picks[starts[k]] up to picks[starts[k + 1]].
 */
typedef struct portions {
    size_t count;
    uint16_t starts[RILL_BATCH_MAX + 1];
    uint16_t turns[RILL_BATCH_MAX]; /* the portions, in order of first appearance */
    uint16_t picks[RILL_BATCH_MAX];
    uint64_t offsets[RILL_BATCH_MAX]; /* of the picked elements, if positions are wanted */
} portions;

/* A radix sort on the bits in which the ids differ. Not inlined, so that its tables are off the
 * stack before a nested grouping runs. */
static __attribute__((noinline)) void sort_by_id(uint16_t *picks, const uint32_t *ids, size_t n) {
    uint32_t starts[(1 << MOST_DIGIT) + 1];
    uint16_t digits[RILL_BATCH_MAX], order[RILL_BATCH_MAX], before[RILL_BATCH_MAX];
    uint32_t differing = 1;
    if (!n) return;
#pragma omp simd reduction(| : differing)
    for (size_t i = 0; i < n; i++) differing |= ids[i] ^ ids[0];
    const uint32_t width = rill_floor_log2(differing) + 1;
    const uint64_t widest = rill_least(rill_floor_log2(n) + LEAST_DIGIT, MOST_DIGIT);
    const uint32_t bits = (uint32_t)rill_divide_up(width, rill_divide_up(width, widest));
    const uint32_t last = (1U << bits) - 1;
#pragma omp simd
    for (size_t i = 0; i < n; i++) digits[i] = (uint16_t)(ids[i] & last);
    rill_scatter_order(digits, n, last + 1, starts, picks);
    for (uint32_t shift = bits; shift < width; shift += bits) {
        for (size_t i = 0; i < n; i++) digits[i] = (uint16_t)(ids[picks[i]] >> shift & last);
        rill_scatter_order(digits, n, last + 1, starts, order);
        rill_pick(picks, memcpy(before, picks, n * sizeof *picks), sizeof *picks, order, n);
    }
}

/* Neither loop branches on the ids. */
static void find_portions(portions *p, const uint32_t *ids, size_t n) {
    size_t count = 0;
    uint32_t previous = ~ids[p->picks[0]];
    for (size_t i = 0; i < n; i++) {
        const uint32_t id = ids[p->picks[i]];
        p->starts[count] = (uint16_t)i;
        count += id != previous;
        previous = id;
    }
    p->starts[count] = (uint16_t)n;
    p->count = count;
    memset(p->turns, 0xff, n * sizeof *p->turns);
    for (size_t k = 0; k < count; k++) p->turns[p->picks[p->starts[k]]] = (uint16_t)k;
    for (size_t i = 0, found = 0; found < count; i++) {
        const uint16_t portion = p->turns[i];
        p->turns[found] = portion;
        found += portion != UINT16_MAX;
    }
}

rill_status rill_split(const rill_collector *c, const rill_batch *batch, const uint32_t *ids,
                       rill_worker *worker, rill_portion_fn *take, void *context) {
    const size_t n = batch->count;
    const size_t size = c->input.size;
    rill_scratch *const order = rill_scratch_borrow(worker, 1, RILL_TYPE(portions));
    rill_scratch *const scratch = rill_scratch_borrow(worker, n, c->input);
    if (!order || !scratch) return RILL_ERR_NO_MEMORY;
    portions *const p = order->data;
    char *const sorted = scratch->data;
    sort_by_id(p->picks, ids, n);
    find_portions(p, ids, n);
    rill_pick(sorted, batch->data, size, p->picks, n);
    for (size_t i = 0; c->positions && i < n; i++)
        p->offsets[i] = batch->offsets ? batch->offsets[p->picks[i]] : p->picks[i];

    rill_status status = RILL_OK;
    for (size_t turn = 0; turn < p->count && !status; turn++) {
        const size_t k = p->turns[turn], start = p->starts[k];
        const rill_batch portion = {sorted + start * size, p->starts[k + 1] - start,
                                    batch->position, c->positions ? p->offsets + start : NULL};
        status = take(context, ids[p->picks[start]], &portion, p->picks + start);
    }
    rill_scratch_return(worker, scratch);
    rill_scratch_return(worker, order);
    return status;
}

rill_status rill_slots_bind(rill_slots *slots, rill_collector *parent) {
    const rill_status status = rill_collector_bind_child(parent, slots->down, NULL);
    if (status) return status;
    slots->boxed = slots->down->pinned || slots->down->merging == RILL_MERGE_SHARED;
    const rill_type slot = slots->boxed ? RILL_TYPE(void *) : slots->down->state;
    slots->align = rill_most(slot.align, 1);
    slots->stride = rill_round_up(slot.size, slots->align);
    return RILL_OK;
}

rill_status rill_slot_supply(const rill_slots *slots, void *array, size_t i) {
    const rill_collector *const down = slots->down;
    void *const slot = (char *)array + i * slots->stride;
    if (!slots->boxed) return rill_state_supply(down, slot);
    void *const state = rill_malloc_aligned(1, down->state.size, down->state.align);
    const rill_status status = state ? rill_state_supply(down, state) : RILL_ERR_NO_MEMORY;
    if (status)
        free(state);
    else
        *(void **)slot = state;
    return status;
}

void rill_slot_destroy(const rill_slots *slots, void *array, size_t i) {
    void *const state = rill_slot_state(slots, array, i);
    rill_state_destroy(slots->down, state);
    if (slots->boxed) free(state);
}

typedef struct delivery {
    const rill_slots *slots;
    void *array;
    rill_worker *worker;
} delivery;

static rill_status deliver(void *context, uint32_t id, const rill_batch *portion,
                           const uint16_t *picks) {
    const delivery *const d = context;
    const rill_collector *const down = d->slots->down;
    (void)picks;
    return down->ops->accumulate(down, rill_slot_state(d->slots, d->array, id), portion, d->worker);
}

rill_status rill_slots_add(const rill_slots *slots, void *array, const uint32_t *ids,
                           const rill_batch *batch, rill_worker *worker) {
    const rill_collector *const down = slots->down;
    if (down->many && down->ops->scatter && !slots->boxed)
        return down->ops->scatter(down, array, slots->stride, ids, batch, worker);
    return rill_split(down, batch, ids, worker, deliver, &(delivery){slots, array, worker});
}

#include "collectors/group/split.h"

#include <string.h>

/* Inlined for each common size, so that the copies are single instructions. */
static inline __attribute__((always_inline)) void pick(char *out, const char *in, size_t size,
                                                       const uint16_t *picks, size_t n) {
    for (size_t i = 0; i < n; i++) memcpy(out + i * size, in + picks[i] * size, size);
}

void rill_pick(void *out, const void *in, size_t size, const uint16_t *picks, size_t n) {
    switch (size) {
    case 4: pick(out, in, 4, picks, n); break;
    case 8: pick(out, in, 8, picks, n); break;
    case 16: pick(out, in, 16, picks, n); break;
    default: pick(out, in, size, picks, n); break;
    }
}

/* A batch's indexes, sorted stably by id. Part k ends before picks[ends[k]]. */
typedef struct parts {
    size_t count;
    uint16_t ends[RILL_BATCH_MAX];
    uint16_t picks[RILL_BATCH_MAX];
    uint64_t offsets[RILL_BATCH_MAX]; /* of the picked elements, if positions are wanted */
} parts;

/* Not inlined, so that its tables are off the stack before a nested grouping runs. */
static __attribute__((noinline)) void sort_by_id(parts *p, const uint32_t *ids, size_t n) {
    uint16_t firsts[2 * RILL_BATCH_MAX]; /* a hash table of 1 + the index where an id first is */
    uint16_t part_of[RILL_BATCH_MAX];
    const uint32_t bits = rill_floor_log2(2 * n - 1) + 1;
    p->count = 0;
    memset(p->ends, 0, n * sizeof *p->ends);
    memset(firsts, 0, sizeof *firsts << bits);
    for (size_t i = 0; i < n; i++) {
        uint32_t at = ids[i] * 0x9e3779b9U >> (32 - bits);
        while (firsts[at] && ids[firsts[at] - 1] != ids[i]) at = (at + 1) & ((1U << bits) - 1);
        if (!firsts[at]) {
            firsts[at] = (uint16_t)(i + 1);
            part_of[i] = (uint16_t)p->count++;
        }
        part_of[i] = part_of[firsts[at] - 1];
        p->ends[part_of[i]]++;
    }
    for (size_t k = 0, start = 0; k < p->count; k++) {
        const size_t length = p->ends[k];
        p->ends[k] = (uint16_t)start;
        start += length;
    }
    for (size_t i = 0; i < n; i++) p->picks[p->ends[part_of[i]]++] = (uint16_t)i;
}

rill_status rill_split(const rill_collector *c, const rill_batch *batch, const uint32_t *ids,
                       rill_worker *worker, rill_part_fn *take, void *context) {
    const size_t n = batch->count;
    const size_t size = c->input.size;
    rill_scratch *const order = rill_scratch_borrow(worker, 1, RILL_TYPE(parts));
    rill_scratch *const scratch = rill_scratch_borrow(worker, n, c->input);
    if (!order || !scratch) return RILL_ERR_NO_MEMORY;
    parts *const p = order->data;
    char *const sorted = scratch->data;
    sort_by_id(p, ids, n);
    rill_pick(sorted, batch->data, size, p->picks, n);
    for (size_t i = 0; c->positions && i < n; i++)
        p->offsets[i] = batch->offsets ? batch->offsets[p->picks[i]] : p->picks[i];

    rill_status status = RILL_OK;
    for (size_t k = 0, start = 0; k < p->count && !status; start = p->ends[k++]) {
        const rill_batch part = {sorted + start * size, p->ends[k] - start, batch->position,
                                 c->positions ? p->offsets + start : NULL};
        status = take(context, ids[p->picks[start]], &part, p->picks + start);
    }
    rill_scratch_return(worker, scratch);
    rill_scratch_return(worker, order);
    return status;
}

rill_status rill_slots_bind(rill_slots *slots, rill_collector *parent) {
    const rill_status status = rill_collector_bind_child(parent, slots->down, parent->input);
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

static rill_status deliver(void *context, uint32_t id, const rill_batch *part,
                           const uint16_t *picks) {
    const delivery *const d = context;
    const rill_collector *const down = d->slots->down;
    (void)picks;
    return down->ops->accumulate(down, rill_slot_state(d->slots, d->array, id), part, d->worker);
}

rill_status rill_slots_add(const rill_slots *slots, void *array, const uint32_t *ids,
                           const rill_batch *batch, rill_worker *worker) {
    const rill_collector *const down = slots->down;
    if (down->many && down->ops->scatter && !slots->boxed)
        return down->ops->scatter(down, array, slots->stride, ids, batch, worker);
    return rill_split(down, batch, ids, worker, deliver, &(delivery){slots, array, worker});
}

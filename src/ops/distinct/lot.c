#include "ops/distinct/lot.h"

#include "kernels/kernels.h"
#include "kernels/scatter.h"

enum { MOST_ELEMENTS = 1 << 15, MOST_BYTES = 2 << 20, STEP = RILL_BATCH_MAX, FETCH = 256 };

_Static_assert(MOST_ELEMENTS <= RILL_SCATTER_BLOCK, "a place in a lot fits a pick");

static size_t own_key_size(const rill_stage *stage) {
    return stage->kernel.batch ? stage->kernel.output.size : 0;
}

size_t rill_lot_limit(const rill_stage *stage) {
    const size_t size = rill_add_saturating(stage->input.size, own_key_size(stage));
    return rill_least(rill_most(MOST_BYTES / size, 1), MOST_ELEMENTS);
}

/* Returns where an array starts, and moves *end past it. A size past any memory stays so. */
static size_t lay_out(size_t *end, size_t count, size_t size) {
    const size_t start = *end;
    const size_t bytes = rill_least(rill_mul_saturating(count, size), SIZE_MAX / 8);
    *end += rill_round_up(bytes + RILL_ARENA_SLACK, RILL_CACHE_LINE);
    return start;
}

rill_lot *rill_lot_new(const rill_stage *stage, size_t room, const void *lent, int32_t domain) {
    size_t bytes = rill_round_up(sizeof(rill_lot), RILL_CACHE_LINE);
    const size_t hashes = lay_out(&bytes, room, sizeof(uint64_t));
    const size_t picks = lay_out(&bytes, room, sizeof(uint16_t));
    const size_t fresh = lay_out(&bytes, room, sizeof(uint8_t));
    const size_t elements = lay_out(&bytes, lent ? 0 : room, stage->input.size);
    const size_t keys = lay_out(&bytes, room, own_key_size(stage));
    rill_pages memory;
    if (rill_pages_take_near(&memory, bytes, 0, domain)) return NULL;
    char *const start = memory.data;
    rill_lot *const lot = memory.data;
    *lot = (rill_lot){.memory = memory,
                      .room = room,
                      .elements = lent ? lent : start + elements,
                      .own_elements = lent ? NULL : start + elements,
                      .own_keys = own_key_size(stage) ? start + keys : NULL,
                      .hashes = (void *)(start + hashes),
                      .picks = (void *)(start + picks),
                      .fresh = (void *)(start + fresh)};
    lot->keys = lot->own_keys ? lot->own_keys : lot->elements;
    return lot;
}

void rill_lots_free(rill_lot *lots) {
    while (lots) {
        rill_pages memory = lots->memory;
        lots = lots->next;
        rill_pages_give(&memory);
    }
}

static size_t append(char *to, const void *from, size_t size, size_t n, const uint8_t *mask,
                     rill_worker *worker) {
    if (mask) return rill_kernels()->compress(from, size, mask, n, to, &worker->ahead);
    memcpy(to, from, n * size);
    return n;
}

void rill_lot_add(rill_lot *lot, const rill_stage *stage, const void *elements, const void *keys,
                  size_t n, const uint8_t *mask, rill_worker *worker) {
    const size_t size = stage->input.size, key_size = own_key_size(stage);
    if (lot->own_keys)
        (void)append(lot->own_keys + lot->count * key_size, keys, key_size, n, mask, worker);
    if (lot->own_elements)
        n = append(lot->own_elements + lot->count * size, elements, size, n, mask, worker);
    lot->count += n;
}

rill_status rill_lot_group(rill_lot *lot, rill_type key, uint32_t partitions, int32_t domain) {
    const size_t n = lot->count;
    rill_pages scratch;
    const rill_status status =
        rill_pages_take_near(&scratch, n * (sizeof(uint64_t) + sizeof(uint16_t)), 0, domain);
    if (status) return status;
    uint64_t *const hashes = scratch.data;
    uint16_t *const buckets = (void *)(hashes + n);
    /* Hashing also fetches, in order, the lines that are to be written next. */
    for (size_t at = 0; at < n; at += FETCH) {
        const size_t count = rill_least(FETCH, n - at);
        for (size_t i = 0; i < count; i += RILL_CACHE_LINE / sizeof *lot->picks)
            __builtin_prefetch(lot->picks + at + i, 1, 2);
        rill_hash_keys(key, lot->keys + at * key.size, count, hashes + at);
        rill_scatter_by_hash(hashes + at, count, partitions, buckets + at);
    }
    rill_scatter_order(buckets, n, partitions, lot->starts, lot->picks);
    rill_pick(lot->hashes, hashes, sizeof *hashes, lot->picks, n);
    rill_pages_give(&scratch);
    lot->grouped = true;
    return RILL_OK;
}

/* Sets a bit for each fresh element, in the elements' order, and counts them. */
static size_t ungroup(const rill_lot *lot, uint64_t *bits) {
    const rill_kernel_table *const kernels = rill_kernels();
    uint64_t offsets[STEP + RILL_ARENA_SLACK / sizeof(uint64_t)];
    size_t total = 0;
    memset(bits, 0, rill_divide_up(lot->count, 64) * sizeof *bits);
    for (size_t at = 0; at < lot->count; at += STEP) {
        const size_t n = rill_least(STEP, lot->count - at);
        if (!kernels->count_kept(lot->fresh + at, n)) continue;
        const size_t kept = kernels->kept_offsets(lot->fresh + at, n, offsets);
        for (size_t i = 0; i < kept; i++) {
            const uint16_t pick = lot->picks[at + offsets[i]];
            bits[pick / 64] |= (uint64_t)1 << pick % 64;
        }
        total += kept;
    }
    return total;
}

rill_status rill_lot_keep(const rill_lot *lot, rill_type type, rill_arena *arena, rill_batch *out) {
    uint64_t bits[MOST_ELEMENTS / 64];
    const size_t total = ungroup(lot, bits);
    *out = (rill_batch){0};
    if (!total) return RILL_OK;
    char *to = rill_arena_alloc(arena, total, type.size, 1);
    if (!to) return RILL_ERR_NO_MEMORY;
    *out = (rill_batch){.data = to, .count = total};
    for (size_t at = 0; at < lot->count; at += 64) {
        const char *const from = lot->elements + at * type.size;
        for (uint64_t left = bits[at / 64]; left; left &= left - 1, to += type.size)
            rill_copy_element(to, from + (size_t)__builtin_ctzll(left) * type.size, type.size);
    }
    return RILL_OK;
}

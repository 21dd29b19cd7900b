#include "ops/distinct/lot.h"

#include "kernels/kernels.h"
#include "kernels/scatter.h"

enum { MOST_ELEMENTS = 1 << 15, MOST_BYTES = 2 << 20, STEP = RILL_BATCH_MAX, FETCH = 256 };

_Static_assert(MOST_ELEMENTS <= RILL_SCATTER_BLOCK, "a place in a lot fits a pick");

size_t rill_lot_limit(const rill_stage *stage) {
    const size_t size = rill_add_saturating(stage->input.size, stage->kernel.output.size);
    return rill_least(rill_most(MOST_BYTES / size, 1), MOST_ELEMENTS);
}

/* Moves *c on to the candidates that hold the lot's element i, and returns its index there. */
static inline size_t seek(const rill_lot *lot, const rill_candidates **c, size_t i) {
    while (lot->start + i >= (*c)->start + (*c)->count) ++*c;
    return lot->start + i - (*c)->start;
}

/* Sets *copy to room for the keys, if an index needs them and they are not in one array. */
static rill_status allocate(rill_lot *lot, rill_type key, int32_t domain, char **copy) {
    const rill_candidates *const c = lot->first;
    const bool copies = !rill_hash_is_exact(key) && lot->start + lot->count > c->start + c->count;
    const size_t n = rill_round_up(lot->count, RILL_CACHE_LINE);
    const size_t each = sizeof *lot->hashes + sizeof *lot->picks + sizeof *lot->fresh;
    const size_t fixed = n * each + (RILL_MOST_PARTITIONS + 1) * sizeof *lot->starts;
    const rill_status status =
        rill_pages_take_near(&lot->memory, fixed + (copies ? lot->count * key.size : 0), 0, domain);
    if (status) return status;
    lot->hashes = lot->memory.data;
    lot->picks = (void *)(lot->hashes + n);
    lot->fresh = (void *)(lot->picks + n);
    lot->starts = (void *)(lot->fresh + n);
    *copy = copies ? (char *)lot->memory.data + fixed : NULL;
    lot->keys = copies ? *copy : c->keys + (lot->start - c->start) * key.size;
    return RILL_OK;
}

rill_status rill_lot_group(rill_lot *lot, rill_type key, uint32_t partitions, int32_t domain) {
    const size_t n = lot->count, each = sizeof(uint64_t) + sizeof(uint16_t);
    char *copy = NULL;
    rill_pages scratch;
    rill_status status = allocate(lot, key, domain, &copy);
    if (!status) status = rill_pages_take_near(&scratch, n * each, 0, domain);
    if (status) return status;
    uint64_t *const hashes = scratch.data;
    uint16_t *const buckets = (void *)(hashes + n);
    const rill_candidates *c = lot->first;
    for (size_t at = 0, count; at < n; at += count) {
        const size_t from = seek(lot, &c, at);
        const char *const keys = c->keys + from * key.size;
        count = rill_least(rill_least(FETCH, n - at), c->count - from);
        /* These lines are about to be written at random. */
        for (size_t i = 0; i < count; i += RILL_CACHE_LINE / sizeof *lot->picks)
            __builtin_prefetch(lot->picks + at + i, 1, 2);
        if (copy) memcpy(copy + at * key.size, keys, count * key.size);
        rill_hash_keys(key, keys, count, hashes + at);
        rill_scatter_by_hash(hashes + at, count, partitions, buckets + at);
    }
    rill_scatter_order(buckets, n, partitions, lot->starts, lot->picks);
    rill_pick(lot->hashes, hashes, sizeof *hashes, lot->picks, n);
    rill_pages_give(&scratch);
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
    const rill_candidates *c = lot->first;
    for (size_t at = 0; at < lot->count; at += 64)
        for (uint64_t left = bits[at / 64]; left; left &= left - 1, to += type.size) {
            const size_t from = seek(lot, &c, at + (size_t)__builtin_ctzll(left));
            rill_copy_element(to, c->elements + from * type.size, type.size);
        }
    return RILL_OK;
}

/* The bits in which ranks differ are sorted as words, with an index below them. If they are too
 * many for a word, they go a digit at a time, from the lowest. */
#include "collectors/group/rank.h"

#include "base/arith.h"
#include "base/memory.h"
#include "kernels/sort/sort.h"
#include "kernels/wide.h"
#include "numa/pages.h"

/* Turns a rank into a number of few bits that sorts as it does. */
typedef struct packing {
    rill_rank least;
    uint32_t grain; /* low bits that all origins share */
    uint32_t tick_bits;
    uint32_t bits;
} packing;

static uint32_t width(uint64_t x) {
    return rill_floor_log2(x | 1) + 1;
}

static packing packing_of(const rill_rank *ranks, size_t n) {
    rill_rank least = ranks[0];
    rill_rank most = ranks[0];
    uint64_t varying = (uint64_t)1 << 63;
    for (size_t i = 1; i < n; i++) {
        const rill_rank r = ranks[i];
        least = (rill_rank){rill_least(least.origin, r.origin), rill_least(least.tick, r.tick)};
        most = (rill_rank){rill_most(most.origin, r.origin), rill_most(most.tick, r.tick)};
        varying |= r.origin ^ ranks[0].origin;
    }
    const uint32_t grain = (uint32_t)__builtin_ctzll(varying);
    const uint32_t tick_bits = width(most.tick - least.tick);
    return (packing){least, grain, tick_bits,
                     tick_bits + width((most.origin - least.origin) >> grain)};
}

static rill_uint128 pack(packing p, rill_rank r) {
    return (rill_uint128)((r.origin - p.least.origin) >> p.grain) << p.tick_bits |
           (r.tick - p.least.tick);
}

static void sort_indexes(const rill_rank *ranks, size_t n, uint32_t *order, int64_t *words) {
    const packing p = packing_of(ranks, n);
    const uint32_t index_bits = width(n - 1);
    const int64_t index_mask = ((int64_t)1 << index_bits) - 1;
    for (size_t i = 0; i < n; i++) order[i] = (uint32_t)i;
    for (uint32_t done = 0; done < p.bits; done += 63 - index_bits) {
        for (size_t i = 0; i < n; i++) {
            const uint64_t digit = (uint64_t)(pack(p, ranks[order[i]]) >> done);
            words[i] = (int64_t)((digit << index_bits | i) & INT64_MAX);
        }
        rill_sort_words(words, n);
        for (size_t i = 0; i < n; i++) words[i] = order[words[i] & index_mask];
        for (size_t i = 0; i < n; i++) order[i] = (uint32_t)words[i];
    }
}

rill_status rill_rank_order(const rill_rank *ranks, size_t n, uint32_t **order) {
    size_t sorted = 1;
    *order = NULL;
    while (sorted < n && !rill_rank_before(ranks[sorted], ranks[sorted - 1])) sorted++;
    if (sorted >= n) return RILL_OK;
    rill_pages words;
    const rill_status status = rill_pages_take(&words, n * sizeof(int64_t), 0, RILL_NO_DOMAIN);
    if (status) return status;
    *order = rill_malloc(n, sizeof **order);
    if (*order) sort_indexes(ranks, n, *order, words.data);
    rill_pages_give(&words);
    return *order ? RILL_OK : RILL_ERR_NO_MEMORY;
}

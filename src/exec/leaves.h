/* Leaves: the cuts of an index space. They depend on the index and the grain alone, which is why an
 * inexact reduction gives the same bits at any thread count.
 *
 * With a grain of 0, the leaf that starts at p holds p / 8 indexes, rounded down to a power of two,
 * at least 1 and at most 16,384. A few costly elements can then be shared, while many cheap ones
 * pay for few leaves, and neither needs the total, which a lazy source does not have. */
#ifndef RILL_EXEC_LEAVES_H
#define RILL_EXEC_LEAVES_H

#include "base/arith.h"

enum { RILL_LEAF_SHIFT_MAX = 14 };

/* The number of the leaf that holds `index`. */
static inline uint64_t rill_leaf_at(uint64_t grain, uint64_t index) {
    if (grain) return index / grain;
    if (index < 16) return index;
    const uint64_t shift = rill_least(rill_floor_log2(index) - 3, RILL_LEAF_SHIFT_MAX);
    return (index >> shift) + 8 * shift;
}

static inline uint64_t rill_leaf_start(uint64_t grain, uint64_t leaf) {
    if (grain) return rill_mul_saturating(leaf, grain);
    if (leaf < 16) return leaf;
    const uint64_t shift = rill_least(leaf / 8 - 1, RILL_LEAF_SHIFT_MAX);
    return (leaf - 8 * shift) << shift;
}

/* The length of the leaf that holds `index`, of which its start is a multiple. */
static inline uint64_t rill_leaf_length(uint64_t grain, uint64_t index) {
    if (grain) return grain;
    return (uint64_t)1 << rill_least(rill_floor_log2(index | 8) - 3, RILL_LEAF_SHIFT_MAX);
}

/* The first cut at or after `index`. */
static inline uint64_t rill_leaf_ceiling(uint64_t grain, uint64_t index) {
    return index ? rill_leaf_start(grain, rill_leaf_at(grain, index - 1) + 1) : 0;
}

/* How many leaves start in [begin, end). */
static inline uint64_t rill_leaves_starting(uint64_t grain, uint64_t begin, uint64_t end) {
    if (begin >= end) return 0;
    return rill_leaf_at(grain, end - 1) + 1 - (begin ? rill_leaf_at(grain, begin - 1) + 1 : 0);
}

/* The most indexes that one leaf has of [begin, end), which is not empty. */
static inline uint64_t rill_largest_leaf(uint64_t grain, uint64_t begin, uint64_t end) {
    const uint64_t last = rill_most(rill_leaf_start(grain, rill_leaf_at(grain, end - 1)), begin);
    const uint64_t before = last > begin ? rill_leaf_length(grain, last - 1) : 0;
    return rill_most(end - last, rill_least(before, last - begin));
}

/* Where block k starts when `blocks` share [begin, end): at the cut nearest to where OpenMP's
 * schedule(static) would start it. Block `blocks` starts at `end`. */
static inline uint64_t rill_block_start(uint64_t grain, uint64_t begin, uint64_t end,
                                        uint32_t blocks, uint32_t k) {
    if (!k || k == blocks) return k ? end : begin;
    const uint64_t n = end - begin;
    const uint64_t index = begin + n / blocks * k + rill_least(k, n % blocks);
    if (grain == 1) return index;
    const uint64_t below = rill_leaf_start(grain, rill_leaf_at(grain, index));
    const uint64_t above = rill_least(rill_leaf_ceiling(grain, index), end);
    return index - below < above - index ? below : above;
}

/* Where a run from the cut `begin` ends, if it wants `span` >= 1 indexes and may go up to `end`. */
static inline uint64_t rill_run_end(uint64_t grain, uint64_t begin, uint64_t span, uint64_t end) {
    return span >= end - begin ? end : rill_least(rill_leaf_ceiling(grain, begin + span), end);
}

/* The same where any cut will do. A long run ends at a round index, which keeps batches full. */
static inline uint64_t rill_free_run_end(uint64_t begin, uint64_t span, uint64_t end) {
    const uint64_t below = rill_leaf_length(0, span) - 1;
    if (span >= end - begin || below >= end - begin - span) return end;
    return (begin + span + below) & ~below;
}

#endif

/* An exact sum on the heap that is only as wide as its terms are far apart. It has a 128-bit level
 * for each 64 exponents that they reach, so a term is one addition, with no carry. */
#ifndef RILL_KERNELS_LEVELS_H
#define RILL_KERNELS_LEVELS_H

#include "kernels/wide.h"

#include <rill/status.h>

enum { RILL_LEVEL_BITS = 6 }; /* of an exponent, which place a term within its level */

/* A null pointer to one is 0. */
typedef struct rill_levels {
    rill_wide *wide; /* null, or the rest: what overflowed a level, or fits none */
    int32_t first;   /* level i counts in units of 2^(64 (first + i)) */
    uint32_t count;
    rill_int128 level[];
} rill_levels;

/* Adds mantissa * 2^exponent, unless its level is lacking or full. */
static inline bool rill_levels_add_in_place(rill_levels *l, int64_t mantissa, int32_t exponent) {
    if (!l) return false;
    const uint32_t i = (uint32_t)((exponent >> RILL_LEVEL_BITS) - l->first);
    const uint32_t shift = (uint32_t)exponent % (1U << RILL_LEVEL_BITS);
    const rill_uint128 high = (uint64_t)(mantissa >> 1 >> (63 - shift));
    const rill_int128 term = (rill_int128)(high << 64 | (uint64_t)mantissa << shift);
    rill_int128 total;
    if (i >= l->count || __builtin_add_overflow(l->level[i], term, &total)) return false;
    l->level[i] = total;
    return true;
}

/* As rill_wide_add_scaled. These may move the levels, and fail only for lack of memory. */
rill_status rill_levels_add(rill_levels **l, rill_int128 value, int32_t exponent);
rill_status rill_levels_merge(rill_levels **l, const rill_levels *other);

/* The part of the sum to which anything may be added, or null. */
rill_wide *rill_levels_wide(rill_levels **l);

/* Adds the sum to `w`. */
void rill_levels_widen(const rill_levels *l, rill_wide *w);

void rill_levels_free(rill_levels *l);

#endif

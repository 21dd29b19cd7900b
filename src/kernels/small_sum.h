/* An exact sum in 32 bytes, for when there are very many. It is a 128-bit window that follows its
 * terms. Terms that are too far apart for that spill to levels on the heap. */
#ifndef RILL_KERNELS_SMALL_SUM_H
#define RILL_KERNELS_SMALL_SUM_H

#include "kernels/ahead.h"
#include "kernels/key.h"
#include "kernels/levels.h"

/* Zeroed, it is 0. All of its terms must be of one kind. A sum of integers is just its window. */
typedef struct rill_small_sum {
    rill_int128 window;
    rill_levels *spilled; /* null until needed */
    uint32_t scale;   /* the exponent of the window's unit, with a bias that makes 0 fit no term */
    uint16_t special; /* as in rill_wide */
    uint16_t moves;   /* of the window, since it was last given up */
} rill_small_sum;

enum { RILL_SMALL_BIAS = 4096 };

/* Whether its terms now go to its levels. */
static inline bool rill_small_has_given_up(const rill_small_sum *s) {
    return s->spilled && !s->scale;
}

/* Adds mantissa * 2^exponent, slowly. */
rill_status rill_small_add(rill_small_sum *s, int64_t mantissa, int32_t exponent);

/* Gives the window another scale, if it can keep all its bits. */
bool rill_small_rescale(rill_small_sum *s, uint32_t scale);

/* An array of sums, each `stride` bytes after the last, and the one that each term is for. */
typedef struct rill_small_targets {
    void *first;
    size_t stride;
    const uint32_t *ids;
} rill_small_targets;

/* Adds numbers of any kind. These three fail only for lack of memory. */
rill_status rill_small_scatter(rill_small_targets to, const void *in, rill_kind kind, size_t n,
                               rill_ahead *ahead);

/* Adds their unrounded squares. Each target is two sums, for the high and the low bits. Terms that
 * are not finite are left out. */
rill_status rill_small_scatter_squares(rill_small_targets to, const void *in, rill_kind kind,
                                       size_t n);

rill_status rill_small_merge(rill_small_sum *s, const rill_small_sum *other);

/* As rill_wide_add_limbs, for limbs of one sign and under 2^32. Not for a sum of integers. */
rill_status rill_small_add_limbs(rill_small_sum *s, const int64_t *limbs, uint32_t n,
                                 int32_t exponent);

/* Adds the sum to `w`. */
void rill_small_widen(const rill_small_sum *s, rill_wide *w);

/* As rill_wide_round, for a sum of numbers. It needs the default floating-point environment. */
double rill_small_round(const rill_small_sum *s);

void rill_small_free(rill_small_sum *s);

#endif

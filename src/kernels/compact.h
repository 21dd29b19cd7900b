/* An exact sum in 24 bytes, for when there are very many. Its value is the unrounded total of its
 * levels, which are doubles. What an addition to one level rounds away goes on to the next, so each
 * sum finds its own scale, and the work vectorises across sums. Ordinary terms need only two.
 *
 * All of this needs the default floating-point environment, and fails only for lack of memory. */
#ifndef RILL_KERNELS_COMPACT_H
#define RILL_KERNELS_COMPACT_H

#include "kernels/wide.h"

#include <rill/status.h>

enum { RILL_SPILL_LEVELS = 6 }; /* with malloc's header, a spill takes 64 bytes */

/* Further levels on the heap, and behind them a wide number for what those cannot hold. All of it
 * is finite. */
typedef struct rill_spill {
    double level[RILL_SPILL_LEVELS];
    rill_wide *wide; /* null until needed */
} rill_spill;

/* Zeroed, it is 0. Terms that are not finite go to `high` as IEEE arithmetic has it. Once that is
 * not finite it is the whole value, and `low` may be anything. */
typedef struct rill_compact {
    double high;
    double low;
    rill_spill *spill; /* null until needed */
} rill_compact;

/* A sum of products is so many side by side: of the rounded products, and of their errors. Where a
 * function takes `components`, that is this or 1. */
enum { RILL_PRODUCT_COMPONENTS = 2 };

/* Exactly a + b - sum, if sum is their rounded sum. It serves vectors too. If anything overflowed
 * or was not finite, it is NaN. */
#define RILL_ADDITION_ERROR(a, b, sum) (((a) - ((sum) - ((sum) - (a)))) + ((b) - ((sum) - (a))))

/* Adds x to two levels if they can hold all of it, and says whether it did. */
static inline bool rill_two_levels_add(double *upper, double *lower, double x) {
    const double high = *upper + x;
    const double error = RILL_ADDITION_ERROR(*upper, x, high);
    const double low = *lower + error;
    if (RILL_ADDITION_ERROR(*lower, error, low) != 0) return false;
    *upper = high;
    *lower = low;
    return true;
}

/* Adds any x. The first is for what the second cannot do in line. */
rill_status rill_compact_add_slowly(rill_compact *s, double x);
static inline rill_status rill_compact_add(rill_compact *s, double x) {
    return rill_two_levels_add(&s->high, &s->low, x) ? RILL_OK : rill_compact_add_slowly(s, x);
}

rill_status rill_compact_merge(rill_compact *s, const rill_compact *other);

/* Adds a finite x. */
rill_status rill_spill_add(rill_spill **spill, double x);

/* The component of a sum to which anything finite may be added, or null. */
rill_wide *rill_spill_wide(rill_spill **spill);

/* Harmless on null. */
void rill_spill_free(rill_spill *spill);

/* Adds the value to `w`, in any floating-point environment. */
void rill_compact_widen(const rill_compact *s, size_t components, rill_wide *w);

/* As rill_wide_round, rill_wide_quotient, rill_wide_ratio and rill_wide_comoment (with m = n) give,
 * bit for bit, and for ordinary sums in a few nanoseconds. */
double rill_compact_round(const rill_compact *s, size_t components);
double rill_compact_mean(const rill_compact *sum, uint64_t n);
double rill_compact_ratio(const rill_compact products[RILL_PRODUCT_COMPONENTS],
                          const rill_compact *sum);
double rill_compact_variance(const rill_compact squares[RILL_PRODUCT_COMPONENTS],
                             const rill_compact *sum, uint64_t n);

#endif

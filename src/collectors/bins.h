/* A histogram's edges, and the slot of each value: 0 below them, 1 + i in bin i, then one above
 * them and one for NaN. */
#ifndef RILL_COLLECTORS_BINS_H
#define RILL_COLLECTORS_BINS_H

#include "kernels/kernels.h"

#include <rill/histogram.h>

enum { RILL_OUTER_SLOTS = 3, RILL_SLOTS_AT_ONCE = 512 };

typedef struct rill_edges {
    size_t bins;
    double *edges;
    double *floors; /* the least value of each slot, or NaN if it has none, and one more NaN */
    bool even;      /* whether the ruler is never more than one slot out */
    rill_ruler ruler;
} rill_edges;

/* Checks the bins and fills in *e, which is zeroed, and must be freed even if this fails. */
rill_status rill_edges_make(rill_edges *e, rill_bins bins);
void rill_edges_free(rill_edges *e);

/* Finds the slots of n <= RILL_SLOTS_AT_ONCE values, in the default floating-point environment.
 * Unless `counts` is null, it also adds 1 to the count of each. */
void rill_edges_locate(const rill_edges *e, const double *x, size_t n,
                       uint64_t slots[RILL_SLOTS_AT_ONCE], uint64_t *counts, rill_ahead *ahead);

#endif

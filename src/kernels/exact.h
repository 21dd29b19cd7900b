/* Exact sums of batches. Each call takes at most RILL_KERNEL_MAX elements, and needs the default
 * floating-point environment. */
#ifndef RILL_KERNELS_EXACT_H
#define RILL_KERNELS_EXACT_H

#include "kernels/kernels.h"

/* How recent terms were added. It affects speed alone. */
typedef struct rill_sum_plan {
    rill_window window; /* with no slices, terms are added directly */
    int16_t least;      /* the biased exponents that it was made for */
    int16_t greatest;   /* this one also guides the quick way, and is then at first a guess */
    uint16_t life;      /* batches until the window is made afresh */
    uint16_t doubt;     /* of the quick way, which its failures raise and every batch lowers */
} rill_sum_plan;

/* Zeroed, it is 0. Read and merge it through `total`. */
typedef struct rill_exact {
    rill_sum_plan plan;
    rill_sum_plan error_plan; /* for what the rounding of products leaves */
    rill_wide total;
} rill_exact;

/* Adds numbers of any kind. */
void rill_exact_add(rill_exact *sum, const void *in, rill_kind kind, size_t n, rill_ahead *ahead);

/* Adds n doubles, which are more than the first row has. */
void rill_exact_add_rows(rill_exact *sum, const double *in, size_t n, const rill_rows *rows,
                         rill_ahead *ahead);

/* Adds the unrounded squares of numbers of any kind. */
void rill_exact_add_squares(rill_exact *sum, const void *in, rill_kind kind, size_t n,
                            rill_ahead *ahead);

/* Adds each x[i] * y[i], unrounded. */
void rill_exact_add_products(rill_exact *sum, const double *x, const double *y, size_t n,
                             rill_ahead *ahead);

#endif

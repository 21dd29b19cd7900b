/* From numbers, squares and products to columns of doubles that add up to them exactly. It needs
 * the default floating-point environment. */
#ifndef RILL_KERNELS_TERMS_H
#define RILL_KERNELS_TERMS_H

#include "kernels/compact.h"

#include <rill/types.h>

/* Where the terms of n <= RILL_KERNEL_MAX elements go. Each element has its own sum, or may share.
 */
typedef struct rill_adder {
    /* Adds terms[i], which may be any double, to that component of the sum of element i. */
    rill_status (*add)(const struct rill_adder *self, size_t component, const double *terms,
                       size_t n);
    /* The spill of the first component of the sum of element i. */
    rill_spill **(*spill)(const struct rill_adder *self, size_t i);
} rill_adder;

/* Adds numbers of any kind to component 0, in one call of `add`, or two for long integers. */
rill_status rill_add_numbers(const rill_adder *to, const void *in, rill_kind kind, size_t n);

/* These add unrounded squares of numbers of any kind, and each x[i] * y[i], to both components, or
 * to component 0 alone for squares that one double holds. What is not finite goes to component 0 as
 * a term, and only a product that two doubles cannot hold goes to a spill. */
rill_status rill_add_squares(const rill_adder *to, const void *in, rill_kind kind, size_t n);
rill_status rill_add_products(const rill_adder *to, const double *x, const double *y, size_t n);

#endif

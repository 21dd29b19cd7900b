/* The value inside a rill_total. */
#ifndef RILL_KERNELS_TOTAL_H
#define RILL_KERNELS_TOTAL_H

#include "kernels/exact.h"

#include <rill/loop.h>

/* The part of a total that any code may add to. */
rill_wide *rill_total_wide(rill_total *total);

/* The whole value, which is in the total itself or, if some terms still wait, in `room`. */
const rill_wide *rill_total_value(const rill_total *total, rill_exact *room);

#endif

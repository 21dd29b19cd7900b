/* The inside of a compact sum's spill, for the files that implement that sum. */
#ifndef RILL_KERNELS_SPILL_H
#define RILL_KERNELS_SPILL_H

#include "kernels/compact.h"

enum { RILL_SPILL_LEVELS = 6 }; /* with malloc's header, a spill takes 64 bytes */

/* All of it is finite. */
struct rill_spill {
    double level[RILL_SPILL_LEVELS];
    rill_wide *wide; /* null until needed */
};

/* Adds a finite x. */
rill_status rill_spill_add(rill_spill **spill, double x);

#endif

/* The choice of instruction set. */
#ifndef RILL_BASE_ISA_H
#define RILL_BASE_ISA_H

#include <rill/system.h>

/* The best that this processor runs, whatever RILL_ISA says. AVX2 comes with FMA, BMI2 and POPCNT,
 * and AVX-512 is F, DQ, BW, VL and CD. */
rill_isa rill_best_isa(void);

/* Fails if RILL_ISA holds an unknown name. */
rill_status rill_isa_check(void);

/* For tests: makes `isa`, capped by the processor, the active one. No stream may exist. */
void rill_isa_force(rill_isa isa);

#endif

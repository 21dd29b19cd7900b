/* The choice of instruction set. */
#ifndef RILL_BASE_ISA_H
#define RILL_BASE_ISA_H

#include <rill/system.h>

#include <stdatomic.h>
#include <stdint.h>

extern _Atomic int32_t rill_chosen_isa; /* negative until it is chosen */

/* rill_active_isa, inline for the code that asks once a batch. */
static inline rill_isa rill_isa_now(void) {
    /* Relaxed: nothing else is read on the strength of it. */
    const int32_t chosen = atomic_load_explicit(&rill_chosen_isa, memory_order_relaxed);
    return chosen < 0 ? rill_active_isa() : (rill_isa)chosen;
}

/* The best that this processor runs, whatever RILL_ISA says. AVX2 comes with FMA, BMI2 and POPCNT,
 * and AVX-512 is F, DQ, BW, VL and CD. */
rill_isa rill_best_isa(void);

/* Fails if RILL_ISA holds an unknown name. */
rill_status rill_isa_check(void);

/* For tests: makes `isa`, capped by the processor, the active one. No stream may exist. */
void rill_isa_force(rill_isa isa);

#endif

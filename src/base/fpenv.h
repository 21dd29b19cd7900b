/* The default floating-point environment, for the length of a task. Exact sums need round to
 * nearest and subnormals, vectorised branches need masked traps, and workers do not inherit the
 * caller's settings. */
#ifndef RILL_BASE_FPENV_H
#define RILL_BASE_FPENV_H

#include <stdint.h>

#ifdef __x86_64__

/* fegetenv and fesetenv cost as much as a whole small pipeline, so only the two control registers
 * are touched, and only if they differ. */
typedef struct rill_fpenv {
    uint32_t sse;
    uint16_t x87;
} rill_fpenv;

enum { RILL_SSE_DEFAULT = 0x1f80, RILL_SSE_RAISED = 0x3f, RILL_X87_DEFAULT = 0x37f };

static inline void rill_fpenv_enter(rill_fpenv *saved) {
    const uint32_t sse = RILL_SSE_DEFAULT;
    const uint16_t x87 = RILL_X87_DEFAULT;
    __asm__ volatile("stmxcsr %0\n\tfnstcw %1" : "=m"(saved->sse), "=m"(saved->x87) : : "memory");
    if ((saved->sse & ~(uint32_t)RILL_SSE_RAISED) != sse)
        __asm__ volatile("ldmxcsr %0" : : "m"(sse) : "memory");
    if (saved->x87 != x87) __asm__ volatile("fldcw %0" : : "m"(x87) : "memory");
}

static inline void rill_fpenv_leave(const rill_fpenv *saved) {
    __asm__ volatile("ldmxcsr %0" : : "m"(saved->sse) : "memory");
    /* A raised x87 flag would trap as soon as the caller's control word unmasked it. */
    if (saved->x87 != RILL_X87_DEFAULT)
        __asm__ volatile("fnclex\n\tfldcw %0" : : "m"(saved->x87) : "memory");
}

#else

#include <fenv.h>

typedef fenv_t rill_fpenv;

static inline void rill_fpenv_enter(rill_fpenv *saved) {
    (void)fegetenv(saved);
    (void)fesetenv(FE_DFL_ENV);
}

static inline void rill_fpenv_leave(const rill_fpenv *saved) {
    (void)fesetenv(saved);
}

#endif

#endif

/* The default floating-point environment. Exact sums need round to nearest and subnormals,
 * vectorised branches need masked traps, workers do not inherit the caller's settings, and the
 * caller's code may leave anything behind.
 *
 * fegetenv and fesetenv cost as much as a whole small pipeline, so where the registers are known
 * they are read directly, and written only if they differ. */
#ifndef RILL_BASE_FPENV_H
#define RILL_BASE_FPENV_H

#include <rill/status.h>

#include <stdint.h>

#ifdef __x86_64__

typedef struct rill_fpenv {
    uint32_t sse;
    uint16_t x87;
} rill_fpenv;

enum { RILL_SSE_DEFAULT = 0x1f80, RILL_SSE_RAISED = 0x3f, RILL_X87_DEFAULT = 0x37f };

static inline void rill_fpenv_read(rill_fpenv *now) {
    __asm__ volatile("stmxcsr %0\n\tfnstcw %1" : "=m"(now->sse), "=m"(now->x87) : : "memory");
}

static inline void rill_set_sse(uint32_t word) {
    __asm__ volatile("ldmxcsr %0" : : "m"(word) : "memory");
}

/* A raised flag would trap under a word that unmasks it, be that the old one or the new. */
static inline void rill_set_x87(uint16_t word) {
    __asm__ volatile("fnclex\n\tfldcw %0" : : "m"(word) : "memory");
}

static inline void rill_fpenv_enter(rill_fpenv *saved) {
    rill_fpenv_read(saved);
    if (__builtin_expect((saved->sse & ~(uint32_t)RILL_SSE_RAISED) != RILL_SSE_DEFAULT, 0))
        rill_set_sse(RILL_SSE_DEFAULT);
    if (__builtin_expect(saved->x87 != RILL_X87_DEFAULT, 0)) rill_set_x87(RILL_X87_DEFAULT);
}

static inline void rill_fpenv_leave(const rill_fpenv *saved) {
    rill_fpenv now;
    rill_fpenv_read(&now);
    if (now.sse != saved->sse) rill_set_sse(saved->sse);
    if (now.x87 != saved->x87) rill_set_x87(saved->x87);
}

static inline void rill_fpenv_mend(void) {
    rill_fpenv left;
    rill_fpenv_enter(&left);
}

#elif defined __aarch64__

typedef struct rill_fpenv {
    uint64_t control; /* 0 by default */
    uint64_t raised;
} rill_fpenv;

/* Returns what it was. */
static inline uint64_t rill_set_fpcr(uint64_t word) {
    uint64_t was;
    __asm__ volatile("mrs %0, fpcr" : "=r"(was) : : "memory");
    if (__builtin_expect(was != word, 0)) __asm__ volatile("msr fpcr, %0" : : "r"(word) : "memory");
    return was;
}

static inline uint64_t rill_fpsr(void) {
    uint64_t raised;
    __asm__ volatile("mrs %0, fpsr" : "=r"(raised) : : "memory");
    return raised;
}

static inline void rill_fpenv_enter(rill_fpenv *saved) {
    saved->control = rill_set_fpcr(0);
    saved->raised = rill_fpsr();
}

static inline void rill_fpenv_leave(const rill_fpenv *saved) {
    (void)rill_set_fpcr(saved->control);
    if (rill_fpsr() != saved->raised)
        __asm__ volatile("msr fpsr, %0" : : "r"(saved->raised) : "memory");
}

static inline void rill_fpenv_mend(void) {
    (void)rill_set_fpcr(0);
}

#else

#include <fenv.h>

typedef fenv_t rill_fpenv;

static inline void rill_fpenv_mend(void) {
    (void)fesetenv(FE_DFL_ENV);
}

static inline void rill_fpenv_enter(rill_fpenv *saved) {
    (void)fegetenv(saved);
    rill_fpenv_mend();
}

static inline void rill_fpenv_leave(const rill_fpenv *saved) {
    (void)fesetenv(saved);
}

#endif

/* Every call of the caller's code goes through one of these two. */

/* For code that is only ever called in the default environment: takes its status as it returns, and
 * undoes any change of mode. A batch that is run in pieces needs it after the last one alone. */
static inline rill_status rill_mended(rill_status status) {
    rill_fpenv_mend();
    return status;
}

/* Runs a statement in the default environment, and then puts back whichever there was. */
#define RILL_IN_DEFAULT_FPENV(...)      \
    do {                                \
        rill_fpenv outer_fpenv;         \
        rill_fpenv_enter(&outer_fpenv); \
        __VA_ARGS__;                    \
        rill_fpenv_leave(&outer_fpenv); \
    } while (0)

#endif

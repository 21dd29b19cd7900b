#ifndef RILL_BASE_CLOCK_H
#define RILL_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

static inline uint64_t rill_read_clock(clockid_t clock) {
    struct timespec t;
    (void)clock_gettime(clock, &t);
    return (uint64_t)t.tv_sec * 1000000000U + (uint64_t)t.tv_nsec;
}

/* Monotonic nanoseconds. */
static inline uint64_t rill_now(void) {
    return rill_read_clock(CLOCK_MONOTONIC);
}

/* A number that changes every few milliseconds, and is far cheaper to read. */
static inline uint64_t rill_tick(void) {
    return rill_read_clock(CLOCK_MONOTONIC_COARSE);
}

/* The nanoseconds for which the calling thread has had a processor. It is a system call. */
static inline uint64_t rill_cpu_now(void) {
    return rill_read_clock(CLOCK_THREAD_CPUTIME_ID);
}

#endif

/* The parts of the proof, and the instrument that they share. */
#ifndef RILL_TESTS_GUEST_PROOF_H
#define RILL_TESTS_GUEST_PROOF_H

#include "tests/guest/judge.h"

#include <rill.h>

/* The usual array: UNITS huge pages of doubles. */
enum {
    UNITS = 16,
    BYTES = UNITS * HUGE_PAGE,
    PAGES = BYTES / PAGE,
    PER_PAGE = PAGE / sizeof(double),
    ELEMENTS = PAGES * PER_PAGE,
    HOME_PERCENT = 90
};

/* Who read a stream's elements. */
typedef struct readers {
    _Atomic size_t elements;
    _Atomic size_t at_home; /* read by a CPU whose home holds their page */
    _Atomic size_t by_cpu[MAX_CPUS];
} readers;

void require_ok(rill_status status);

/* Sleeps in proportion to the elements that this thread has handled. Emulated CPUs get very uneven
 * slices of time, and sleeping is the one thing that they all do at the same speed. */
void keep_pace(size_t elements);

/* Runs a stream of doubles in parallel, and judges the pages of the batches that it hands over. */
void watch(rill_stream *s, readers *out);
double percent_at_home(const readers *r);

/* Brings the usual array into memory, and starts its page p with the value p. */
double *touched(double *x);

/* A touched array for munmap(), with its first block on the last CPU's home. */
double *reversed_array(void);

void prove_reading_at_home(void);
void prove_whole_team(void);
void prove_worker_memory(void);
void prove_tables(void);
void prove_allocation(void);
void report_unbound(void);
void prove_mask_obeyed(void);

#endif

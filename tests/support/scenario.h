/* Ways to put a scenario under strain, and to see who ran it. */
#ifndef RILL_TESTS_SCENARIO_H
#define RILL_TESTS_SCENARIO_H

#include "tests/support/harness.h"

#include <stdatomic.h>

/* Runs the scenario, sequentially and on 3 threads, with each of its allocations failing in turn.
 * It must then return RILL_ERR_NO_MEMORY or cope. It checks its own result when it succeeds. */
void fail_each_allocation(rill_status (*scenario)(int threads));

void sleep_microseconds(long microseconds);

/* Counts calls by OpenMP thread number. */
typedef struct visits {
    atomic_int by_thread[256];
} visits;

void visit(visits *v);
int visiting_threads(visits *v);
int total_visits(visits *v);

/* Waits, for ten seconds at most, until `threads` threads have visited. */
void await_visitors(visits *v, int threads);

#endif

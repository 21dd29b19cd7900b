/* Every kind of operation, with known results, for any thread to run. */
#ifndef RILL_TESTS_HOSTS_PIPELINES_H
#define RILL_TESTS_HOSTS_PIPELINES_H

#include "tests/support/harness.h"

/* Call it first, on the main thread. */
void pipelines_prepare(void);

/* Runs random pipelines and the battery, and prints what is wrong. */
bool pipelines_hold(int threads);

#endif

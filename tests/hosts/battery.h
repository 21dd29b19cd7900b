/* The operations that random pipelines leave out, on numbers that span all of the doubles. */
#ifndef RILL_TESTS_HOSTS_BATTERY_H
#define RILL_TESTS_HOSTS_BATTERY_H

#include "tests/support/harness.h"

/* Makes the data, and takes each result from a sequential run in the default floating-point
 * environment. Call it on the main thread. */
void battery_prepare(void);

/* Returns the name of an operation that now fails or gives other bits, or null. */
const char *battery_fault(int threads);

#endif

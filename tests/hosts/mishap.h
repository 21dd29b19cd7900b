/* Things that happen to a file while a stream of its doubles is running. */
#ifndef RILL_TESTS_HOSTS_MISHAP_H
#define RILL_TESTS_HOSTS_MISHAP_H

#include "tests/support/harness.h"

enum { MISHAP_COUNT = 1 << 19 };

typedef enum mishap { SHRINKS, IS_OVERWRITTEN, CANNOT_BE_READ, MISHAPS } mishap;

void befall(mishap what, const char *path);

/* Checks that each mishap gives RILL_ERR_IO, the file's name and no result. `write` makes a file of
 * these MISHAP_COUNT values anew, and returns its path. */
void check_mishaps(const char *(*write)(const double *values), rill_stream (*of)(const char *path));

#endif

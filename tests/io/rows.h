/* The manifest of other people's files, which has their exact results. */
#ifndef RILL_TESTS_ROWS_H
#define RILL_TESTS_ROWS_H

#include "tests/support/harness.h"

enum { NAME, VARIABLE, VIEW, DTYPE = 7, COUNT = 9, NOT_FINITE, SUM, MIN = 13, MAX, MEAN, COLUMNS };

/* Calls `check` for each row whose name holds `ending`, with its file's path, on every number of
 * threads. There must be at least `fewest`. */
void check_rows(const char *ending, int fewest,
                void (*check)(char *const *row, const char *path, int threads));

/* Of the finite values. */
void check_summary(char *const *row, const rill_summary *got);

#endif

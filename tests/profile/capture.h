/* Catches what goes to standard error, write by write, and reads figures out of it. */
#ifndef RILL_TESTS_PROFILE_CAPTURE_H
#define RILL_TESTS_PROFILE_CAPTURE_H

#include "tests/support/harness.h"

/* A figure that is printed as "-". */
enum { DASH = -1 };

void capture_start(void);

/* The same, with RILL_PROFILE=1. The process must not yet have run a terminal without it. */
void profile_start(void);

/* Returns the number of writes. */
int capture_stop(void);

const char *captured(void);

/* The number after the first `words`, or -1. */
double number_after(const char *words);

/* Whether some row has these counts and a label that starts with `label`, indent included. */
bool has_row(int64_t in, int64_t out, const char *label);

#define CHECK_ROW(in, out, label) \
    CHECK_THAT(has_row(in, out, label), "no such row \"%s\" in\n%s", label, captured())
#define CHECK_SAYS(words) \
    CHECK_THAT(strstr(captured(), words) != NULL, "no \"%s\" in\n%s", words, captured())

#endif

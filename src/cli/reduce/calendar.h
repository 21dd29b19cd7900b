/* CF's times: "days since 2001-01-01", in each of its calendars. */
#ifndef RILL_CLI_REDUCE_CALENDAR_H
#define RILL_CLI_REDUCE_CALENDAR_H

#include "cli/reduce/field.h"

typedef struct reduce_clock {
    const char *units;
    const char *calendar; /* null for the standard one */
} reduce_clock;

/* Whether they have the form "STEP since ORIGIN". False for null. */
bool reduce_units_are_time(const char *units);

/* Makes times that are on one clock read on another. Both have such units. Equal
 * texts always convert, however odd they are. Otherwise it fails for what is not understood, or is
 * not the same on all days. */
rill_status reduce_rebase(reduce_numbers *times, reduce_clock from, reduce_clock to);

reduce_clock reduce_clock_of(const reduce_variable *v);

#endif

/* What a coordinate variable says about its cells. */
#ifndef RILL_CLI_REDUCE_AXIS_H
#define RILL_CLI_REDUCE_AXIS_H

#include "cli/reduce/field.h"

bool reduce_is_time(const reduce_variable *coordinate);
bool reduce_is_latitude(const reduce_variable *coordinate);
bool reduce_is_longitude(const reduce_variable *coordinate);

/* 180 degrees, in the units of an angle. */
long double reduce_half_turn(const reduce_variable *coordinate);

/* Whether its numbers spell dates, as 20010131.5, so that they cannot be subtracted. */
bool reduce_spells_dates(const reduce_variable *coordinate);

/* Whether it holds the times of a first dimension that is named so, and has no coordinate. */
bool reduce_tells_time(const reduce_field *field, const reduce_variable *auxiliary);

typedef struct reduce_span {
    long double low;
    long double high;
} reduce_span;

/* Of those that are not missing. Both ends are NaN if all are. */
reduce_span reduce_span_of(const reduce_numbers *numbers);

/* Whether the lower cells reach into the higher ones. */
bool reduce_bounds_overlap(const reduce_numbers *low, const reduce_numbers *high);

/* Adds whole turns to longitudes and their bounds, so that 350, 0, 10 goes on rising. */
void reduce_unwrap(reduce_variable *coordinate);

/* The same, and joins the two sides of a region such as 0, 10, 340, 350, which then has no order.
 */
void reduce_gather(reduce_variable *coordinate);

/* Writes the length of each cell, or for a latitude the difference of its edges' sines. Returns
 * null, or why it cannot, as words that follow the coordinate's name. */
const char *reduce_extents(const reduce_field *field, size_t axis, double *out);

#endif

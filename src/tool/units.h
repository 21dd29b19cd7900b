/* Whether files agree on their units. */
#ifndef RILL_TOOL_UNITS_H
#define RILL_TOOL_UNITS_H

#include <rill/dataset.h>

/* Its `units` attribute, or null if that is absent or blank. The dataset may be null. */
const char *cli_units_of(const rill_dataset *dataset);

/* They are compared as text, apart from spaces at the ends. Null agrees with all. */
bool cli_units_differ(const char *a, const char *b);

#endif

/* The formats that this build reads. */
#ifndef RILL_TOOL_FORMATS_H
#define RILL_TOOL_FORMATS_H

#include <rill/dataset.h>

/* For --help. */
extern const char cli_format_names[];

/* Ends with null. */
const rill_format *const *cli_formats(void);

/* Whether its format holds one array, which has no name. */
bool cli_is_nameless(const rill_catalog *catalog);

#endif

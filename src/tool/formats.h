/* The formats that this build reads. */
#ifndef RILL_TOOL_FORMATS_H
#define RILL_TOOL_FORMATS_H

#include "tool/options.h"

#include <rill/dataset.h>

/* For --help. */
extern const char cli_format_names[];

/* What the command line says about reading, with every format that was built. */
rill_dataset_options cli_dataset_options(const cli_options *options);

/* Whether its format holds one array, which has no name. */
bool cli_is_nameless(const rill_catalog *catalog);

#endif

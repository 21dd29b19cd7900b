/* The label of a part that the tool saves. Its first line rebuilds the command for `rill merge`,
 * and the rest tells one job from another. docs/part-format.md describes it. */
#ifndef RILL_CLI_LABEL_H
#define RILL_CLI_LABEL_H

#include "cli/options.h"

/* For free(), or null if there is no memory. */
char *cli_label_write(const cli_options *options);

/* Sets the command and its own options. False if the label is not the tool's. */
bool cli_label_read(const char *label, cli_options *options);

#endif

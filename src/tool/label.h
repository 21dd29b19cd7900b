/* The label of a part that the tool saves. Its first line rebuilds the command for `rill merge`,
 * and the rest tells one job from another. docs/part-format.md describes it. */
#ifndef RILL_TOOL_LABEL_H
#define RILL_TOOL_LABEL_H

#include "tool/options.h"

#include <stdio.h>

void cli_label_write(FILE *out, const cli_options *options);

/* The line that stands for a file, and whether a label has one for a file of those contents. */
void cli_label_write_file(FILE *out, const char *path);
bool cli_label_has_file(const char *label, const char *path);

/* Sets the command and its own options. False unless it is among `commands`, which end in null. */
bool cli_label_read(const char *label, const cli_command *const *commands, cli_options *options);

#endif

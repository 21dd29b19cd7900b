/* From the operands to a stream of this process's values, with what a user should hear of them. */
#ifndef RILL_TOOL_OPENING_H
#define RILL_TOOL_OPENING_H

#include "tool/input.h"

/* Sets `values` and `own_files`. Free *files even if the stream has failed. */
void cli_open_files(cli_input *input, cli_files *files);

#endif

/* From the operands to a stream of this process's values, with what a user should hear of them. */
#ifndef RILL_TOOL_OPENING_H
#define RILL_TOOL_OPENING_H

#include "tool/input_data.h"

/* Sets `values` and `own_files`. Free *files even if the stream has failed. */
void cli_open_files(cli_input *input, cli_files *files);

/* Whether the ranks compare their notes on the files. */
bool cli_compares_ranks(const cli_options *options);

/* As cli_notes_add, for a file that other shards or ranks read too. */
rill_status cli_input_note(cli_input *input, const char *path);

#endif

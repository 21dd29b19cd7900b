/* The stream that every aggregating command starts from, and the one way to run it. */
#ifndef RILL_TOOL_INPUT_H
#define RILL_TOOL_INPUT_H

#include "tool/input_data.h"

/* Unless `missing` is null, cli_input_collect counts the missing values there, whatever --where
 * says. It and `input` must stay in place until cli_input_finish. */
void cli_input_open(cli_input *input, const cli_options *options, uint64_t *missing);
void cli_input_open_as(cli_input *input, const cli_options *options, uint64_t *missing,
                       cli_reading reading);

/* For an input that may not have been run. It is harmless after cli_input_finish. */
void cli_input_close(cli_input *input);

/* Takes the status of the terminal, closes the input, reports any failure, and returns the exit
 * status. */
int cli_input_finish(cli_input *input, rill_status status);

/* Runs the input into a collector, as rill_collect does, and finishes it. That covers the other
 * ranks, or the saved parts under `rill merge`. Under --save it returns CLI_SAVED, with no result.
 */
int cli_input_collect(cli_input *input, rill_collector *collector, void *result, size_t size);

#endif

/* The stream that every aggregating command starts from, and the one way to run it. */
#ifndef RILL_CLI_INPUT_H
#define RILL_CLI_INPUT_H

#include "cli/options.h"
#include "cli/progress.h"

typedef struct cli_input {
    rill_stream values; /* those that the options select; carries any failure to its terminal */
    cli_progress progress;
    const cli_options *options;
    uint64_t *missing;
    uint64_t nans;
    uint64_t masked;
} cli_input;

/* Unless `missing` is null, cli_input_collect counts the missing values there, whatever --where
 * says. It and `input` must stay in place until cli_input_finish. */
void cli_input_open(cli_input *input, const cli_options *options, uint64_t *missing);

/* Takes the status of the terminal, reports any failure, and returns the exit status. */
int cli_input_finish(cli_input *input, rill_status status);

/* Runs the input into a collector, as rill_collect does, and finishes it. That covers the other
 * ranks, or the saved parts under `rill merge`. Under --save it returns CLI_SAVED, with no result.
 */
int cli_input_collect(cli_input *input, rill_collector *collector, void *result, size_t size);

#endif

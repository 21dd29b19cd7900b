/* The stream that every aggregating command starts from. */
#ifndef RILL_CLI_INPUT_H
#define RILL_CLI_INPUT_H

#include "cli/options.h"
#include "cli/progress.h"

typedef struct cli_input {
    rill_stream values; /* without the missing ones; carries any failure to its terminal */
    uint64_t size;      /* with them */
    cli_progress progress;
} cli_input;

/* `input` must stay in place until cli_input_finish. */
void cli_input_open(cli_input *input, const cli_options *options);

/* Takes the status of the terminal, reports any failure, and returns the exit status. */
int cli_input_finish(cli_input *input, rill_status status);

#endif

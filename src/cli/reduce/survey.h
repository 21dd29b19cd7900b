/* Opens the input, and learns what its files hold. */
#ifndef RILL_CLI_REDUCE_SURVEY_H
#define RILL_CLI_REDUCE_SURVEY_H

#include "cli/reduce/job.h"
#include "tool/input.h"

/* Sets the job's axes, kind and field. It is collective, and all ranks fail alike. `input` is to be
 * finished in any case. A position in its stream is a flat index in the field. */
rill_status reduce_survey(reduce_job *job, cli_input *input);

#endif

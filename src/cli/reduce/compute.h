/* Runs the reduction. */
#ifndef RILL_CLI_REDUCE_COMPUTE_H
#define RILL_CLI_REDUCE_COMPUTE_H

#include "cli/reduce/job.h"
#include "tool/input.h"

typedef struct reduce_result {
    reduce_numbers cells; /* doubles, but for the extremes of 64-bit integers */
    const double *counts; /* for those, which cannot be NaN; otherwise null */
} reduce_result;

/* As cli_input_collect, and so also for saved parts. The result is in the job's arena. */
int reduce_compute(reduce_job *job, cli_input *input, reduce_result *out);

bool reduce_is_missing(const reduce_result *result, size_t cell);

#endif

#include "cli/reduce/collapse.h"
#include "cli/reduce/part.h"
#include "cli/reduce/survey.h"
#include "cli/reduce/weights.h"
#include "cli/reduce/write.h"
#include "tool/output.h"
#include "tool/ranks.h"

#include <stdlib.h>

/* Opens the input and describes the result. *tail is for free(). */
static rill_status prepare(reduce_job *job, cli_input *input, char **tail) {
    if (job->options->merging) {
        cli_input_open(input, job->options, NULL);
        return reduce_label_read(job);
    }
    const rill_status status = reduce_survey(job, input);
    if (status) return status;
    const reduce_variable *const weights = job->field.weights;
    if (job->weighted) reduce_weigh(job, &input->values);
    reduce_collapse(job);
    if (!job->options->save) return RILL_OK;
    input->label_tail = *tail = reduce_label_tail(job, weights);
    return *tail ? RILL_OK : rill_fail(RILL_ERR_NO_MEMORY, "out of memory");
}

static int run_job(reduce_job *job) {
    cli_input input;
    reduce_result result;
    char *tail = NULL;
    rill_status status = prepare(job, &input, &tail);
    const int outcome =
        status ? cli_input_finish(&input, status) : reduce_compute(job, &input, &result);
    free(tail);
    if (status || outcome != CLI_SUCCESS) return outcome;
    status = cli_ranks_agree(cli_rank() == 0 ? reduce_write(job, &result) : RILL_OK);
    return status ? cli_library_failure(status) : CLI_SUCCESS;
}

static int run(const cli_options *options) {
    reduce_job job = {.options = options};
    int outcome = options->merging ? CLI_SUCCESS : reduce_job_parse(&job);
    if (outcome == CLI_SUCCESS) outcome = reduce_check_output(&job);
    /* Ranks on other nodes may see other files. */
    const rill_status refused = outcome == CLI_SUCCESS ? RILL_OK : RILL_ERR_ARGUMENT;
    outcome = cli_ranks_agree(refused) ? CLI_WRONG_CALL : run_job(&job);
    reduce_arena_free(&job.arena);
    return outcome;
}

const cli_command cli_reduce = {
    .name = "reduce",
    .summary = "a mean, sum or extreme along dimensions, printed or saved",
    .description = "Reduces a variable along the dimensions of --over, and prints the result or\n"
                   "writes it with -o. Files join along their first dimension; times must be in\n"
                   "order. Missing values are left out with their weights, and a cell that has no\n"
                   "values is missing.\n\n"
                   "  rill reduce sst-*.nc --over time -o mean.nc\n"
                   "  rill reduce sst-*.nc --over lat,lon --extent\n",
    .operands = "FILE...",
    .options =
        CLI_OPTIONS_AGGREGATION | CLI_OPTIONS_PARTS | CLI_OPTIONS_REDUCE | CLI_OPTIONS_OUTPUT,
    .since = CLI_0_2,
    .run = run,
};

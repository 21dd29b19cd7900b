#include "cli/input.h"

#include "cli/output.h"

void cli_input_open(cli_input *input, const cli_options *options, uint64_t *missing) {
    rill_stream *s = &input->values;
    *s = rill_of_files(options->operands, options->operand_count, &options->file);
    if (options->threads)
        rill_threads(s, options->threads);
    else
        rill_parallel(s);
    cli_progress_watch(&input->progress, s);
    rill_drop_nan(s);
    if (missing) rill_count_dropped(s, missing);
    if (options->filtered) cli_interval_keep(&options->where, s);
}

int cli_input_finish(cli_input *input, rill_status status) {
    cli_progress_erase(&input->progress);
    return status == RILL_OK ? CLI_SUCCESS : cli_library_failure(status);
}

int cli_input_collect(cli_input *input, rill_collector *collector, void *result, size_t size) {
    return cli_input_finish(input, rill_collect(&input->values, collector, result, size));
}

#include "cli/input.h"

#include "cli/output.h"

#include <stdio.h>
#include <string.h>

/* To NumPy these two names mean 8 bytes, and any file of those also reads as 8-bit values. */
static void warn_if_ambiguous(const char *dtype) {
    if (!dtype || (strcmp(dtype, "i8") != 0 && strcmp(dtype, "u8") != 0)) return;
    const char *name = dtype[0] == 'u' ? "uint" : "int";
    (void)fprintf(stderr, "rill: reading %s as %s8; for NumPy's '%s', write %s64\n", dtype, name,
                  dtype, name);
}

void cli_input_open(cli_input *input, const cli_options *options) {
    warn_if_ambiguous(options->file.dtype);
    rill_stream *s = &input->values;
    *s = rill_of_files(options->operands, options->operand_count, &options->file);
    if (!rill_stream_size(s, &input->size)) input->size = 0;
    if (options->threads)
        rill_threads(s, options->threads);
    else
        rill_parallel(s);
    cli_progress_watch(&input->progress, s);
    rill_drop_nan(s);
}

int cli_input_finish(cli_input *input, rill_status status) {
    cli_progress_erase(&input->progress);
    return status == RILL_OK ? CLI_SUCCESS : cli_library_failure(status);
}

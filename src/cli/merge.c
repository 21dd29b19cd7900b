#include "tool/label.h"
#include "tool/notes.h"
#include "tool/output.h"

#include <stdlib.h>

/* The command that saved the parts runs again, and takes them for its input. */
static int run_again(const cli_options *options, char *label) {
    static const cli_command *const savers[] = {&cli_stats, &cli_hist, &cli_top, &cli_reduce, NULL};
    (void)cli_notes_cut(label);
    cli_options original = *options;
    original.merging = true;
    original.label = label;
    if (!cli_label_read(label, savers, &original))
        return cli_library_failure(rill_fail(RILL_ERR_FORMAT,
                                             "%s: was saved by another program, not by rill --save",
                                             options->operands[0]));
    if (options->output && original.command != &cli_reduce)
        return cli_wrong_call(&cli_merge, "-o is for the parts of reduce, and these are of %s",
                              original.command->name);
    return original.command->run(&original);
}

static int run(const cli_options *options) {
    char *label = NULL;
    const rill_status status = rill_part_label(options->operands[0], &label);
    const int outcome = status == RILL_OK ? run_again(options, label) : cli_library_failure(status);
    free(label);
    return outcome;
}

const cli_command cli_merge = {
    .name = "merge",
    .summary = "the result of a job array, from the parts that its tasks saved",
    .description =
        "Merges the parts that stats, hist, top or reduce saved with --shard K/N --save\n"
        "PART, and gives exactly what one run would. All N parts are needed, in any order.\n"
        "Parts that saw one file with different modification times are refused.\n",
    .operands = "PART...",
    .options = CLI_OPTIONS_JSON | CLI_OPTIONS_OUTPUT | CLI_OPTIONS_TIMES,
    .run = run,
};

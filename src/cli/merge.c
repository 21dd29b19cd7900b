#include "cli/label.h"
#include "cli/output.h"

#include <stdlib.h>

/* The command that saved the parts runs again, and takes them for its input. */
static int run(const cli_options *options) {
    char *label = NULL;
    const rill_status status = rill_part_label(options->operands[0], &label);
    if (status != RILL_OK) return cli_library_failure(status);
    cli_options original = *options;
    original.merging = true;
    const bool known = cli_label_read(label, &original);
    free(label);
    if (known) return original.command->run(&original);
    return cli_library_failure(rill_fail(RILL_ERR_FORMAT,
                                         "%s: was saved by another program, not by rill --save",
                                         options->operands[0]));
}

const cli_command cli_merge = {
    .name = "merge",
    .summary = "the result of a job array, from the parts that its tasks saved",
    .description =
        "Merges the parts that stats, hist or top saved with --shard K/N --save PART, and\n"
        "prints exactly what one run would. All N parts are needed, in any order.\n",
    .operands = "PART...",
    .options = CLI_OPTIONS_JSON,
    .run = run,
};

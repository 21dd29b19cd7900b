#include "cli/columns.h"
#include "cli/input.h"
#include "cli/output.h"

static void print_ranking(const rill_ranking *r, bool json) {
    const cli_column columns[] = {
        {json ? "values" : "value", r->type.kind, r->values, r->count},
        {json ? "positions" : "position", RILL_U64, r->positions, r->count},
    };
    if (json)
        cli_print_json(columns, 2, NULL, 0);
    else
        cli_print_columns(columns, 2, false);
}

static int run(const cli_options *options) {
    cli_input input;
    rill_ranking ranking;
    cli_input_open(&input, options, NULL);
    rill_collector *best =
        (options->smallest ? rill_ranking_bottom : rill_ranking_top)(options->count, NULL, NULL);
    const int status = cli_input_collect(&input, best, &ranking, sizeof ranking);
    if (status != CLI_SUCCESS) return status;
    print_ranking(&ranking, options->json);
    rill_ranking_free(&ranking);
    return CLI_SUCCESS;
}

const cli_command cli_top = {
    .name = "top",
    .summary = "the largest or smallest values, and where they are",
    .description = "Prints the largest values of .npy or raw files, from the largest down. Equal\n"
                   "values come in order of position, and NaNs are left out. Positions are flat\n"
                   "C-order indexes into the whole files, from 0.\n",
    .operands = "FILE...",
    .options = CLI_OPTIONS_AGGREGATION | CLI_OPTIONS_PARTS | CLI_OPTIONS_TOP,
    .run = run,
};

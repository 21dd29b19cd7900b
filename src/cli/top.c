#include "tool/columns.h"
#include "tool/input.h"
#include "tool/output.h"
#include "tool/positions.h"

#include <unistd.h>

typedef struct found {
    rill_ranking ranking;
    cli_files files;
} found;

static void print_json_list(const char *key, cli_position_printer *print, const found *f) {
    (void)printf(", \"%s\": [", key);
    for (size_t i = 0; i < f->ranking.count; i++) {
        if (i) (void)fputs(", ", stdout);
        print(&f->files, f->ranking.positions[i]);
    }
    (void)putchar(']');
}

static void note_place(void *context, size_t row, int used) {
    const found *const f = context;
    (void)used;
    (void)fputs("  ", stdout);
    cli_print_position(&f->files, f->ranking.positions[row]);
}

static void print_ranking(found *f, bool json) {
    const rill_ranking *const r = &f->ranking;
    const cli_column columns[] = {
        {json ? "values" : "value", r->type.kind, r->values, r->count},
        {json ? "positions" : "position", RILL_U64, r->positions, r->count},
    };
    if (!json) {
        /* Programs that read the table expect two columns. */
        const bool noted = f->files.count && cli_is_terminal(STDOUT_FILENO);
        cli_print_noted_columns(columns, 2, noted ? note_place : NULL, f);
        return;
    }
    cli_begin_json(columns, 2, NULL, 0);
    if (f->files.count) {
        print_json_list("files", cli_print_file, f);
        print_json_list("file_numbers", cli_print_file_number, f);
        print_json_list("coordinates", cli_print_coordinates, f);
    }
    (void)puts("}");
}

static int run(const cli_options *options) {
    cli_input input;
    found f = {0};
    cli_input_open_as(&input, options, NULL, (cli_reading){.files = &f.files});
    rill_collector *best =
        (options->smallest ? rill_ranking_bottom : rill_ranking_top)(options->count, NULL, NULL);
    const int status = cli_input_collect(&input, best, &f.ranking, sizeof f.ranking);
    if (status == CLI_SUCCESS) print_ranking(&f, options->json);
    rill_ranking_free(&f.ranking);
    cli_files_free(&f.files);
    return status;
}

const cli_command cli_top = {
    .name = "top",
    .summary = "the largest or smallest values, and where they are",
    .description = "Prints the largest values of array files, from the largest down. Equal\n"
                   "values come in order of position, and NaNs are left out. Positions are flat\n"
                   "C-order indexes into the whole files, from 0.\n",
    .operands = "FILE...",
    .options = CLI_OPTIONS_AGGREGATION | CLI_OPTIONS_PARTS | CLI_OPTIONS_TOP,
    .run = run,
};

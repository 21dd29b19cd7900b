#include "tool/input.h"
#include "tool/output.h"
#include "tool/positions.h"

#include <unistd.h>

static void print_json_place(const char *key, const cli_files *files, uint64_t position) {
    (void)printf(", \"%s_file\": ", key);
    cli_print_file(files, position);
    (void)printf(", \"%s_file_number\": ", key);
    cli_print_file_number(files, position);
    (void)printf(", \"%s_coordinates\": ", key);
    cli_print_coordinates(files, position);
}

static void print_place(const char *key, const cli_files *files, uint64_t position) {
    (void)printf("%-17s", key);
    cli_print_position(files, position);
    (void)putchar('\n');
}

static void print_summary(const rill_summary *s, uint64_t missing, const cli_files *files,
                          bool json) {
    const bool real = s->kind == RILL_F32 || s->kind == RILL_F64;
    const bool any = s->count > 0;
    const bool several = s->count > 1;
    const cli_row rows[] = {
        {"count", cli_count(s->count)},
        {"missing", cli_count(missing)},
        {"sum", real ? cli_real(s->sum) : cli_integer(s->integer_sum)},
        {"mean", cli_if(any, cli_real(s->mean))},
        {"variance", cli_if(any, cli_real(s->variance))},
        {"sample_variance", cli_if(several, cli_real(s->sample_variance))},
        {"stddev", cli_if(any, cli_real(s->stddev))},
        {"sample_stddev", cli_if(several, cli_real(s->sample_stddev))},
        {"min", cli_if(any, real ? cli_real(s->min) : cli_integer(s->integer_min))},
        {"max", cli_if(any, real ? cli_real(s->max) : cli_integer(s->integer_max))},
        {"argmin", cli_if(any, cli_count(s->argmin))},
        {"argmax", cli_if(any, cli_count(s->argmax))},
    };
    if (json) {
        cli_begin_json(NULL, 0, rows, sizeof rows / sizeof rows[0]);
        if (files->count) print_json_place("argmin", files, any ? s->argmin : UINT64_MAX);
        if (files->count) print_json_place("argmax", files, any ? s->argmax : UINT64_MAX);
        (void)puts("}");
        return;
    }
    cli_print_rows(rows, sizeof rows / sizeof rows[0], false);
    /* Programs that read the table expect only numbers in it. */
    if (!any || !files->count || !cli_is_terminal(STDOUT_FILENO)) return;
    print_place("argmin_place", files, s->argmin);
    print_place("argmax_place", files, s->argmax);
}

static int run(const cli_options *options) {
    cli_input input;
    rill_summary summary;
    uint64_t missing = 0;
    cli_files files = {0};
    cli_input_open_as(&input, options, &missing, (cli_reading){.files = &files});
    const int status = cli_input_collect(&input, rill_summarizing(), &summary, sizeof summary);
    if (status == CLI_SUCCESS) print_summary(&summary, missing, &files, options->json);
    cli_files_free(&files);
    return status;
}

const cli_command cli_stats = {
    .name = "stats",
    .summary = "exact count, sum, mean, variance and extremes",
    .description = "Prints the count, sum, mean, variance and extremes of array files.\n"
                   "Each is exact, rounded once, and the same on any number of threads.\n"
                   "Several files count as one array. NaNs are left out and counted as missing.\n"
                   "Positions are flat C-order indexes into the whole files, from 0.\n",
    .operands = "FILE...",
    .options = CLI_OPTIONS_AGGREGATION | CLI_OPTIONS_PARTS,
    .run = run,
};

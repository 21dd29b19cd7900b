#include "tool/columns.h"
#include "tool/input.h"
#include "tool/output.h"

#include <stdlib.h>
#include <string.h>

/* `values` is null if there was no data. */
static void print_quantiles(const double *at, const double *values, size_t n, bool json) {
    const cli_column columns[] = {
        {json ? "quantiles" : "quantile", RILL_F64, at, n},
        {json ? "values" : "value", RILL_F64, values, n},
    };
    if (json)
        cli_print_json(columns, 2, NULL, 0);
    else
        cli_print_columns(columns, 2, false);
}

static bool parse_fractions(const char *text, double *out, size_t n) {
    for (size_t i = 0; i < n; i++) {
        char *end;
        out[i] = strtod(text, &end);
        if (end == text || !(out[i] >= 0 && out[i] <= 1)) return false;
        end += strspn(end, " \t");
        if (*end != (i + 1 < n ? ',' : '\0')) return false;
        text = end + 1;
    }
    return true;
}

/* The terminal rereads the files, where the collector would keep every value. */
static int find_quantiles(const cli_options *options, const double *at, double *values, size_t n) {
    cli_input input;
    cli_input_open(&input, options, NULL);
    const rill_status found = rill_quantiles(&input.values, at, n, values);
    const int status = cli_input_finish(&input, found == RILL_ERR_EMPTY ? RILL_OK : found);
    if (status == CLI_SUCCESS)
        print_quantiles(at, found == RILL_OK ? values : NULL, n, options->json);
    return status;
}

static int run(const cli_options *options) {
    size_t n = 1;
    for (const char *c = options->at; *c; c++) n += *c == ',';
    double *at = calloc(2 * n, sizeof *at);
    if (!at) return cli_library_failure(rill_fail(RILL_ERR_NO_MEMORY, "out of memory"));
    const int status =
        parse_fractions(options->at, at, n)
            ? find_quantiles(options, at, at + n, n)
            : cli_wrong_call(options->command,
                             "--at takes fractions from 0 to 1, such as 0.5,0.99, not '%s'",
                             options->at);
    free(at);
    return status;
}

const cli_command cli_quantile = {
    .name = "quantile",
    .summary = "exact quantiles and the median",
    .description =
        "Prints exact quantiles of array files, by NumPy's default (linear) rule.\n"
        "NaNs are left out. The files are read a few times, and need not fit in memory.\n",
    .operands = "FILE...",
    .options = CLI_OPTIONS_AGGREGATION | CLI_OPTIONS_QUANTILE,
    .run = run,
};

#include "tool/columns.h"
#include "tool/edges.h"
#include "tool/input.h"
#include "tool/output.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void print_histogram(const rill_histogram *h, uint64_t missing, bool json) {
    const cli_row rest[] = {
        {"below", cli_count(h->below)},
        {"above", cli_count(h->above)},
        {"missing", cli_count(missing)},
    };
    if (json) {
        const cli_column lists[] = {
            {"edges", RILL_F64, h->edges, h->bins + 1},
            {"counts", RILL_U64, h->counts, h->bins},
        };
        cli_print_json(lists, 2, rest, 3);
        return;
    }
    const cli_column columns[] = {
        {"from", RILL_F64, h->edges, h->bins},
        {"to", RILL_F64, h->edges + 1, h->bins},
        {"count", RILL_U64, h->counts, h->bins},
    };
    cli_print_columns(columns, 3, true);
    (void)putchar('\n');
    cli_print_rows(rest, 3, false);
}

/* Takes each side that --range leaves open from the finite values, or under --log from the positive
 * ones, in a pass of its own. */
static int find_range(const cli_options *options, rill_bins *bins) {
    const bool has_low = isfinite(bins->low);
    const bool has_high = isfinite(bins->high);
    if (has_low && has_high) return CLI_SUCCESS;
    cli_input input;
    rill_summary found;
    cli_options whole = *options; /* every shard must find the same range */
    whole.shards = 0;
    whole.save = NULL;
    cli_input_open(&input, &whole, NULL);
    rill_keep_finite(&input.values);
    if (options->log) rill_keep_range(&input.values, DBL_TRUE_MIN, DBL_MAX);
    const int status = cli_input_collect(&input, rill_summarizing(), &found, sizeof found);
    if (status != CLI_SUCCESS) return status;
    if (!has_low) bins->low = fmin(found.count ? found.min : options->log ? 1 : 0, bins->high);
    if (!has_high) bins->high = fmax(found.count ? found.max : options->log ? 10 : 1, bins->low);
    return CLI_SUCCESS;
}

/* Only the library knows whether doubles can tell the edges apart, and it needs no data to say. */
static int check_bins(const cli_options *options, rill_bins bins) {
    rill_stream nothing = rill_empty(RILL_TYPE(double));
    rill_histogram unused;
    const rill_status status = rill_to_histogram(&nothing, bins, &unused);
    if (status == RILL_OK) {
        rill_histogram_free(&unused);
        return CLI_SUCCESS;
    }
    if (status != RILL_ERR_ARGUMENT) return cli_library_failure(status);
    return cli_wrong_call(options->command, "change --bins or --range: %s", rill_last_error());
}

/* *edges is the caller's to free. */
static int space_by_ratio(const cli_options *options, rill_bins *bins, double **edges) {
    const size_t n = bins->count;
    const bool single = bins->low == bins->high;
    const double low = single ? fmax(bins->low / 2, DBL_TRUE_MIN) : bins->low;
    const double high = single ? fmin(bins->high * 2, DBL_MAX) : bins->high;
    bool distinct = n > 0 && n <= RILL_MAX_BINS && low < high;
    if (distinct && !(*edges = calloc(n + 1, sizeof **edges)))
        return cli_library_failure(rill_fail(RILL_ERR_NO_MEMORY, "out of memory"));
    if (distinct) cli_geometric_edges(low, high, n, *edges);
    for (size_t i = 0; distinct && i < n; i++) distinct = (*edges)[i] < (*edges)[i + 1];
    *bins = rill_explicit_bins(n, *edges);
    if (distinct) return CLI_SUCCESS;
    return cli_wrong_call(options->command,
                          "change --bins or --range: the edges of %zu bins from %.17g to %.17g "
                          "do not all differ as doubles",
                          n, low, high);
}

static int run(const cli_options *options) {
    rill_bins bins = rill_uniform_bins(options->bins, options->range.low, options->range.high);
    if (options->log && (bins.high <= 0 || (isfinite(bins.low) && bins.low <= 0)))
        return cli_wrong_call(options->command, "--log needs a --range above 0");
    cli_input input;
    rill_histogram histogram;
    uint64_t missing = 0;
    double *edges = NULL;
    cli_options settled = *options; /* as a saved part records them */
    /* Opened before the range is found, it fails if a file changes between the two passes. */
    cli_input_open(&input, &settled, &missing);
    int status = find_range(options, &bins);
    settled.range.low = bins.low;
    settled.range.high = bins.high;
    if (status == CLI_SUCCESS)
        status = options->log ? space_by_ratio(options, &bins, &edges) : check_bins(options, bins);
    if (status == CLI_SUCCESS)
        status = cli_input_collect(&input, rill_binning(bins), &histogram, sizeof histogram);
    cli_input_close(&input);
    free(edges);
    if (status != CLI_SUCCESS) return status;
    print_histogram(&histogram, missing, options->json);
    rill_histogram_free(&histogram);
    return CLI_SUCCESS;
}

const cli_command cli_hist = {
    .name = "hist",
    .summary = "a histogram, drawn as bars on a terminal",
    .description =
        "Counts the values of array files in bins of equal width. As in NumPy, a\n"
        "bin holds its lower edge, and the last bin its upper edge too. Values outside\n"
        "are counted as below or above, and NaNs as missing. Without both ends of\n"
        "--range, the files are read twice. Under --log the range is that of the values\n"
        "above 0, and the others count as below.\n",
    .operands = "FILE...",
    .options = CLI_OPTIONS_AGGREGATION | CLI_OPTIONS_PARTS | CLI_OPTIONS_HIST,
    .run = run,
};

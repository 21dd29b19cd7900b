#include "cli/columns.h"
#include "cli/input.h"
#include "cli/output.h"

#include <math.h>
#include <stdio.h>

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

/* Takes each side that --range leaves open from the finite values, in a pass of its own. */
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
    const int status = cli_input_collect(&input, rill_summarizing(), &found, sizeof found);
    if (status != CLI_SUCCESS) return status;
    if (!has_low) bins->low = fmin(found.count ? found.min : 0, bins->high);
    if (!has_high) bins->high = fmax(found.count ? found.max : 1, bins->low);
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

static int run(const cli_options *options) {
    rill_bins bins = rill_uniform_bins(options->bins, options->range.low, options->range.high);
    cli_input input;
    rill_histogram histogram;
    uint64_t missing = 0;
    cli_options settled = *options; /* as a saved part records them */
    /* Opened before the range is found, it fails if a file changes between the two passes. */
    cli_input_open(&input, &settled, &missing);
    int status = find_range(options, &bins);
    if (status == CLI_SUCCESS) status = check_bins(options, bins);
    if (status != CLI_SUCCESS) {
        rill_close(&input.values);
        return status;
    }
    settled.range.low = bins.low;
    settled.range.high = bins.high;
    status = cli_input_collect(&input, rill_binning(bins), &histogram, sizeof histogram);
    if (status != CLI_SUCCESS) return status;
    print_histogram(&histogram, missing, options->json);
    rill_histogram_free(&histogram);
    return CLI_SUCCESS;
}

const cli_command cli_hist = {
    .name = "hist",
    .summary = "a histogram, drawn as bars on a terminal",
    .description = "Counts the values of .npy or raw files in bins of equal width. As in NumPy, a\n"
                   "bin holds its lower edge, and the last bin its upper edge too. Values outside\n"
                   "are counted as below or above, and NaNs as missing. Without both ends of\n"
                   "--range, the files are read twice.\n",
    .operands = "FILE...",
    .options = CLI_OPTIONS_AGGREGATION | CLI_OPTIONS_PARTS | CLI_OPTIONS_HIST,
    .run = run,
};

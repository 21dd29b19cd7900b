/* Usage: field FILE.npy
 *
 * Writes a temperature field with gaps, then summarises the file on one thread and on all. */
#include <inttypes.h>
#include <math.h>
#include <omp.h>
#include <rill.h>
#include <stdio.h>

enum { ROWS = 4096, COLUMNS = 4096, RUNS = 5 };

/* In kelvin: warm at the equator, with waves along each latitude. NaN marks a missing reading. */
static double temperature(int row, int column) {
    if ((row * 31 + column * 17) % 101 == 0) return NAN;
    const double latitude = 2.0 * row / ROWS - 1, wave = column % 512 / 256.0 - 1;
    return 301.15 - 55.3 * latitude * latitude + 7.7 * wave * (1 - wave * wave);
}

static bool write_field(const char *path) {
    FILE *file = fopen(path, "wb");
    if (!file) return false;
    /* Version 1.0 of the format, with a header that is padded so that the data starts at 128. */
    enum { LENGTH = 118 };
    char header[LENGTH];
    (void)snprintf(header, sizeof header,
                   "{'descr': '%cf8', 'fortran_order': False, 'shape': (%d, %d)}",
                   __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<', ROWS, COLUMNS);
    bool ok = fprintf(file, "\x93NUMPY%c%c%c%c%-*s\n", 1, 0, LENGTH, 0, LENGTH - 1, header) > 0;
    static double line[COLUMNS];
    for (int row = 0; ok && row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) line[column] = temperature(row, column);
        ok = fwrite(line, sizeof line, 1, file) == 1;
    }
    return fclose(file) == 0 && ok;
}

/* The whole job. A failure in any call comes out of the last one. */
static rill_status summarize(const char *path, bool parallel, rill_summary *out) {
    rill_stream s = rill_of_npy(path);
    if (parallel) rill_parallel(&s);
    rill_drop_nan(&s);
    return rill_summarize(&s, out);
}

/* Prints the sum and the rate of the best of a few runs. */
static bool measure(const char *path, bool parallel, rill_summary *out) {
    double best = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        const double start = omp_get_wtime();
        if (summarize(path, parallel, out) != RILL_OK) {
            (void)fprintf(stderr, "%s\n", rill_last_error());
            return false;
        }
        best = fmin(best, omp_get_wtime() - start);
    }
    const double rate = (double)ROWS * COLUMNS / best;
    printf("%7d  %-20.17g  %5.0f million values/s (%.1f GB/s)\n",
           parallel ? omp_get_max_threads() : 1, out->sum, rate / 1e6, rate * 8 / 1e9);
    return true;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        (void)fputs("usage: field FILE.npy\n", stderr);
        return 2;
    }
    if (!write_field(argv[1])) {
        perror(argv[1]);
        return 1;
    }
    printf("Summarising %d x %d temperatures in %s, with %s kernels\n\n", ROWS, COLUMNS, argv[1],
           rill_isa_name(rill_active_isa()));
    printf("threads  %-20s  rate, best of %d\n", "exact sum", RUNS);
    rill_summary one, all;
    if (!measure(argv[1], false, &one) || !measure(argv[1], true, &all)) return 1;

    printf("\ncount    %" PRIu64 " (%" PRIu64 " missing)\n", all.count,
           (uint64_t)ROWS * COLUMNS - all.count);
    printf("mean     %.17g\nstddev   %.17g\n", all.mean, all.stddev);
    printf("min      %.17g at %" PRIu64 "\n", all.min, all.argmin);
    printf("max      %.17g at %" PRIu64 "\n", all.max, all.argmax);
    const bool same = one.sum == all.sum && one.mean == all.mean && one.variance == all.variance;
    printf("\nSum, mean and variance %s on one thread and on all.\n",
           same ? "have the same bits" : "DIFFER");
    return !same;
}

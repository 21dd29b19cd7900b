/* Times made from Amdahl's and Gustafson's laws must give back their serial fraction. */
#include "study/summary.h"
#include "tests/support/harness.h"

#include <math.h>
#include <stdlib.h>

static void add(scale_rows *rows, const char *mode, uint32_t threads, double seconds) {
    const scale_row row = {.names = {"study", "host", "sum", "rill", mode, "close", "blocked"},
                           .size = 1,
                           .ranks = 1,
                           .threads = threads,
                           .seconds = seconds};
    CHECK(scale_rows_add(rows, &row));
}

static void check_law(const scale_series *series, uint32_t base, double serial) {
    CHECK_INT(series->points->row->threads, base);
    CHECK_BITS(scale_speedup(series, base, series->points->median), base);
    CHECK(isnan(scale_serial_fraction(series, series->points)));
    CHECK_INT(series->count, 12 - base + 1);
    for (size_t i = 1; i < series->count; i++) {
        const double got = scale_serial_fraction(series, &series->points[i]);
        CHECK_THAT(fabs(got - serial) < 1e-9, "%s from %u threads: %g, not %g",
                   series->row->names[SCALE_MODE], base, got, serial);
    }
}

TEST(the_serial_fraction_is_recovered_from_any_base) {
    uint64_t seed = 1;
    for (uint32_t base = 1; base <= 8; base++) {
        const double f = random_unit(&seed);
        scale_rows rows = {0};
        for (uint32_t p = 12; p >= base; p--) {
            add(&rows, "weak", p, p / (p - f * (p - 1)));
            add(&rows, "strong", p, f + (1 - f) / p);
        }
        scale_summary summary;
        if (CHECK(scale_summarize(&rows, &summary)) && CHECK_INT(summary.count, 2)) {
            CHECK(scale_row_is(summary.series->row, SCALE_MODE, "weak"));
            check_law(&summary.series[0], base, f);
            check_law(&summary.series[1], base, f);
        }
        scale_summary_free(&summary);
        free(rows.items);
    }
}

TEST(a_point_is_the_median_of_its_repetitions) {
    static const double seconds[] = {100, 1, 4, 2};
    scale_rows rows = {0};
    for (size_t i = 0; i < 4; i++) add(&rows, "strong", 1, seconds[i]);
    for (size_t i = 0; i < 3; i++) add(&rows, "strong", 2, seconds[i]);
    scale_summary summary;
    if (CHECK(scale_summarize(&rows, &summary))) {
        CHECK_BITS(summary.points[0].median, 3);
        CHECK_BITS(summary.points[0].row->seconds, 1);
        CHECK_BITS(summary.points[0].slowest, 100);
        CHECK_BITS(summary.points[1].median, 4);
        CHECK_BITS(scale_speedup(summary.series, 2, 4), 0.75);
    }
    scale_summary_free(&summary);
    free(rows.items);
}

TEST(ranks_count_as_threads_and_are_never_pooled) {
    scale_rows rows = {0};
    for (uint32_t ranks = 4; ranks >= 2; ranks -= 2)
        for (uint32_t threads = 1; threads <= 2; threads++) {
            add(&rows, "strong", threads, 0.25 + 0.75 / (ranks * threads));
            rows.items[rows.count - 1].ranks = ranks;
        }
    scale_summary summary;
    if (CHECK(scale_summarize(&rows, &summary)) && CHECK_INT(summary.series->count, 4)) {
        for (size_t i = 0; i < 4; i++) CHECK_INT(summary.points[i].row->ranks, i < 2 ? 2 : 4);
        CHECK_BITS(scale_speedup(summary.series, 2, summary.points->median), 2);
        for (size_t i = 1; i < 4; i++)
            CHECK(fabs(scale_serial_fraction(summary.series, &summary.points[i]) - 0.25) < 1e-9);
    }
    scale_summary_free(&summary);
    free(rows.items);
}

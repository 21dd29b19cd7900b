/* When the profiler speaks, and that it changes nothing. */
#include "base/memory.h"
#include "tests/profile/capture.h"

#include <string.h>

static int64_t inner_sum(int64_t n) {
    rill_stream a = rill_range(0, n);
    rill_stream b = rill_range(0, 1);
    rill_stream s = rill_concat(&a, &b);
    int64_t sum = -1;
    (void)rill_sum_i64(rill_parallel(&s), &sum);
    return sum;
}

/* clang-format off */
RILL_MAPPER(nested, int64_t, int64_t, x) { return inner_sum(x % 3); }
RILL_MAPPER(below_500, int64_t, int64_t, x) { return RILL_REQUIRE(x < 500) ? -x : 0; }
/* clang-format on */

ISOLATED_TEST(silent) {
    capture_start();
    CHECK_INT(inner_sum(4), 6);
    CHECK_INT(capture_stop(), 0);
    /* The variable has been read. */
    profile_start();
    CHECK_INT(inner_sum(4), 6);
    CHECK_INT(capture_stop(), 0);
}

TEST(unset_empty_and_0_are_off) {
    CHECK(run_isolated("silent", "-uRILL_PROFILE", NULL));
    CHECK(run_isolated("silent", "RILL_PROFILE=", NULL));
    CHECK(run_isolated("silent", "RILL_PROFILE=0", NULL));
}

TEST(terminals_inside_a_kernel_are_silent) {
    FOR_THREADS(t) {
        rill_stream s = rill_range(0, 3000);
        int64_t sum = 0;
        profile_start();
        const rill_status status = rill_sum_i64(on_threads(rill_map(&s, nested, NULL), t), &sum);
        CHECK_INT(capture_stop(), 1);
        CHECK_OK(status);
        CHECK_INT(sum, 1000);
        CHECK_ROW(3000, 3000, "1 map(nested)");
        CHECK_ROW(3000, DASH, "sum");
    }
}

TEST(terminals_in_the_callers_region_each_report) {
    int64_t total = 0;
    profile_start();
#pragma omp parallel for num_threads(3) reduction(+ : total)
    for (int i = 0; i < 6; i++) total += inner_sum(1 << 19);
    CHECK_INT(capture_stop(), 6);
    CHECK_INT(total, 6 * ((int64_t)1 << 18) * ((1 << 19) - 1));
}

TEST(explain_prints_nothing) {
    rill_stream s = rill_range(0, 10);
    char *text = NULL;
    profile_start();
    CHECK_OK(rill_explain(&s, &text));
    CHECK_INT(capture_stop(), 0);
    free(text);
    rill_close(&s);
}

static rill_status sort_below_500(int64_t n, int threads) {
    rill_stream s = rill_range(0, n);
    rill_array array = {0};
    rill_skip(rill_sorted(rill_map(&s, below_500, NULL)), 1);
    const rill_status status = rill_to_array(on_threads(&s, threads), &array);
    if (!status) CHECK_INT(((const int64_t *)array.data)[0], 2 - n);
    rill_array_free(&array);
    return status;
}

TEST(a_failed_terminal_reports_its_status) {
    FOR_THREADS(t) {
        profile_start();
        const rill_status status = sort_below_500(1000, t);
        CHECK_INT(capture_stop(), 1);
        CHECK_INT(status, RILL_ERR_CALLBACK);
        CHECK(!strcmp(rill_last_error(), "map (stage 1): RILL_REQUIRE failed in below_500"));
        CHECK_SAYS(", RILL_ERR_CALLBACK\n");
        CHECK_ROW(DASH, DASH, "3 skip(1): not reached\n");
    }
}

TEST(a_failed_iterator_reports_its_status) {
    rill_stream s = rill_range(500, 600);
    rill_iterator *it = NULL;
    rill_batch batch;
    profile_start();
    CHECK_OK(rill_to_iterator(rill_map(&s, below_500, NULL), &it));
    CHECK_FAILS(rill_iterator_next_batch(it, &batch), RILL_ERR_CALLBACK, "below_500");
    rill_iterator_free(it);
    CHECK_INT(capture_stop(), 1);
    CHECK_SAYS("to_iterator, sequential, RILL_ERR_CALLBACK\n");
}

TEST(the_profiler_without_memory_loses_only_its_report) {
    int lost = 0;
    for (int64_t n = 0, left = -1; left < 0; n++) {
        (void)rill_fail(RILL_ERR_IO, "an older message");
        profile_start();
        (void)rill_fail_allocation_after(n);
        /* One thread, since whether a team is forked, and so what is allocated, depends on timing.
         */
        const rill_status status = sort_below_500(400, 1);
        left = rill_fail_allocation_after(-1);
        CHECK(capture_stop() <= 1);
        CHECK(status == RILL_OK || status == RILL_ERR_NO_MEMORY);
        if (!strstr(captured(), "to_array, no memory for the report\n")) continue;
        lost++;
        CHECK_OK(status);
        CHECK(!strcmp(rill_last_error(), "an older message"));
    }
    /* The profile, its rows and its text. */
    CHECK_INT(lost, 3);
}

TEST(a_part_without_memory_for_rows_counts_in_its_source) {
    int folded = 0;
    for (int64_t n = 0, left = -1; left < 0; n++) {
        profile_start();
        (void)rill_fail_allocation_after(n);
        const int64_t sum = inner_sum(4);
        left = rill_fail_allocation_after(-1);
        CHECK(capture_stop() <= 1);
        if (!strstr(captured(), "further parts")) continue;
        folded++;
        CHECK_INT(sum, 6);
    }
    CHECK_INT(folded, 2);
}

ISOLATED_TEST(two_domains) {
    enum { COUNT = 1 << 21 };
    int64_t *const data = rill_alloc(COUNT, sizeof *data, RILL_PLACE_BLOCKED);
    rill_stream s = rill_of_i64(data, COUNT);
    rill_run_statistics run;
    int64_t sum;
    profile_start();
    CHECK_OK(rill_sum_i64(rill_threads(&s, 2), &sum));
    CHECK_INT(capture_stop(), 1);
    CHECK_OK(rill_last_run(&run));
    CHECK_INT(run.total.placed, COUNT);
    const double error = number_after("home share ") - run.home_share;
    CHECK(error > -0.006 && error < 0.006);
    rill_free(data);
}

TEST(the_home_share_is_that_of_the_statistics) {
    CHECK(run_isolated("two_domains", "HWLOC_SYNTHETIC=numa:2 pu:1", NULL));
}

/* The serial time, the critical path and the cap in a report. They are in processor time, which
 * kernels here use up by the clock itself, so a busy machine changes none of the bounds. */
#include "base/clock.h"
#include "tests/profile/capture.h"

#include <string.h>

static void spend(double milliseconds) {
    for (const uint64_t end = rill_cpu_now() + (uint64_t)(milliseconds * 1e6);
         rill_cpu_now() < end;) {
    }
}

/* clang-format off */
RILL_MAPPER(costly, int64_t, int64_t, x) { spend(x == 20 ? 10 : 1); return x; }
RILL_CONSUMER(consume, int64_t, x) { spend(1); }
RILL_REDUCER(plus, int64_t, a, b) { return a + b; }
/* clang-format on */

TEST(the_critical_path_is_the_serial_time_and_the_longest_leaf) {
    int64_t sum;
    rill_stream s = rill_range(0, 41);
    profile_start();
    const rill_status status =
        rill_sum_i64(rill_map(rill_grain(rill_threads(&s, 8), 1), costly, NULL), &sum);
    CHECK(capture_stop() == 1 && !status);
    const double work = number_after("  work "), serial = number_after("serial ");
    const double path = number_after("critical path ");
    CHECK_THAT(work - serial >= 50 && path - serial >= 10 && path - serial <= work - serial - 30,
               "%s", captured());
    CHECK(number_after("at most ") > work / path - 0.06 &&
          number_after("at most ") < work / path + 0.06);
    CHECK(!strstr(captured(), "rill_grain"));
}

TEST(work_in_order_is_serial) {
    rill_stream s = rill_range(0, 20);
    profile_start();
    const rill_status status = rill_for_each_ordered(rill_threads(&s, 3), consume, NULL);
    CHECK(capture_stop() == 1 && !status);
    CHECK_THAT(number_after("serial ") >= 20 && number_after("at most ") < 1.1, "%s", captured());
}

TEST(the_cap_is_named_where_the_cuts_matter) {
    FOR_THREADS(t) {
        int64_t sum;
        rill_stream s = rill_range(0, 1500), again = rill_range(0, 1500);
        profile_start();
        rill_status status = rill_reduce(on_threads(&s, t), plus, NULL, NULL, &sum, sizeof sum);
        CHECK(capture_stop() == 1 && !status);
        CHECK_INT(
            !!strstr(captured(), "leaves of up to 128 of 1500 cap the speed-up at 11; rill_grain"),
            t > 1);
        CHECK_INT(!!strstr(captured(), "critical path"), t > 0);
        profile_start();
        status = rill_sum_i64(on_threads(&again, t), &sum);
        CHECK(capture_stop() == 1 && !status && !strstr(captured(), "leaves"));
    }
}

#include "tests/gather/expect.h"

#include "base/arith.h"

#include <stdlib.h>

/* Checks the windows of n, `step` apart, over 1, 2, ..., count. */
static rill_status check_windows(int threads, size_t count, size_t n, bool sliding) {
    const size_t step = sliding ? 1 : n;
    const size_t windows = !count ? 0 : count <= n ? 1 : rill_divide_up(count - n, step) + 1;
    int64_t *const want = calloc(windows * (n + 1) + 1, sizeof *want);
    if (!want) abort();
    for (size_t w = 0; w < windows; w++) {
        int64_t *const record = want + w * (n + 1);
        for (size_t i = w * step; i < rill_least(w * step + n, count); i++)
            record[++record[0]] = (int64_t)i + 1;
    }
    rill_stream s = rill_range_closed(1, (int64_t)count);
    rill_gather(on_threads(&s, threads), sliding ? rill_window_sliding(n) : rill_window_fixed(n));
    const rill_status status = expect_bytes(&s, want, windows * (n + 1) * sizeof *want);
    free(want);
    return status;
}

TEST(windows_match_a_list_model) {
    static const size_t sizes[] = {0, 1, 2, 3, 7, 63, 64, 65, 128, 200, 1500};
    for (int threads = 0; threads <= 2; threads += 2) {
        for (size_t i = 0; i < RILL_LENGTH(sizes); i++) {
            for (size_t j = 1; j < RILL_LENGTH(sizes); j++) {
                CHECK_OK(check_windows(threads, sizes[i], sizes[j], false));
                CHECK_OK(check_windows(threads, sizes[i], sizes[j], true));
            }
        }
    }
}

typedef RILL_WINDOW(uint8_t, 3) three_bytes;

typedef struct wide {
    _Alignas(32) int32_t value[8];
} wide;

typedef RILL_WINDOW(wide, 2) two_wide;

TEST(windows_have_the_layout_of_the_macro) {
    static const uint8_t bytes[] = {1, 2, 3, 4};
    static const three_bytes small[] = {{3, {1, 2, 3}}, {1, {4}}};
    rill_stream s = rill_of_u8(bytes, 4);
    CHECK_OK(expect_bytes(rill_gather(&s, rill_window_fixed(3)), small, sizeof small));

    static const wide records[] = {{{1}}, {{2}}, {{3}}};
    static const two_wide large[] = {{2, {{{1}}, {{2}}}}, {2, {{{2}}, {{3}}}}};
    s = rill_of(records, 3, RILL_TYPE(wide));
    CHECK_INT(rill_stream_type(rill_gather(&s, rill_window_sliding(2))).align, _Alignof(two_wide));
    CHECK_OK(expect_bytes(&s, large, sizeof large));
}

TEST(bad_windows_are_refused) {
    rill_stream s = rill_range(0, 3);
    CHECK_FAILS(expect_range(rill_gather(&s, rill_window_fixed(0)), 0, 0), RILL_ERR_ARGUMENT,
                "window_fixed");
    s = rill_range(0, 3);
    CHECK_FAILS(expect_range(rill_gather(&s, rill_window_sliding(SIZE_MAX)), 0, 0), RILL_ERR_LIMIT,
                "window_sliding");
}

RILL_ACCUMULATOR(append_digit, int64_t, number, int64_t, digit) {
    *number = *number * 10 + digit;
}

RILL_ACCUMULATOR(tally, int64_t, count, int64_t, x) {
    ++*count;
}

TEST(fold_and_scan_go_in_order) {
    const int64_t nine = 9;
    FOR_THREADS(t) {
        rill_stream s = rill_range(1, 4);
        rill_gather(on_threads(&s, t), rill_fold(append_digit, NULL, &nine));
        CHECK_OK(EXPECT_I64(&s, 9123));
        s = rill_range(0, 0);
        rill_gather(on_threads(&s, t), rill_fold(append_digit, NULL, &nine));
        CHECK_OK(EXPECT_I64(&s, 9));
        s = rill_range(1, 4);
        rill_gather(on_threads(&s, t), rill_scan(append_digit, NULL, &nine));
        CHECK_OK(EXPECT_I64(&s, 91, 912, 9123));
        s = rill_range(0, 300000);
        uint64_t size = 0;
        CHECK(
            rill_stream_size(rill_gather(on_threads(&s, t), rill_scan(tally, NULL, NULL)), &size));
        CHECK_INT(size, 300000);
        CHECK_OK(expect_range(&s, 1, 300001));
    }
}

TEST(an_endless_stream_can_be_scanned_but_not_folded) {
    FOR_THREADS(t) {
        rill_stream s = naturals();
        rill_gather(on_threads(&s, t), rill_scan(tally, NULL, NULL));
        CHECK_OK(expect_range(rill_limit(rill_skip(&s, 5), 3), 6, 9));
        s = naturals();
        rill_gather(on_threads(&s, t), rill_fold(tally, NULL, NULL));
        CHECK_FAILS(expect_range(rill_limit(&s, 1), 0, 0), RILL_ERR_ENDLESS, "fold");
    }
}

static rill_status each_built_in(int threads) {
    rill_status status = check_windows(threads, 100, 7, false);
    if (!status) status = check_windows(threads, 100, 7, true);
    if (status) return status;
    rill_stream s = rill_range(0, 3);
    rill_gather(on_threads(&s, threads),
                rill_and_then(rill_scan(tally, NULL, NULL), rill_fold(append_digit, NULL, NULL)));
    return EXPECT_I64(&s, 123);
}

TEST(built_in_gatherers_survive_failed_allocations) {
    fail_each_allocation(each_built_in);
}

/* Inputs on which numeric code is known to go wrong. */
#include "base/arith.h"
#include "collectors/extremes.h"
#include "tests/numeric/oracle.h"

#include <float.h>
#include <math.h>
#include <string.h>

static rill_summary summarize(const double *x, size_t n, int threads) {
    rill_stream s = rill_of_f64(x, n);
    rill_summary got = {0};
    CHECK_OK(rill_summarize(rill_grain(on_threads(&s, threads), 700), &got));
    return got;
}

TEST(hard_sums) {
    static const struct {
        double x[4];
        double sum;
    } cases[] = {
        {{1e16, 1, -1e16, 1}, 2},
        {{INFINITY, 1, 2}, INFINITY},
        {{1e308, 1e308, 1}, INFINITY},
        {{INFINITY, 1, -INFINITY}, NAN},
        {{1, -NAN}, NAN},
        {{1e308, 1e308, -1e308}, 1e308},
        {{DBL_MAX, DBL_MAX, -INFINITY}, -INFINITY},
        {{DBL_MAX, 0x1p970}, INFINITY},
        {{DBL_MAX, 0x1p970, -0x1p-1074}, DBL_MAX},
        {{-0x1.fffffffffffffp0, -0x1p-53}, -2},
        {{-0x1.fffffffffffffp0, -0x1p-53, 0x1p-900}, -0x1.fffffffffffffp0},
        {{1, 0x1p-53}, 1},
        {{1, 0x1p-53, 0x1p-1074}, 0x1.0000000000001p0},
        {{DBL_MIN, -0x1p-1074}, 0x0.fffffffffffffp-1022},
        {{-0.0, -0.0, -0.0, -0.0}, 0.0},
    };
    FOR_ISAS(isa) {
        for (size_t i = 0; i < RILL_LENGTH(cases); i++) {
            rill_stream s = rill_of_f64(cases[i].x, 4);
            double sum;
            if (CHECK_OK(rill_sum_f64(&s, &sum))) CHECK_BITS(sum, cases[i].sum);
        }
    }
}

TEST(floats_are_summed_beyond_their_precision) {
    static float x[1001] = {0x1p24F};
    for (size_t i = 1; i < RILL_LENGTH(x); i++) x[i] = 1;
    rill_stream s = rill_of_f32(x, RILL_LENGTH(x));
    double sum;
    if (CHECK_OK(rill_sum_f64(&s, &sum))) CHECK_BITS(sum, 16778216);
}

TEST(only_the_final_integer_total_can_overflow) {
    const int64_t big = (int64_t)1 << 62;
    const int64_t x[] = {big, big, big, -big, -big, -big, -1};
    int64_t sum = 7;
    uint64_t unsigned_sum = 0;
    double mean = 0;
    rill_stream s = rill_of_i64(x, 3);
    CHECK_FAILS(rill_sum_i64(&s, &sum), RILL_ERR_OVERFLOW, "13835058055282163712");
    CHECK_INT(sum, 7);
    s = rill_of_i64(x, 3);
    CHECK_OK(rill_sum_u64(&s, &unsigned_sum));
    CHECK(unsigned_sum == 3 * (uint64_t)big);
    s = rill_of_i64(x, 3);
    CHECK_OK(rill_mean(&s, &mean));
    CHECK_BITS(mean, 0x1p62);
    s = rill_of_i64(x, 7);
    CHECK_OK(rill_sum_i64(&s, &sum));
    CHECK_INT(sum, -1);
    s = rill_of_i64(x, 7);
    CHECK_FAILS(rill_sum_u64(&s, &unsigned_sum), RILL_ERR_OVERFLOW, "-1, does not fit in u64");
}

TEST(variance_survives_an_offset_and_huge_values) {
    rill_summary got = summarize((double[]){1e9 + 1, 1e9 + 3, 1e9 + 5, 1e9 + 7}, 4, 0);
    CHECK_BITS(got.variance, 5);
    CHECK_BITS(got.sample_variance, 20.0 / 3);
    got = summarize((double[]){DBL_MAX, DBL_MAX}, 2, 0);
    CHECK_BITS(got.mean, DBL_MAX);
    CHECK_BITS(got.variance, 0.0);
    got = summarize((double[]){1, -INFINITY}, 2, 0);
    CHECK_BITS(got.mean, -INFINITY);
    CHECK_BITS(got.stddev, NAN);
}

TEST(what_is_undefined_is_empty_or_nan) {
    double x = 1;
    rill_stream s = rill_of_f64(NULL, 0);
    CHECK_FAILS(rill_mean(&s, &x), RILL_ERR_EMPTY, "empty");
    s = rill_of_f64(NULL, 0);
    CHECK_FAILS(rill_min(&s, &x, sizeof x), RILL_ERR_EMPTY, "empty");
    s = rill_of_f64(NULL, 0);
    CHECK_FAILS(rill_max(&s, &x, sizeof x), RILL_ERR_EMPTY, "empty");
    s = rill_of_f64(NULL, 0);
    CHECK_OK(rill_sum_f64(&s, &x));
    CHECK_BITS(x, 0.0);
    rill_summary got = summarize(NULL, 0, 0);
    CHECK_BITS(got.sum, 0.0);
    CHECK_BITS(got.mean, NAN);
    CHECK(got.count == 0 && got.argmin == UINT64_MAX && got.argmax == UINT64_MAX);
    got = summarize(&x, 1, 0);
    CHECK_BITS(got.variance, 0.0);
    CHECK_BITS(got.sample_variance, NAN);
}

TEST(wrong_types_are_refused) {
    const double x[2] = {0};
    double sum;
    int64_t total;
    rill_stream s = rill_of_f64(x, 2);
    CHECK_FAILS(rill_sum_i64(&s, &total), RILL_ERR_TYPE, "sum_i64 takes integers");
    s = rill_of(x, 1, (rill_type){RILL_RECORD, 8, 16});
    CHECK_FAILS(rill_sum_f64(&s, &sum), RILL_ERR_TYPE, "records");
}

static void check_ties(int threads) {
    static double x[9000];
    memset(x, 0, sizeof x);
    x[4321] = x[4400] = x[8999] = -0.0;
    rill_summary got = summarize(x, RILL_LENGTH(x), threads);
    CHECK_BITS(got.min, -0.0);
    CHECK_BITS(got.max, 0.0);
    CHECK(got.argmin == 4321 && got.argmax == 0);

    x[3] = -INFINITY;
    x[5001] = -NAN;
    x[5002] = x[8000] = NAN;
    got = summarize(x, RILL_LENGTH(x), threads);
    CHECK_BITS(got.min, NAN);
    CHECK_BITS(got.max, NAN);
    CHECK_BITS(got.sum, NAN);
    CHECK(got.argmin == 5001 && got.argmax == 5001);

    rill_stream s = rill_of_f64(x, RILL_LENGTH(x));
    if (!CHECK_OK(rill_summarize(rill_drop_nan(on_threads(&s, threads)), &got))) return;
    CHECK(got.count == 8997 && got.argmin == 3 && got.argmax == 0);
}

TEST(ties_and_nans_go_to_the_lowest_position) {
    FOR_ISAS(isa) {
        FOR_THREADS(threads) check_ties(threads);
    }
}

TEST(extremes_allow_positions_in_any_order) {
    const int32_t x[] = {1, 9, 1, 9};
    const uint64_t offsets[] = {30, 20, 10, 40};
    rill_ahead nothing = {0};
    rill_extremes e = {0};
    rill_extremes_add(&e, &(rill_batch){x, 2, 115, NULL}, RILL_I32, true, &nothing);
    rill_extremes_add(&e, &(rill_batch){x, 4, 100, offsets}, RILL_I32, true, &nothing);
    CHECK_INT(e.least.position, 110);
    CHECK_INT(e.greatest.position, 116);
}

TEST(i128_is_written_in_decimal) {
    static const struct {
        rill_i128 value;
        const char *text;
    } cases[] = {
        {{0, 0}, "0"},
        {{UINT64_MAX, -1}, "-1"},
        {{0, 1}, "18446744073709551616"},
        {{UINT64_MAX, INT64_MAX}, "170141183460469231731687303715884105727"},
        {{0, INT64_MIN}, "-170141183460469231731687303715884105728"},
    };
    char text[RILL_I128_TEXT_SIZE];
    for (size_t i = 0; i < RILL_LENGTH(cases); i++)
        CHECK(strcmp(rill_i128_text(cases[i].value, text), cases[i].text) == 0);
}

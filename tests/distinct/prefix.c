#include "base/isa.h"
#include "kernels/kernels.h"
#include "tests/support/scenario.h"

#include <float.h>
#include <math.h>
#include <mpfr.h>
#include <stdlib.h>
#include <string.h>

enum { N = 150001 };

/* x -> a x + b. Composing these is associative, but does not commute. */
typedef struct affine {
    uint64_t a, b;
} affine;

RILL_REDUCER(compose, affine, f, g) {
    return (affine){f.a * g.a, f.b * g.a + g.b};
}

RILL_REDUCER(plus, double, a, b) {
    (void)RILL_REQUIRE(!isnan(b));
    return a + b;
}

static void expect(rill_stream *s, const void *want, size_t count) {
    rill_array got;
    if (!CHECK_OK(rill_to_array(s, &got))) return;
    if (CHECK_INT(got.count, count) && count) CHECK(!memcmp(got.data, want, count * got.type.size));
    rill_array_free(&got);
}

/* `sums` holds the n + 1 prefixes of 8 bytes, from the empty one on. */
static void expect_sums(const void *x, size_t n, rill_type type, const void *sums) {
    FOR_THREADS(t) {
        rill_stream s = rill_of(x, n, type);
        expect(rill_prefix_sum(on_threads(&s, t)), (const char *)sums + 8, n);
        s = rill_of(x, n, type);
        if (t == 3) rill_grain(&s, 1001);
        expect(rill_prefix_sum_exclusive(on_threads(&s, t)), sums, n);
    }
}

TEST(integer_sums_of_every_kind) {
    static uint64_t x[N];
    static int64_t sums[N + 1];
    uint64_t seed = 1;
    for (rill_kind kind = RILL_I8; kind <= RILL_U64; kind++) {
        const rill_type type = rill_numeric_type(kind);
        const uint64_t range = (uint64_t)1 << (type.size == 8 ? 44 : 8 * type.size);
        for (size_t i = 0; i < N; i++) {
            const int64_t value =
                (int64_t)random_below(&seed, range) - (kind <= RILL_I64 ? (int64_t)range / 2 : 0);
            if (type.size == 1) ((uint8_t *)x)[i] = (uint8_t)value;
            if (type.size == 2) memcpy((char *)x + 2 * i, &(uint16_t){(uint16_t)value}, 2);
            if (type.size == 4) memcpy((char *)x + 4 * i, &(uint32_t){(uint32_t)value}, 4);
            if (type.size == 8) x[i] = (uint64_t)value;
            sums[i + 1] = sums[i] + value;
        }
        for (size_t n = 0; n < 3; n++) expect_sums(x, n, type, sums);
        for (int isa = 0; isa <= (int)rill_best_isa(); isa++) {
            rill_isa_force((rill_isa)isa);
            expect_sums(x, N, type, sums);
        }
    }
}

TEST(only_a_sum_that_is_given_can_overflow) {
    const int64_t x[] = {INT64_MAX - 1, 1, 1};
    const uint64_t y[] = {UINT64_MAX, 1};
    rill_array out;
    FOR_THREADS(t) {
        rill_stream s = rill_of_i64(x, 3);
        CHECK_FAILS(rill_to_array(rill_prefix_sum(on_threads(&s, t)), &out), RILL_ERR_OVERFLOW,
                    "prefix_sum (stage 1): a running sum does not fit in i64");
        s = rill_of_u64(y, 2);
        CHECK_FAILS(rill_to_array(rill_prefix_sum(on_threads(&s, t)), &out), RILL_ERR_OVERFLOW,
                    "u64");
        s = rill_of_i64(x, 3);
        expect(rill_prefix_sum_exclusive(on_threads(&s, t)),
               (int64_t[]){0, INT64_MAX - 1, INT64_MAX}, 3);
        s = rill_of_i64(x, 3);
        expect(rill_limit(rill_prefix_sum(on_threads(&s, t)), 2),
               (int64_t[]){INT64_MAX - 1, INT64_MAX}, 2);
    }
    /* One block's own total is past 64 bits, though no prefix is. */
    const int64_t z[20] = {INT64_MIN, [16] = INT64_MAX, INT64_MAX};
    int64_t sums[21] = {0};
    for (size_t i = 0; i < 20; i++) sums[i + 1] = sums[i] + z[i];
    expect_sums(z, 20, RILL_TYPE(int64_t), sums);
}

/* The sums reach `limit` at index at - 1, go one past it, and come back. */
static void expect_overflow_at(size_t at, rill_type type, uint64_t limit, uint64_t step) {
    uint64_t x[40] = {limit};
    uint64_t sums[40];
    for (size_t i = 0; i < 40; i++) sums[i] = limit;
    rill_stream s = rill_of(x, 40, type);
    expect(rill_prefix_sum(&s), sums, 40);
    x[at] = step;
    if (type.kind == RILL_I64) x[at + 1] = -step;
    rill_array out;
    s = rill_of(x, 40, type);
    CHECK_FAILS(rill_to_array(rill_prefix_sum(&s), &out), RILL_ERR_OVERFLOW, "does not fit");
    s = rill_of(x, 40, type);
    expect(rill_limit(rill_prefix_sum(&s), at), sums, at);
}

TEST(an_overflow_is_found_in_any_lane) {
    for (int isa = 0; isa <= (int)rill_best_isa(); isa++) {
        rill_isa_force((rill_isa)isa);
        for (size_t at = 1; at < 39; at++) {
            expect_overflow_at(at, RILL_TYPE(int64_t), INT64_MAX, 1);
            expect_overflow_at(at, RILL_TYPE(int64_t), (uint64_t)INT64_MIN, UINT64_MAX);
            expect_overflow_at(at, RILL_TYPE(uint64_t), UINT64_MAX, 1);
            expect_overflow_at(at, RILL_TYPE(uint64_t), 1, UINT64_MAX);
        }
    }
}

static void expect_exact(const double *x, size_t n) {
    double *const sums = calloc(n + 1, sizeof *sums);
    mpfr_t total;
    mpfr_init2(total, 2200);
    mpfr_set_zero(total, 1);
    for (size_t i = 0; i < n; i++) {
        mpfr_add_d(total, total, x[i], MPFR_RNDN);
        sums[i + 1] = mpfr_nan_p(total) ? (double)NAN : mpfr_get_d(total, MPFR_RNDN);
    }
    mpfr_clear(total);
    expect_sums(x, n, RILL_TYPE(double), sums);
    free(sums);
}

enum { LARGE = RILL_FAR_BYTES / sizeof(int64_t) + 77 };

static void count_up(int64_t *x) {
    for (int64_t i = 0; i < LARGE; i++) x[i] = i;
}

/* The readers of so large an input total it as they go, while earlier ones overwrite it. */
TEST(a_large_sum_may_be_in_place_sliced_or_overflow) {
    static const int teams[] = {1, 3, 64, 200};
    int64_t *const x = malloc(LARGE * sizeof *x);
    for (size_t k = 0; k < sizeof teams / sizeof *teams; k++) {
        count_up(x);
        rill_stream s = rill_of_i64(x, LARGE);
        rill_prefix_sum(on_threads(&s, teams[k]));
        CHECK_OK(rill_copy_into(&s, x, LARGE, RILL_TYPE(int64_t), NULL));
        int64_t right = 0;
        while (right < LARGE && x[right] == right * (right + 1) / 2) right++;
        CHECK_INT(right, LARGE);
    }
    count_up(x);
    int64_t got = 0;
    rill_stream s = rill_of_i64(x, LARGE);
    rill_skip(rill_prefix_sum_exclusive(on_threads(&s, 3)), LARGE - 1);
    CHECK_OK(rill_sum_i64(&s, &got));
    CHECK_INT(got, (int64_t)(LARGE - 1) * (LARGE - 2) / 2);
    x[LARGE / 4] = INT64_MAX;
    s = rill_of_i64(x, LARGE);
    CHECK_FAILS(rill_max(rill_prefix_sum(on_threads(&s, 3)), &got, sizeof got), RILL_ERR_OVERFLOW,
                "prefix_sum");
    free(x);
}

TEST(float_sums_are_exact_and_rounded_once) {
    static const int spreads[] = {1, 8, 45, 60, 64, 70, 300};
    static const int lowest[] = {-1126, -1025, -60, 660, 900};
    static double x[3000];
    uint64_t seed = 2;
    for (size_t k = 0; k < 70; k++) {
        for (size_t i = 0; i < 3000; i++) {
            const int exponent = lowest[k % 5] + (int)random_below(&seed, (uint64_t)spreads[k % 7]);
            const int64_t mantissa = (int64_t)random_bits(&seed) >> 10;
            x[i] = ldexp((double)(k < 35 ? mantissa : -llabs(mantissa)), exponent);
            if (isinf(x[i])) x[i] = copysign(DBL_MAX, x[i]);
        }
        expect_exact(x, 3000);
    }
    expect_exact((double[]){-0.0, 1e100, 1, -1e100, -1}, 5);
    expect_exact((double[]){0x1p53, 1, 0x1p-40, -0x1p-39, -0x1p54, -2, -0x1p-40}, 7);
    expect_exact((double[]){DBL_MAX, DBL_MAX, -DBL_MAX, HUGE_VAL, 1, -HUGE_VAL, 1}, 7);
    expect_sums((float[]){0x1p30F, 1, 0x1p-149F}, 3, RILL_TYPE(float),
                (double[]){0, 0x1p30, 0x1p30 + 1, 0x1p30 + 1});
}

TEST(an_operator_is_applied_in_order_with_its_seed_once) {
    static affine x[N];
    static affine want[N + 1];
    uint64_t seed = 3;
    for (size_t i = 0; i < N; i++) {
        x[i] = (affine){random_bits(&seed) | 1, random_bits(&seed)};
        want[i] = i ? (affine){want[i - 1].a * x[i].a, want[i - 1].b * x[i].a + x[i].b} : x[0];
    }
    FOR_THREADS(t) {
        rill_stream s = rill_of(x, N, RILL_TYPE(affine));
        expect(rill_prefix_scan(on_threads(&s, t), compose, NULL, NULL), want, N);
        s = rill_of(x + 1, N - 1, RILL_TYPE(affine));
        expect(rill_prefix_scan(on_threads(&s, t), compose, NULL, x), want + 1, N - 1);
        s = rill_of(x + 1, N - 1, RILL_TYPE(affine));
        expect(rill_prefix_scan_exclusive(on_threads(&s, t), compose, NULL, x), want, N - 1);
    }
}

static rill_stream *rounding_scan(rill_stream *s, bool exclusive) {
    return exclusive ? rill_prefix_scan_exclusive(s, plus, NULL, &(double){0.1})
                     : rill_prefix_scan(s, plus, NULL, NULL);
}

TEST(an_inexact_operator_has_the_same_bits_on_every_path) {
    static double x[N];
    static double y[N];
    uint64_t seed = 4;
    for (size_t i = 0; i < N; i++) x[i] = random_unit(&seed) - 0.4;
    for (int exclusive = 0; exclusive < 2; exclusive++) {
        rill_stream s = rill_of_f64(x, N);
        rill_array want;
        if (!CHECK_OK(rill_to_array(rounding_scan(&s, exclusive), &want))) return;
        FOR_THREADS(t) {
            s = rill_of_f64(x, N);
            expect(rill_limit(rounding_scan(on_threads(&s, t), exclusive), N - 9), want.data,
                   N - 9);
            s = rill_of_f64(x, N);
            expect(rill_skip(rounding_scan(on_threads(&s, t), exclusive), 70001),
                   (double *)want.data + 70001, N - 70001);
            for (uint64_t grain = 0; grain < 5000; grain += 2333) {
                s = rill_of_f64(memcpy(y, x, sizeof x), N);
                if (grain) rill_grain(&s, grain);
                rounding_scan(on_threads(&s, t), exclusive);
                CHECK_OK(rill_copy_into(&s, y, N, RILL_TYPE(double), NULL));
                CHECK(!memcmp((void *)y, want.data, sizeof y));
            }
        }
        rill_array_free(&want);
    }
}

TEST(a_scan_is_lazy_and_renumbers) {
    FOR_THREADS(t) {
        rill_stream s = rill_range(1, (int64_t)1 << 50);
        expect(rill_limit(rill_prefix_sum(on_threads(&s, t)), 4), (int64_t[]){1, 3, 6, 10}, 4);
        const double x[] = {(double)NAN, 1, (double)NAN, 2, -1};
        s = rill_of_f64(x, 5);
        rill_summary summary;
        if (CHECK_OK(rill_summarize(rill_prefix_sum(rill_drop_nan(on_threads(&s, t))), &summary)))
            CHECK_INT(summary.argmax, 1);
    }
}

TEST(bad_scans_are_reported) {
    const double x[] = {1, 2, (double)NAN, 3};
    rill_array out;
    FOR_THREADS(t) {
        rill_stream s = rill_of_f64(x, 4);
        CHECK_FAILS(rill_to_array(rounding_scan(on_threads(&s, t), false), &out), RILL_ERR_CALLBACK,
                    "prefix_scan (stage 1): RILL_REQUIRE");
    }
    rill_stream s = rill_of_f64(x, 4);
    CHECK_FAILS(rill_to_array(rill_prefix_scan_exclusive(&s, plus, NULL, NULL), &out),
                RILL_ERR_ARGUMENT, "the seed is null");
    s = rill_range(0, 4);
    CHECK_FAILS(rill_to_array(rounding_scan(&s, false), &out), RILL_ERR_TYPE, "i64");
    s = rill_of(NULL, 0, RILL_TYPE(affine));
    CHECK_FAILS(rill_to_array(rill_prefix_sum(&s), &out), RILL_ERR_TYPE, "records");
}

static rill_status scan_twice(int threads) {
    const double x[] = {1, 2, 3};
    double y[3];
    rill_stream s = rill_of_f64(x, 3);
    rill_prefix_sum(rounding_scan(on_threads(&s, threads), false));
    const rill_status status = rill_copy_into(&s, y, 3, RILL_TYPE(double), NULL);
    if (!status) CHECK_BITS(y[2], 10);
    return status;
}

TEST(scans_survive_each_failed_allocation) {
    fail_each_allocation(scan_twice);
}

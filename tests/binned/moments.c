#include "tests/numeric/oracle.h"
#include "tests/support/scenario.h"

#include <math.h>
#include <mpfr.h>
#include <stdlib.h>

enum { N = 2500 };

/* Enough bits that the sums and comoments are exact. */
enum { BITS = 9000 };

static rill_pair pairs[N];
static size_t count;
static struct {
    double dot, weighted_mean;
    rill_pair_summary summary;
} want;

static double quotient(const mpfr_t a, size_t by) {
    mpfr_t q;
    mpfr_init2(q, BITS);
    mpfr_div_ui(q, a, by, MPFR_RNDN);
    const double rounded = mpfr_get_d(q, MPFR_RNDN);
    mpfr_clear(q);
    return rounded;
}

static void comoment(mpfr_t xy, const mpfr_t x, const mpfr_t y) {
    mpfr_mul_ui(xy, xy, count, MPFR_RNDN);
    mpfr_fms(xy, x, y, xy, MPFR_RNDN);
    if (!mpfr_zero_p(xy)) mpfr_neg(xy, xy, MPFR_RNDN);
}

static void work_out(void) {
    (void)mpfr_set_emin(mpfr_get_emin_min());
    (void)mpfr_set_emax(mpfr_get_emax_max());
    mpfr_t x, y, xx, yy, xy, a, b;
    mpfr_inits2(BITS, x, y, xx, yy, xy, (mpfr_ptr)NULL);
    mpfr_inits2(53, a, b, (mpfr_ptr)NULL);
    const mpfr_ptr sums[] = {x, y, xx, yy, xy};
    for (size_t i = 0; i < 5; i++) mpfr_set_zero(sums[i], 1);
    for (size_t i = 0; i < count; i++) {
        mpfr_set_d(a, pairs[i].x, MPFR_RNDN);
        mpfr_set_d(b, pairs[i].y, MPFR_RNDN);
        mpfr_add(x, x, a, MPFR_RNDN);
        mpfr_add(y, y, b, MPFR_RNDN);
        mpfr_fma(xx, a, a, xx, MPFR_RNDN);
        mpfr_fma(yy, b, b, yy, MPFR_RNDN);
        mpfr_fma(xy, a, b, xy, MPFR_RNDN);
    }
    want.dot = quotient(xy, 1);
    mpfr_set_prec(a, BITS);
    mpfr_div(a, xy, y, MPFR_RNDN);
    want.weighted_mean = quotient(a, 1);
    comoment(xx, x, x);
    comoment(yy, y, y);
    comoment(xy, x, y);
    mpfr_mul(a, xx, yy, MPFR_RNDN);
    mpfr_sqrt(a, a, MPFR_RNDN);
    mpfr_div(a, xy, a, MPFR_RNDN);
    want.summary = (rill_pair_summary){.mean_x = quotient(x, count),
                                       .mean_y = quotient(y, count),
                                       .variance_x = quotient(xx, count * count),
                                       .variance_y = quotient(yy, count * count),
                                       .covariance = quotient(xy, count * count),
                                       .sample_variance_x = quotient(xx, count * (count - 1)),
                                       .sample_variance_y = quotient(yy, count * (count - 1)),
                                       .sample_covariance = quotient(xy, count * (count - 1)),
                                       .correlation = quotient(a, 1)};
    mpfr_clears(x, y, xx, yy, xy, a, b, (mpfr_ptr)NULL);
}

static void make_pairs(uint64_t *seed, size_t n, uint64_t least, uint64_t greatest) {
    count = n;
    for (size_t i = 0; i < n; i++) {
        pairs[i].x = random_double(seed, least, greatest);
        pairs[i].y = random_double(seed, least, greatest);
    }
    work_out();
}

static void check_summary(const rill_pair_summary *got) {
    CHECK_INT(got->count, count);
    CHECK_BITS(got->mean_x, want.summary.mean_x);
    CHECK_BITS(got->mean_y, want.summary.mean_y);
    CHECK_BITS(got->variance_x, want.summary.variance_x);
    CHECK_BITS(got->variance_y, want.summary.variance_y);
    CHECK_BITS(got->covariance, want.summary.covariance);
    CHECK_BITS(got->sample_variance_x, want.summary.sample_variance_x);
    CHECK_BITS(got->sample_variance_y, want.summary.sample_variance_y);
    CHECK_BITS(got->sample_covariance, want.summary.sample_covariance);
    CHECK_BITS(got->correlation, want.summary.correlation);
}

static rill_stream *stream_of(const rill_pair *data, size_t n) {
    static rill_stream s;
    s = rill_of(data, n, RILL_TYPE(rill_pair));
    return &s;
}

static rill_status run_all(int threads) {
    double dot;
    double mean;
    rill_pair_summary summary;
    rill_status status = rill_dot(on_threads(stream_of(pairs, count), threads), &dot);
    if (!status) status = rill_weighted_mean(on_threads(stream_of(pairs, count), threads), &mean);
    if (!status)
        status = rill_summarize_pairs(on_threads(stream_of(pairs, count), threads), &summary);
    if (status) return status;
    CHECK_BITS(dot, want.dot);
    CHECK_BITS(mean, want.weighted_mean);
    check_summary(&summary);
    return RILL_OK;
}

TEST(pairs_agree_with_mpfr) {
    static const uint64_t spreads[][2] = {{1023, 1023}, {1000, 1040}, {700, 1300},
                                          {0, 2046},    {0, 1},       {2040, 2046}};
    uint64_t seed = 1;
    for (size_t i = 0; i < 6; i++) {
        make_pairs(&seed, N - i, spreads[i][0], spreads[i][1]);
        FOR_ISAS(isa) FOR_THREADS(t) CHECK_OK(run_all(t));
        for (size_t round = 0; round < 200; round++) {
            make_pairs(&seed, 2 + round % 9, spreads[i][0], spreads[i][1]);
            CHECK_OK(run_all(0));
        }
    }
    fail_each_allocation(run_all);
}

TEST(pairs_at_the_margins) {
    double got;
    CHECK_OK(rill_dot(stream_of((rill_pair[]){{1 + 0x1p-30, 1 - 0x1p-30}, {-1, 1}}, 2), &got));
    CHECK_BITS(got, -0x1p-60);
    CHECK_OK(rill_dot(stream_of(NULL, 0), &got));
    CHECK_BITS(got, 0.0);
    CHECK_OK(rill_weighted_mean(stream_of((rill_pair[]){{1, 3}, {1 + 0x1p-52, 3}}, 2), &got));
    CHECK_BITS(got, 1.0); /* a tie */
    CHECK_OK(rill_weighted_mean(stream_of((rill_pair[]){{1, 3}, {2, -3}}, 2), &got));
    CHECK_BITS(got, NAN);
    CHECK_OK(rill_weighted_mean(stream_of((rill_pair[]){{INFINITY, -3}}, 1), &got));
    CHECK_BITS(got, INFINITY);
    CHECK_FAILS(rill_weighted_mean(stream_of(NULL, 0), &got), RILL_ERR_EMPTY, "empty");
    rill_stream s = rill_range(0, 2);
    CHECK_FAILS(rill_dot(&s, &got), RILL_ERR_TYPE, "i64");

    rill_pair_summary m;
    CHECK_OK(rill_summarize_pairs(stream_of(NULL, 0), &m));
    CHECK(m.count == 0 && isnan(m.mean_x) && isnan(m.covariance));
    CHECK_OK(rill_summarize_pairs(stream_of((rill_pair[]){{1, 2}}, 1), &m));
    CHECK(m.mean_y == 2 && m.covariance == 0 && isnan(m.sample_covariance) && isnan(m.correlation));
    CHECK_OK(rill_summarize_pairs(stream_of((rill_pair[]){{INFINITY, 2}, {1, 4}}, 2), &m));
    CHECK(isinf(m.mean_x) && m.variance_y == 1 && isnan(m.covariance) && isnan(m.correlation));
}

static void check_columns(const double *data, size_t rows, size_t width) {
    static double column[N];
    double sums[2][40];
    for (size_t k = 0; k < width; k++) {
        for (size_t i = 0; i < rows; i++) column[i] = data[i * width + k];
        sums[0][k] = oracle_summary(column, RILL_F64, rows).sum;
    }
    FOR_ISAS(isa) FOR_THREADS(t) {
        rill_stream s = rill_of(data, rows, (rill_type){RILL_RECORD, 8, 8 * width});
        if (!CHECK_OK(rill_sum_each(on_threads(&s, t), sums[1], width))) return;
        for (size_t k = 0; k < width; k++) CHECK_BITS(sums[1][k], sums[0][k]);
    }
}

TEST(each_member_has_its_exact_sum) {
    uint64_t seed = 2;
    for (size_t width = 1; width <= 40; width += 1 + width / 4) {
        double *const data = random_numbers(&seed, RILL_F64, (N - width) * width);
        check_columns(data, N - width, width);
        free(data);
    }
    double sums[3];
    CHECK_FAILS(rill_sum_each(stream_of(NULL, 0), sums, 3), RILL_ERR_TYPE, "3 doubles");
    CHECK_FAILS(rill_sum_each(stream_of(NULL, 0), sums, 0), RILL_ERR_ARGUMENT, "no sums");
    CHECK_FAILS(rill_sum_each(stream_of(NULL, 0), sums, SIZE_MAX), RILL_ERR_LIMIT, "limit");
}

RILL_KEY(one_group, rill_pair, int32_t, p) {
    return 7;
}

static rill_status run_grouped(int threads) {
    rill_groups groups;
    rill_collector *const c = rill_grouping_by(one_group, NULL, rill_summarizing_pairs());
    const rill_status status =
        rill_collect(on_threads(stream_of(pairs, count), threads), c, &groups, sizeof groups);
    if (status) return status;
    check_summary(groups.values);
    rill_groups_free(&groups);
    return RILL_OK;
}

TEST(compact_states_are_as_exact) {
    uint64_t seed = 3;
    for (uint64_t spread = 1; spread <= 1000; spread *= 10) {
        make_pairs(&seed, N, 1023 - spread, 1023 + spread);
        FOR_THREADS(t) CHECK_OK(run_grouped(t));
    }
    fail_each_allocation(run_grouped);
}

#include "tests/numeric/oracle.h"
#include "tests/support/scenario.h"

#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { N = 6001, MOST_BINS = 300 };

/* 0 below, 1 + i in bin i, then above and NaN, straight from the rule. */
static size_t slot_of(const double *edges, size_t bins, double x) {
    if (x < edges[0]) return 0;
    if (x == edges[bins]) return bins;
    for (size_t i = 0; i < bins; i++)
        if (x < edges[i + 1]) return i + 1;
    return isnan(x) ? bins + 2 : bins + 1;
}

static void check_counts(const rill_histogram *h, const uint64_t *want) {
    CHECK_INT(h->below, want[0]);
    CHECK(memcmp(h->counts, want + 1, h->bins * sizeof *want) == 0);
    CHECK_INT(h->above, want[h->bins + 1]);
    CHECK_INT(h->nan, want[h->bins + 2]);
}

TEST(fifty_integers_in_49_bins) {
    FOR_ISAS(isa) FOR_THREADS(t) {
        rill_histogram h;
        rill_stream s = rill_range(0, 50);
        if (!CHECK_OK(rill_to_histogram(on_threads(&s, t), rill_uniform_bins(49, 0, 49), &h)))
            return;
        for (size_t i = 0; i < 49; i++) CHECK_INT(h.counts[i], i == 48 ? 2 : 1);
        CHECK(h.below + h.above + h.nan == 0 && !h.weights);
        rill_histogram_free(&h);
        rill_histogram_free(&h);
    }
}

TEST(edges_are_numpys_in_any_rounding_mode) {
    rill_histogram h;
    rill_stream s = rill_range(0, 0);
    (void)fesetround(FE_DOWNWARD);
    const rill_status status = rill_to_histogram(&s, rill_uniform_bins(10, 0, 1), &h);
    (void)fesetround(FE_TONEAREST);
    if (!CHECK_OK(status)) return;
    CHECK_BITS(h.edges[3], 0.30000000000000004);
    CHECK_BITS(h.edges[7], 0.7000000000000001);
    rill_histogram_free(&h);
    s = rill_range(3, 4);
    if (!CHECK_OK(rill_to_histogram(&s, rill_uniform_bins(2, 3, 3), &h))) return;
    CHECK(h.edges[0] == 2.5 && h.edges[2] == 3.5 && h.counts[1] == 1);
    rill_histogram_free(&h);
}

/* Values in and around the bins. Only the second half hugs edges, so the first is counted fast. */
static void fill(double *x, const rill_histogram *h, uint64_t *seed) {
    static const double odd[] = {NAN, -NAN, INFINITY, -INFINITY, 0.0, -0.0, 1e308, -1e308};
    for (size_t i = 0; i < N; i++) {
        const double *const edge = h->edges + random_below(seed, h->bins);
        x[i] = edge[0] + (edge[1] - edge[0]) * (3 * random_unit(seed) - 1);
        if (i > N / 2 && i % 37 == 0) x[i] = edge[i / 37 % 2];
        if (i > N / 2 && i % 41 == 0) x[i] = nextafter(edge[i / 82 % 2], odd[2 + i / 41 % 2]);
        if (i % 101 == 0) x[i] = odd[i / 101 % 8];
    }
}

static void check_bins(rill_bins bins, uint64_t *seed) {
    static double x[N];
    uint64_t want[MOST_BINS + 3] = {0};
    rill_histogram h;
    rill_stream s = rill_range(0, 0);
    if (!CHECK_OK(rill_to_histogram(&s, bins, &h))) return;
    fill(x, &h, seed);
    for (size_t i = 0; i < N; i++) want[slot_of(h.edges, h.bins, x[i])]++;
    rill_histogram_free(&h);
    FOR_ISAS(isa) FOR_THREADS(t) {
        s = rill_of_f64(x, N);
        if (!CHECK_OK(rill_to_histogram(on_threads(&s, t), bins, &h))) return;
        check_counts(&h, want);
        rill_histogram_free(&h);
    }
}

TEST(values_at_and_beside_edges) {
    uint64_t seed = 1;
    for (int round = 0; round < 30; round++) {
        const double low = random_double(&seed, 1000, 1040);
        const double width = fabs(low) * ldexp(1 + random_unit(&seed), 6 - round * 49 / 29);
        check_bins(rill_uniform_bins(1 + random_below(&seed, MOST_BINS), low, low + width), &seed);
    }
    check_bins(rill_uniform_bins(7, 0, 1e-320), &seed);
    check_bins(rill_explicit_bins(5, (double[]){-1, 0, 0, 2, 9, 9}), &seed);
    check_bins(rill_explicit_bins(3, (double[]){-INFINITY, 0, 1, INFINITY}), &seed);
    check_bins(rill_explicit_bins(3, (double[]){0, 1.2, 1.8, 3}), &seed);
    check_bins(rill_explicit_bins(1, (double[]){4, 4}), &seed);
}

TEST(every_kind_counts_as_its_double) {
    uint64_t seed = 2;
    FOR_KINDS(kind) FOR_ISAS(isa) {
        const rill_type type = rill_numeric_type(kind);
        char *const data = random_numbers(&seed, kind, 1100);
        const double reach = ldexp(1, 8 * (int)type.size - 2);
        uint64_t want[9 + 3] = {0};
        rill_histogram h;
        rill_stream s = rill_of(data, 1100, type);
        if (CHECK_OK(rill_to_histogram(&s, rill_uniform_bins(9, -reach, 3 * reach), &h))) {
            for (size_t i = 0; i < 1100; i++)
                want[slot_of(h.edges, 9, oracle_summary(data + i * type.size, kind, 1).sum)]++;
            check_counts(&h, want);
            rill_histogram_free(&h);
        }
        free(data);
    }
}

static rill_pair weighed[N];
static uint64_t want_counts[MOST_BINS + 3];
static double want_weights[MOST_BINS + 3];

static void make_weights(size_t bins, uint64_t spread) {
    static double chosen[N];
    uint64_t seed = bins + spread;
    for (size_t i = 0; i < N; i++)
        weighed[i] = (rill_pair){i % 50 ? floor(random_unit(&seed) * (double)(bins + 2)) : NAN,
                                 random_double(&seed, 1023 - spread, 1023 + spread)};
    for (size_t slot = 0; slot < bins + 3; slot++) {
        size_t n = 0;
        for (size_t i = 0; i < N; i++)
            if (isnan(weighed[i].x) ? slot == bins + 2 : weighed[i].x == (double)slot)
                chosen[n++] = weighed[i].y;
        want_counts[slot] = n;
        want_weights[slot] = n ? oracle_summary(chosen, RILL_F64, n).sum : 0;
    }
}

static rill_status weigh(int threads, size_t bins) {
    rill_histogram h;
    rill_stream s = rill_of(weighed, N, RILL_TYPE(rill_pair));
    const rill_status status = rill_to_weighted_histogram(
        on_threads(&s, threads), rill_uniform_bins(bins, 0.5, (double)bins + 0.5), &h);
    if (status) return status;
    check_counts(&h, want_counts);
    CHECK_BITS(h.weight_below, want_weights[0]);
    for (size_t i = 0; i < bins; i++) CHECK_BITS(h.weights[i], want_weights[i + 1]);
    CHECK_BITS(h.weight_above, want_weights[bins + 1]);
    CHECK_BITS(h.weight_nan, want_weights[bins + 2]);
    rill_histogram_free(&h);
    return RILL_OK;
}

static rill_status weigh_three(int threads) {
    return weigh(threads, 3);
}

TEST(weights_are_exact) {
    for (uint64_t spread = 1; spread <= 1000; spread *= 10) {
        make_weights(MOST_BINS, spread);
        FOR_ISAS(isa) FOR_THREADS(t) CHECK_OK(weigh(t, MOST_BINS));
    }
    make_weights(3, 900);
    fail_each_allocation(weigh_three);
}

static rill_status refusal(rill_bins bins) {
    rill_histogram h;
    rill_stream s = rill_range(0, 5);
    return rill_to_histogram(&s, bins, &h);
}

TEST(senseless_bins_are_refused) {
    CHECK_FAILS(refusal(rill_uniform_bins(0, 0, 1)), RILL_ERR_ARGUMENT, "no bins");
    CHECK_FAILS(refusal(rill_uniform_bins(SIZE_MAX, 0, 1)), RILL_ERR_LIMIT, "limit");
    CHECK_FAILS(refusal(rill_uniform_bins(2, 1, 0)), RILL_ERR_ARGUMENT, "backwards");
    CHECK_FAILS(refusal(rill_uniform_bins(2, 0, INFINITY)), RILL_ERR_ARGUMENT, "finite");
    CHECK_FAILS(refusal(rill_uniform_bins(9, 1, 1 + 0x1p-51)), RILL_ERR_ARGUMENT, "narrow");
    CHECK_FAILS(refusal(rill_explicit_bins(2, NULL)), RILL_ERR_ARGUMENT, "null");
    CHECK_FAILS(refusal(rill_explicit_bins(1, (double[]){0, NAN})), RILL_ERR_ARGUMENT, "edge 1");
    CHECK_FAILS(refusal(rill_explicit_bins(1, (double[]){1, 0})), RILL_ERR_ARGUMENT, "below");
    rill_histogram h;
    rill_stream s = rill_range(0, 5);
    CHECK_FAILS(rill_to_weighted_histogram(&s, rill_uniform_bins(1, 0, 1), &h), RILL_ERR_TYPE,
                "i64");
}

RILL_MAPPER(last_digit, int64_t, int8_t, i) {
    return (int8_t)(i % 10);
}

static rill_status count_digits(int threads) {
    uint64_t counts[11];
    rill_stream s = rill_range(0, 100003);
    const rill_status status =
        rill_count_keys(rill_map(on_threads(&s, threads), last_digit, NULL), counts, 11);
    for (size_t i = 0; !status && i < 11; i++) CHECK_INT(counts[i], i == 10 ? 0 : 10000 + (i < 3));
    return status;
}

TEST(dense_counts) {
    FOR_THREADS(t) CHECK_OK(count_digits(t));
    fail_each_allocation(count_digits);
    uint64_t counts[2] = {7, 7};
    rill_stream s = rill_of_i8((int8_t[]){1, -3}, 2);
    CHECK_FAILS(rill_count_keys(&s, counts, 2), RILL_ERR_ARGUMENT, "key -3 is outside 0 to 1");
    s = rill_range(0, 3);
    CHECK_FAILS(rill_count_keys(&s, counts, 2), RILL_ERR_ARGUMENT, "key 2 is outside");
    s = rill_of_f64(NULL, 0);
    CHECK_FAILS(rill_count_keys(&s, counts, 2), RILL_ERR_TYPE, "takes integers");
    s = rill_range(0, 3);
    CHECK_FAILS(rill_count_keys(&s, counts, RILL_MAX_BINS + 1), RILL_ERR_LIMIT, "limit");
    CHECK(counts[0] == 7 && counts[1] == 7);
}

#include "tests/numeric/oracle.h"
#include "tests/support/scenario.h"

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

TEST(a_total_is_exact_however_it_is_fed) {
    enum { N = 5000 };
    static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_TOWARDZERO};
    uint64_t seed = 1;
    for (size_t round = 0; round < 12; round++) FOR_ISAS(isa) {
            double *const x = random_numbers(&seed, RILL_F64, N);
            const double want = oracle_summary(x, RILL_F64, N).sum;
            rill_total parts[2] = {0};
            (void)fesetround(modes[round % 3]);
            for (size_t i = 0; i < 3000; i++) rill_total_add(&parts[i % 2], x[i]);
            for (size_t i = 3000; i < 3100; i++) rill_total_add_product(&parts[0], x[i], 1);
            rill_total_add_array(&parts[1], x + 3100, 3);
            rill_total_add_array(&parts[1], x + 3103, N - 3103);
            rill_total_add_products(&parts[0], x, x + 1, 700);
            for (size_t i = 0; i < 700; i++) rill_total_add_product(&parts[1], -x[i], x[i + 1]);
            rill_total_merge(&parts[0], &parts[1]);
            const double got = rill_total_round(&parts[0]);
            CHECK_INT(fegetround(), modes[round % 3]);
            (void)fesetround(FE_TONEAREST);
            CHECK_BITS(got, want);
            free(x);
        }
}

TEST(a_total_at_the_margins) {
    rill_total total = {0};
    CHECK_BITS(rill_total_round(&total), 0.0);
    rill_total_add(&total, 0x1p-1074);
    rill_total_add_product(&total, 0x1p-537, 0x1p-538);
    rill_total_merge(&total, &total);
    CHECK_BITS(rill_total_round(&total), 0x3p-1074);
    rill_total_add(&total, INFINITY);
    CHECK_BITS(rill_total_round(&total), INFINITY);
    rill_total_add_product(&total, 0, INFINITY);
    CHECK_BITS(rill_total_round(&total), NAN);
}

static double dot_by_arrays(const double *x, const double *y, size_t n) {
    rill_total total = {0};
    rill_total_add_products(&total, x, y, n);
    return rill_total_round(&total);
}

/* Enough to fill the buffer many times: with the greatest mantissa at each shift, with a scale
 * that drifts, and with any bits at all. */
TEST(single_products_are_exact) {
    enum { N = 40000 };
    static double x[N], y[N];
    uint64_t seed = 2;
    for (int round = 0; round < 11; round++) {
        rill_total total = {0};
        for (int i = 0; i < N; i++) {
            const int scale = round < 8    ? (i ? round : 0)
                              : round == 8 ? i / 40 - 500
                                           : (int)random_below(&seed, 2100) - 1080;
            x[i] = ldexp(round < 8 ? 1 - 0x1p-53 : random_unit(&seed) - 0.5, scale);
            y[i] = round < 8 ? 0x1p-53 - 1 : round < 10 ? random_unit(&seed) : x[i / 2];
            rill_total_add_product(&total, x[i], y[i]);
        }
        CHECK_BITS(rill_total_round(&total), dot_by_arrays(x, y, N));
        rill_total_merge(&total, &total);
        for (size_t i = 0; i < N; i++) x[i] = -x[i];
        for (int twice = 0; twice < 2; twice++) rill_total_add_products(&total, x, y, N);
        rill_total_add(&total, 0x1p-1074);
        CHECK_BITS(rill_total_round(&total), 0x1p-1074);
    }
}

TEST(products_at_the_ends_of_the_range_cancel) {
    static const double ends[] = {DBL_MAX, DBL_MIN};
    for (size_t k = 0; k < 2; k++) {
        rill_total total = {0};
        for (int i = 0; i < 5; i++) rill_total_add_product(&total, ends[k], ends[k]);
        CHECK_BITS(rill_total_round(&total), k ? 0 : INFINITY);
        for (int i = 0; i < 5; i++) rill_total_add_product(&total, -ends[k], ends[k]);
        rill_total_add_product(&total, 3, 0.5);
        CHECK_BITS(rill_total_round(&total), 1.5);
    }
}

TEST(rill_sum_is_an_openmp_reduction) {
    enum { N = 5000 };
    uint64_t seed = 3;
    double *const x = random_numbers(&seed, RILL_F64, N);
    for (int threads = 1; threads <= 3; threads++) {
        rill_total sum = {0};
        rill_total both[2] = {0};
        rill_total_add(&sum, x[0]);
#pragma omp parallel num_threads(threads)
#pragma omp for schedule(dynamic, 37) reduction(rill_sum : sum, both[:2])
        for (size_t i = 1; i < N; i++) {
            rill_total_add(&sum, x[i]);
            rill_total_add(&both[0], 1);
            rill_total_add_product(&both[1], x[i], x[i - 1]);
        }
        CHECK_BITS(rill_total_round(&sum), oracle_summary(x, RILL_F64, N).sum);
        CHECK_BITS(rill_total_round(&both[0]), N - 1);
        CHECK_BITS(rill_total_round(&both[1]), dot_by_arrays(x + 1, x, N - 1));
    }
    free(x);
}

TEST(a_total_takes_a_stream_of_any_numbers) {
    enum { N = 5000 };
    uint64_t seed = 4;
    FOR_KINDS(kind) FOR_THREADS(t) {
        void *const x = random_numbers(&seed, kind, N);
        const rill_type type = rill_numeric_type(kind);
        rill_total total = {0};
        rill_stream head = rill_of(x, 100, type);
        rill_stream tail = rill_of((char *)x + 100 * type.size, N - 100, type);
        CHECK_OK(rill_total_add_stream(&total, &head));
        CHECK_OK(rill_total_add_stream(&total, rill_grain(on_threads(&tail, t), 700)));
        CHECK_BITS(rill_total_round(&total), oracle_summary(x, kind, N).sum);
        free(x);
    }
}

/* (1 + 2^-30)^2 is 1 + 2^-29 + 2^-60, and a rounded product or sum would lose the last term. */
static rill_status add_pairs(int threads) {
    enum { N = 2048 };
    static double x[N];
    for (size_t i = 0; i < N; i++) x[i] = 1 + 0x1p-30;
    rill_total total = {0};
    rill_total_add(&total, -N * (1 + 0x1p-29));
    const rill_total before = total;
    rill_stream a = rill_of_f64(x, N);
    rill_stream b = rill_of_f64(x, N);
    rill_stream s = rill_zip(&a, &b);
    const rill_status status =
        rill_total_add_stream(&total, rill_grain(on_threads(&s, threads), 600));
    CHECK_BITS(rill_total_round(&total), status ? rill_total_round(&before) : N * 0x1p-60);
    return status;
}

TEST(a_total_takes_the_unrounded_products_of_pairs) {
    FOR_THREADS(t) CHECK_OK(add_pairs(t));
    fail_each_allocation(add_pairs);
}

RILL_PREDICATE(not_the_last, int64_t, x) {
    return RILL_REQUIRE(x < 99999);
}

TEST(a_failed_stream_leaves_a_total_as_it_was) {
    rill_total total = {0};
    rill_total_add(&total, 5);
    FOR_THREADS(t) {
        rill_stream s = rill_range(0, 100000);
        CHECK_FAILS(
            rill_total_add_stream(&total, rill_filter(on_threads(&s, t), not_the_last, NULL)),
            RILL_ERR_CALLBACK, "not_the_last");
    }
    rill_stream s = rill_of(&total, 1, RILL_TYPE(rill_total));
    CHECK_FAILS(rill_total_add_stream(&total, &s), RILL_ERR_TYPE, "total_add_stream");
    CHECK_FAILS(rill_total_add_stream(&total, &s), RILL_ERR_CONSUMED, "");
    CHECK_FAILS(rill_total_add_stream(&total, NULL), RILL_ERR_ARGUMENT, "null");
    s = rill_range(0, 3);
    CHECK_FAILS(rill_total_add_stream(NULL, &s), RILL_ERR_ARGUMENT, "the total is null");
    s = rill_range(0, 0);
    CHECK_OK(rill_total_add_stream(&total, &s));
    CHECK_BITS(rill_total_round(&total), 5);
}

typedef struct walk {
    size_t begin, end;
    size_t calls;
    size_t gaps;
    double inexact;
} walk;

RILL_LOOP(harmonic, walk, w, begin, end) {
    double sum = 0;
    for (size_t i = begin; i < end; i++) sum += 1 / (double)i;
    *w = (walk){begin, end, w->calls + 1, w->calls != 0 || begin >= end, sum};
}

RILL_COMBINER(join, walk, a, b) {
    *a = (walk){a->begin, b->end, a->calls + b->calls, a->gaps + b->gaps + (a->end != b->begin),
                a->inexact + b->inexact};
}

enum { FROM = 5, TO = 300007 };

static rill_status run_walk(int threads, uint64_t grain, walk *w) {
    rill_stream s = rill_range(FROM, TO);
    if (grain) rill_grain(&s, grain);
    return rill_collect_range(on_threads(&s, threads), harmonic, join, NULL, w, sizeof *w);
}

TEST(leaves_tile_the_range_and_join_alike) {
    for (uint64_t grain = 0; grain <= 5000; grain += 2500) {
        walk first;
        walk w;
        if (!CHECK_OK(run_walk(0, grain, &first))) return;
        if (grain) CHECK_INT(first.calls, (TO - FROM) / grain + 1);
        FOR_THREADS(t) {
            if (!CHECK_OK(run_walk(t, grain, &w))) return;
            CHECK(w.begin == FROM && w.end == TO && w.gaps == 0 && w.calls == first.calls);
            CHECK_BITS(w.inexact, first.inexact);
        }
    }
}

static rill_status walk_coarsely(int threads) {
    walk w;
    const rill_status status = run_walk(threads, 50000, &w);
    if (!status) CHECK(w.end == TO && w.gaps == 0);
    return status;
}

TEST(a_loop_survives_failed_allocations) {
    fail_each_allocation(walk_coarsely);
}

RILL_MAPPER(length, rill_leaf, uint64_t, leaf) {
    return leaf.end - leaf.begin;
}

RILL_LOOP_WITH(stay_below, walk, w, begin, end, size_t, limit) {
    RILL_REQUIRE(end <= *limit);
}

TEST(leaves_are_a_stream) {
    FOR_THREADS(t) {
        uint64_t total = 0;
        rill_stream s = rill_range(FROM, TO);
        rill_skip(rill_leaves(on_threads(&s, t)), 3);
        CHECK_OK(rill_sum_u64(rill_map(&s, length, NULL), &total));
        CHECK_INT(total, TO - FROM - 3);
    }
}

TEST(loops_refuse_and_fail) {
    walk w = {.calls = 9};
    rill_stream s = rill_range(-1, 5);
    CHECK_FAILS(rill_collect_range(&s, harmonic, join, NULL, &w, sizeof w), RILL_ERR_ARGUMENT,
                "below 0");
    s = rill_range(0, 5);
    CHECK_FAILS(rill_collect_range(rill_skip(&s, 1), harmonic, join, NULL, &w, sizeof w),
                RILL_ERR_ARGUMENT, "no stages");
    s = rill_of_f64(NULL, 0);
    CHECK_FAILS(rill_collect_range(&s, harmonic, join, NULL, &w, sizeof w), RILL_ERR_ARGUMENT,
                "rill_range");
    s = rill_range(0, 99);
    CHECK_FAILS(rill_collect_range(&s, stay_below, join, &(size_t){50}, &w, sizeof w),
                RILL_ERR_CALLBACK, "stay_below");
    CHECK_INT(w.calls, 9);
    s = rill_range(3, 3);
    CHECK_OK(rill_collect_range(&s, harmonic, join, NULL, &w, sizeof w));
    CHECK_INT(w.calls, 0);
}

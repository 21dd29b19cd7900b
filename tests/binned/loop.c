#include "tests/numeric/oracle.h"
#include "tests/support/scenario.h"

#include <fenv.h>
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

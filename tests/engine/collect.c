/* reduce and the caller's own collectors. */
#include "tests/support/scenario.h"

#include <math.h>
#include <stdlib.h>

RILL_REDUCER(add, int64_t, a, b) {
    return a + b;
}
RILL_REDUCER(add_f64, double, a, b) {
    return a + b;
}

TEST(the_seed_counts_once) {
    const int64_t seed = 100;
    FOR_THREADS(t) {
        int64_t total = 0;
        rill_stream s = rill_range_closed(1, 8);
        CHECK_OK(rill_reduce(rill_grain(on_threads(&s, t), 1), add, NULL, &seed, &total, 8));
        CHECK_INT(total, 136);
        s = rill_range(0, 0);
        CHECK_OK(rill_reduce(on_threads(&s, t), add, NULL, &seed, &total, 8));
        CHECK_INT(total, 100);
        s = rill_range(0, 0);
        CHECK_FAILS(rill_reduce(on_threads(&s, t), add, NULL, NULL, &total, 8), RILL_ERR_EMPTY,
                    "reduce");
    }
}

/* The tree as the manual states it, with NaN for a leaf that has no elements. */
static double add_present(double a, double b) {
    return isnan(a) ? b : isnan(b) ? a : a + b;
}

static double model_sum(const double *x, size_t n, double limit) {
    double stack[64];
    size_t depth = 0;
    for (size_t p = 0, leaves = 0; p < n; leaves++) {
        size_t size = 1;
        while (2 * size <= p / 8 && size < 16384) size *= 2;
        double total = NAN;
        for (const size_t end = p + size; p < end && p < n; p++)
            if (x[p] > limit) total = add_present(total, x[p]);
        for (size_t carry = leaves; carry & 1; carry >>= 1)
            total = add_present(stack[--depth], total);
        stack[depth++] = total;
    }
    double total = NAN;
    while (depth) total = add_present(stack[--depth], total);
    return total;
}

RILL_PREDICATE_WITH(exceeds, double, x, double, limit) {
    return x > *limit;
}
RILL_ACCUMULATOR(add_into, double, total, double, x) {
    *total += x;
}
RILL_COMBINER(add_totals, double, left, right) {
    *left += *right;
}

TEST(inexact_reductions_follow_one_tree_at_any_thread_count) {
    enum { N = 1234567 };
    double *x = malloc(N * sizeof *x);
    uint64_t seed = 1;
    for (size_t i = 0; i < N; i++) x[i] = random_unit(&seed);
    x[0] = 1;
    for (int round = 0; round < 12; round++) {
        const size_t n = round < 2 ? N : 1 + random_below(&seed, N >> (round / 2 * 3 - 3));
        const double limit = round % 2 ? 0.99 : -1;
        const double want = model_sum(x, n, limit);
        FOR_THREADS(t) {
            double got = 0;
            rill_stream s = rill_of_f64(x, n);
            rill_filter(on_threads(&s, t), exceeds, &limit);
            CHECK_OK(rill_reduce(&s, add_f64, NULL, NULL, &got, sizeof got));
            CHECK_BITS(got, want);
            s = rill_of_f64(x, n);
            rill_filter(on_threads(&s, t), exceeds, &limit);
            CHECK_OK(
                rill_collect(&s, rill_accumulating(add_into, add_totals, NULL, NULL), &got, 8));
            CHECK_BITS(got, want);
        }
    }
    free(x);
}

/* Composition of x -> a x + b is associative but not commutative. */
typedef struct affine {
    uint64_t a, b;
} affine;
RILL_INDEXED(nth_affine, affine, i) {
    return (affine){2 * i + 3, i * i + 1};
}
RILL_REDUCER(compose, affine, f, g) {
    return (affine){f.a * g.a, f.b * g.a + g.b};
}

TEST(reduce_keeps_the_order) {
    const affine seed = {5, 7};
    affine want = seed;
    for (uint64_t i = 0; i < 50000; i++)
        want = (affine){want.a * (2 * i + 3), want.b * (2 * i + 3) + i * i + 1};
    FOR_THREADS(t) {
        affine got = {0};
        rill_stream s = rill_tabulate(50000, nth_affine, NULL);
        CHECK_OK(
            rill_reduce(rill_grain(on_threads(&s, t), 7), compose, NULL, &seed, &got, sizeof got));
        CHECK(got.a == want.a && got.b == want.b);
    }
}

/* A collector whose state owns memory, and which fails on request. */
typedef struct boxed {
    _Atomic int64_t *total;
} boxed;
typedef enum weak_spot { NOWHERE, IN_SUPPLY, IN_ACCUMULATE, IN_COMBINE, IN_FINISH } weak_spot;
static atomic_int supplied, destroyed;

static rill_status box_supply(const void *ctx, void *state) {
    if (*(const weak_spot *)ctx == IN_SUPPLY && supplied >= 3) return RILL_ERR_CALLBACK;
    ((boxed *)state)->total = calloc(1, sizeof(_Atomic int64_t));
    supplied++;
    return RILL_OK;
}
RILL_ACCUMULATOR_WITH(box_add, boxed, b, int64_t, x, weak_spot, spot) {
    if (RILL_REQUIRE(*spot != IN_ACCUMULATE || x != 500)) *b->total += x;
}
RILL_COMBINER_WITH(box_merge, boxed, left, right, weak_spot, spot) {
    if (RILL_REQUIRE(*spot != IN_COMBINE || *right->total < 20000)) *left->total += *right->total;
}
static rill_status box_finish(const void *ctx, void *state, void *result) {
    if (*(const weak_spot *)ctx == IN_FINISH) return RILL_ERR_CALLBACK;
    *(int64_t *)result = *((boxed *)state)->total;
    return RILL_OK;
}
static void box_destroy(const void *ctx, void *state) {
    (void)ctx;
    free(((boxed *)state)->total);
    destroyed++;
}

static rill_status box_sum(int threads, uint32_t traits, weak_spot spot, void *out) {
    const rill_collector_def def = {.struct_size = sizeof def,
                                    .characteristics = traits,
                                    .accumulator = box_add,
                                    .combiner = box_merge,
                                    .supply = box_supply,
                                    .finish = box_finish,
                                    .result = RILL_TYPE(int64_t),
                                    .destroy = box_destroy};
    supplied = destroyed = 0;
    rill_stream s = rill_range(0, 1000);
    return rill_collect(rill_grain(on_threads(&s, threads), 10), rill_collector_of(&def, &spot),
                        out, 8);
}

TEST(characteristics_decide_the_number_of_states) {
    FOR_THREADS(t) {
        int64_t total[3] = {0};
        CHECK_OK(box_sum(t, 0, NOWHERE, &total[0]));
        CHECK(supplied == 100 && destroyed == 100);
        CHECK_OK(box_sum(t, RILL_UNORDERED, NOWHERE, &total[1]));
        CHECK(supplied <= (t ? t : 1) && destroyed == supplied);
        CHECK_OK(box_sum(t, RILL_CONCURRENT, NOWHERE, &total[2]));
        CHECK(supplied == 1 && destroyed == 1);
        CHECK(total[0] == 499500 && total[1] == 499500 && total[2] == 499500);

        boxed kept;
        if (!CHECK_OK(box_sum(t, RILL_IDENTITY_FINISH, NOWHERE, &kept))) continue;
        CHECK(*kept.total == 499500 && destroyed == supplied - 1);
        free(kept.total);
    }
}

TEST(every_state_is_destroyed_once_on_failure) {
    for (weak_spot spot = IN_SUPPLY; spot <= IN_FINISH; spot++) FOR_THREADS(t) {
            int64_t total = -1;
            CHECK_FAILS(box_sum(t, 0, spot, &total), RILL_ERR_CALLBACK, "collect: ");
            CHECK(total == -1 && supplied > 0 && destroyed == supplied);
        }
}

static rill_status boxed_scenario(int threads) {
    int64_t total = 0;
    const rill_status status = box_sum(threads, 0, NOWHERE, &total);
    CHECK(destroyed == supplied && (status || total == 499500));
    return status;
}

TEST(states_outlive_no_failed_allocation) {
    fail_each_allocation(boxed_scenario);
}

TEST(a_collector_must_fit_together) {
    double total;
    rill_stream s = rill_range(0, 3);
    CHECK_FAILS(rill_collect(&s, rill_accumulating(add_into, add_totals, NULL, NULL), &total, 8),
                RILL_ERR_TYPE, "takes f64 but the stream holds i64");
    s = rill_of_f64(NULL, 0);
    CHECK_FAILS(rill_collect(&s, rill_accumulating(add_into, box_merge, "", NULL), &total, 8),
                RILL_ERR_TYPE, "the accumulator fills f64");
    s = rill_of_f64(NULL, 0);
    CHECK_FAILS(rill_collect(&s, rill_accumulating(add_into, NULL, NULL, NULL), &total, 8),
                RILL_ERR_ARGUMENT, "the combiner");
}

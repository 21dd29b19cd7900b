#include "tests/gather/expect.h"

#include <stdlib.h>

static atomic_int made, live;

typedef struct total {
    int64_t *sum; /* on the heap, so that a sanitizer sees each state's fate */
} total;

static rill_status open_total(const void *ctx, void *state) {
    (void)ctx;
    total *const t = state;
    t->sum = calloc(1, sizeof *t->sum);
    if (!t->sum) return rill_fail(RILL_ERR_NO_MEMORY, "no total");
    made++;
    live++;
    return RILL_OK;
}

static void close_total(const void *ctx, void *state) {
    (void)ctx;
    free(((total *)state)->sum);
    live--;
}

typedef struct marks {
    int64_t stop, fail;
} marks;

RILL_INTEGRATOR_WITH(pass, total, t, int64_t, int64_t, x, marks, at) {
    if (x == at->stop) return false;
    *t->sum += x;
    return RILL_REQUIRE(x != at->fail) && RILL_EMIT(x);
}

RILL_COMBINER(add_totals, total, left, right) {
    *left->sum += *right->sum;
}

/* After 0, 1, ..., n - 1, it emits n. */
RILL_FINISHER(emit_count, total, t, int64_t) {
    int64_t n = 0;
    while (n * (n + 1) / 2 <= *t->sum) n++;
    RILL_EMIT(n);
}

static rill_gatherer *passing(const marks *at, bool combines) {
    const rill_gatherer_def def = {sizeof def, open_total, pass, combines ? add_totals : NULL,
                                   emit_count, close_total};
    return rill_gatherer_of(&def, at);
}

static rill_status run_passing(rill_stream s, int threads, marks at, bool combines, int64_t count) {
    rill_gather(on_threads(&s, threads), passing(&at, combines));
    const rill_status status = expect_range(&s, 0, count + 1);
    CHECK_INT(live, 0);
    return status;
}

TEST(a_gatherer_passes_stops_and_finishes) {
    FOR_THREADS(t) {
        for (int combines = 0; combines <= 1; combines++) {
            CHECK_OK(run_passing(rill_range(0, 300000), t, (marks){-1, -1}, combines, 300000));
            CHECK_OK(run_passing(rill_range(0, 300000), t, (marks){70001, -1}, combines, 70001));
            CHECK_OK(run_passing(rill_range(0, 1LL << 40), t, (marks){5000, -1}, combines, 5000));
            CHECK_OK(run_passing(naturals(), t, (marks){5000, -1}, combines, 5000));
        }
    }
}

TEST(only_a_failure_before_the_stop_counts) {
    FOR_THREADS(t) {
        for (int combines = 0; combines <= 1; combines++) {
            CHECK_OK(run_passing(rill_range(0, 300000), t, (marks){900, 200000}, combines, 900));
            CHECK_FAILS(run_passing(rill_range(0, 300000), t, (marks){200000, 900}, combines, 0),
                        RILL_ERR_CALLBACK, "gather (stage 1): RILL_REQUIRE failed in pass");
        }
    }
}

TEST(a_combiner_gives_each_leaf_a_state) {
    for (int combines = 0; combines <= 1; combines++) {
        rill_stream s = rill_range(0, 1000);
        made = 0;
        CHECK_OK(run_passing(*rill_grain(&s, 100), 3, (marks){-1, -1}, combines, 1000));
        CHECK_INT(made, combines ? 10 : 1);
    }
}

static rill_status both_kinds(int threads) {
    const marks first = {3000, -1}, second = {-1, -1};
    rill_stream s = rill_range(0, 5000);
    rill_gather(on_threads(&s, threads),
                rill_and_then(passing(&first, true), passing(&second, false)));
    const rill_status status = expect_range(rill_grain(&s, 1000), 0, 3002);
    CHECK_INT(live, 0);
    return status;
}

TEST(states_are_destroyed_when_memory_runs_out) {
    fail_each_allocation(both_kinds);
}

RILL_INTEGRATOR(refuse, char, s, int64_t, int64_t, x) {
    return false;
}

RILL_FINISHER(answer, char, s, int64_t) {
    RILL_EMIT(42);
}

RILL_COMBINER(ignore, char, left, right) {}

TEST(a_finisher_emits_after_a_stop_and_for_no_elements) {
    FOR_THREADS(t) {
        for (int way = 0; way < 4; way++) {
            const rill_gatherer_def def = {.struct_size = sizeof def,
                                           .integrator = refuse,
                                           .combiner = way & 1 ? ignore : NULL,
                                           .finisher = answer};
            rill_stream s = rill_range(0, way & 2 ? 100 : 0);
            CHECK_OK(EXPECT_I64(rill_gather(on_threads(&s, t), rill_gatherer_of(&def, NULL)), 42));
        }
    }
}

RILL_INTEGRATOR(count_on, char, s, int64_t, int64_t, x) {
    while (RILL_EMIT(x)) x++;
    return false;
}

RILL_FINISHER(count_up, char, s, int64_t) {
    int64_t i = 0;
    while (RILL_EMIT(i)) i++;
}

TEST(a_gatherer_may_emit_without_end) {
    FOR_THREADS(t) {
        for (int way = 0; way < 4; way++) {
            const rill_gatherer_def def = {.struct_size = sizeof def,
                                           .integrator = way & 2 ? count_on : refuse,
                                           .combiner = way & 1 ? ignore : NULL,
                                           .finisher = count_up};
            rill_stream s = rill_range(0, 100);
            rill_gather(on_threads(&s, t), rill_gatherer_of(&def, NULL));
            CHECK_OK(expect_range(rill_limit(&s, 5000), 0, 5000));
        }
    }
}

RILL_INTEGRATOR(increment, char, s, int64_t, int64_t, x) {
    return RILL_EMIT(x + 1);
}

TEST(long_compositions_fit_the_stack) {
    const rill_gatherer_def def = {.struct_size = sizeof def, .integrator = increment};
    rill_gatherer *g = rill_gatherer_of(&def, NULL);
    for (int i = 1; i < 100000; i++) {
        rill_gatherer *const one = rill_gatherer_of(&def, NULL);
        g = i % 2 ? rill_and_then(g, one) : rill_and_then(one, g);
    }
    rill_stream s = rill_range(0, 3);
    CHECK_OK(expect_range(rill_gather(&s, g), 100000, 100003));
}

static rill_status try_gatherer(rill_gatherer *g) {
    rill_stream s = rill_range(0, 3);
    return expect_range(rill_gather(&s, g), 0, 0);
}

static rill_status try_def(rill_gatherer_def def) {
    return try_gatherer(rill_gatherer_of(&def, NULL));
}

RILL_FINISHER(half, char, s, double) {
    RILL_EMIT(0.5);
}

TEST(bad_gatherers_are_refused) {
    const size_t size = sizeof(rill_gatherer_def);
    CHECK_FAILS(try_gatherer(NULL), RILL_ERR_ARGUMENT, "gatherer is null");
    CHECK_FAILS(try_gatherer(rill_and_then(rill_window_fixed(1), NULL)), RILL_ERR_ARGUMENT, "null");
    CHECK_FAILS(try_gatherer(rill_gatherer_of(NULL, NULL)), RILL_ERR_ARGUMENT, "null");
    CHECK_FAILS(try_def((rill_gatherer_def){.integrator = refuse}), RILL_ERR_ARGUMENT,
                "struct_size");
    CHECK_FAILS(try_def((rill_gatherer_def){.struct_size = size}), RILL_ERR_ARGUMENT, "integrator");
    CHECK_FAILS(try_def((rill_gatherer_def){size, NULL, refuse, add_totals, NULL, NULL}),
                RILL_ERR_TYPE, "combiner");
    CHECK_FAILS(try_def((rill_gatherer_def){size, NULL, refuse, NULL, emit_count, NULL}),
                RILL_ERR_TYPE, "finisher takes");
    CHECK_FAILS(try_def((rill_gatherer_def){size, NULL, refuse, NULL, half, NULL}), RILL_ERR_TYPE,
                "finisher emits");
    const marks at = {0};
    CHECK_FAILS(try_gatherer(rill_and_then(rill_window_fixed(2), passing(&at, false))),
                RILL_ERR_TYPE, "stage 2");
    rill_gatherer *const once = rill_window_fixed(1);
    CHECK_FAILS(try_gatherer(rill_and_then(once, once)), RILL_ERR_ARGUMENT, "twice");
    rill_gatherer_free(rill_and_then(rill_window_fixed(0), rill_window_fixed(1)));
    rill_gatherer_free(NULL);
}

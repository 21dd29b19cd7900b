/* Collectors made of collectors. */
#include "tests/support/scenario.h"

#include <stdlib.h>
#include <string.h>

RILL_PREDICATE(ends_in_seven, int64_t, x) {
    return x % 10 == 7;
}
RILL_MAPPER(halve, int64_t, double, x) {
    return (double)x / 2;
}
RILL_MAPPER(last_digit, int64_t, uint8_t, x) {
    return (uint8_t)(x % 10);
}
RILL_MULTI_MAPPER(that_many_times, int64_t, int64_t, x) {
    for (int64_t i = 0; i < x; i++) RILL_EMIT(-x);
}
RILL_MAPPER(length_of, rill_array, uint16_t, a) {
    return (uint16_t)a.count;
}

typedef struct many {
    uint8_t greatest_digit;
    double halves;
    uint16_t sevens;
    rill_array list;
    struct {
        rill_summary repeated;
        uint64_t count;
    } inner;
} many;

static rill_status collect_many(int threads, int64_t n, many *out) {
    rill_collector *inner[] = {rill_flat_mapping(that_many_times, NULL, rill_summarizing()),
                               rill_counting()};
    rill_collector *parts[] = {
        rill_mapping(last_digit, NULL, rill_maximizing()),
        rill_mapping(halve, NULL, rill_summing()),
        rill_collecting_and_then(rill_filtering(ends_in_seven, NULL, rill_to_list()), length_of,
                                 NULL),
        rill_to_list(), rill_filtering(ends_in_seven, NULL, rill_teeing(inner, 2))};
    rill_stream s = rill_range(0, n);
    return rill_collect(rill_grain(on_threads(&s, threads), (uint64_t)n / 7 + 1),
                        rill_teeing(parts, 5), out, sizeof *out);
}

TEST(teeing_fills_a_struct_in_one_pass) {
    FOR_THREADS(t) {
        many m;
        if (!CHECK_OK(collect_many(t, 3000, &m))) continue;
        CHECK(m.greatest_digit == 9 && m.sevens == 300 && m.inner.count == 300);
        CHECK_BITS(m.halves, 2249250.0);
        CHECK(m.inner.repeated.count == 450600 && m.inner.repeated.argmin == 2997 &&
              m.inner.repeated.argmax == 7);
        size_t in_place = 0;
        for (size_t i = 0; i < m.list.count; i++)
            in_place += ((int64_t *)m.list.data)[i] == (int64_t)i;
        CHECK_INT(in_place, 3000);
        rill_array_free(&m.list);
    }
}

static rill_status many_scenario(int threads) {
    many m = {0};
    const rill_status status = collect_many(threads, 20, &m);
    CHECK_INT(m.list.count, status ? 0 : 20);
    rill_array_free(&m.list);
    return status;
}

TEST(composed_collectors_survive_failed_allocations) {
    fail_each_allocation(many_scenario);
}

TEST(one_failing_branch_fails_them_all) {
    struct {
        rill_array list;
        double mean;
    } out = {.mean = -1};
    rill_collector *parts[] = {rill_to_list(),
                               rill_filtering(ends_in_seven, NULL, rill_averaging())};
    rill_stream s = rill_range(0, 5);
    CHECK_FAILS(rill_collect(&s, rill_teeing(parts, 2), &out, sizeof out), RILL_ERR_EMPTY,
                "teeing: filtering");
    CHECK(!out.list.data && out.mean == -1);

    s = rill_range(0, 5);
    CHECK_FAILS(rill_collect(&s, rill_mapping(halve, NULL, rill_summing_i64()), &out.mean, 8),
                RILL_ERR_TYPE, "mapping: summing_i64");
    s = rill_range(0, 5);
    CHECK_FAILS(rill_collect(&s, rill_mapping(NULL, NULL, rill_summing()), &out.mean, 8),
                RILL_ERR_ARGUMENT, "mapping");
    s = rill_range(0, 5);
    CHECK_FAILS(rill_collect(&s, rill_mapping(halve, NULL, NULL), &out.mean, 8), RILL_ERR_ARGUMENT,
                "downstream");
}

TEST(collectors_nest_up_to_the_limit) {
    for (int depth = RILL_MAX_NESTING; depth <= 100000; depth *= 1000) {
        uint64_t n = 0;
        rill_collector *c = rill_counting();
        for (int i = 0; i < depth; i++) c = rill_filtering(ends_in_seven, NULL, c);
        rill_stream s = rill_range(0, 100);
        const rill_status status = rill_collect(&s, c, &n, sizeof n);
        CHECK(depth == RILL_MAX_NESTING ? !status && n == 10 : status == RILL_ERR_LIMIT);
    }
}

static void check_joined(const char *const *words, size_t n, int threads, const char *want) {
    char *text = NULL;
    rill_stream s = rill_of(words, n, RILL_TYPE(const char *));
    if (CHECK_OK(rill_collect(rill_grain(on_threads(&s, threads), 1), rill_joining(", ", "[", "]"),
                              &text, sizeof text)))
        CHECK_THAT(strcmp(text, want) == 0, "%s", text);
    free(text);
}

TEST(joining_keeps_the_order_and_empty_words) {
    const char *const words[] = {"", "a", "bc", "", "d", NULL};
    FOR_THREADS(t) {
        check_joined(words, 5, t, "[, a, bc, , d]");
        check_joined(words, 1, t, "[]");
        check_joined(words, 0, t, "[]");
    }
    char *text;
    rill_stream s = rill_of(words, 6, RILL_TYPE(const char *));
    CHECK_FAILS(rill_collect(&s, rill_joining(NULL, NULL, NULL), &text, sizeof text),
                RILL_ERR_ARGUMENT, "null");
}

/* A state that knows where it was made. */
typedef struct anchored {
    const void *self;
    _Atomic int64_t count;
} anchored;

static rill_status anchor(const void *ctx, void *state) {
    (void)ctx;
    ((anchored *)state)->self = state;
    return RILL_OK;
}
RILL_ACCUMULATOR(count_in_place, anchored, a, int64_t, x) {
    a->count += RILL_REQUIRE(a->self == a);
}
RILL_COMBINER(add_anchored, anchored, left, right) {
    left->count += right->count;
}
RILL_KEY(last_three_digits, int64_t, int64_t, x) {
    return x % 1000;
}

TEST(a_concurrent_state_never_moves_and_needs_a_combiner_in_a_mixed_tee) {
    for (int combines = 0; combines < 2; combines++) FOR_THREADS(t) {
            const rill_collector_def def = {.struct_size = sizeof def,
                                            .characteristics = RILL_CONCURRENT,
                                            .supply = anchor,
                                            .accumulator = count_in_place,
                                            .combiner = combines ? add_anchored : NULL};
            rill_collector *parts[] = {rill_collector_of(&def, NULL), rill_counting()};
            rill_groups groups = {0};
            rill_stream s = rill_range(0, 5000);
            const rill_status status =
                rill_collect(rill_grain(on_threads(&s, t), 50),
                             rill_grouping_by(last_three_digits, NULL, rill_teeing(parts, 2)),
                             &groups, sizeof groups);
            if (combines)
                CHECK(status == RILL_OK && ((anchored *)groups.values)->count == 5);
            else
                CHECK_FAILS(status, RILL_ERR_ARGUMENT, "needs a combiner");
            rill_groups_free(&groups);
        }
}

ISOLATED_TEST(deep_groupings) {
    rill_groups groups = {0};
    rill_collector *c = rill_counting();
    for (int i = 0; i < RILL_MAX_NESTING; i++) c = rill_grouping_by(NULL, NULL, c);
    rill_stream s = rill_range(0, 64);
    CHECK_OK(rill_collect(rill_grain(rill_threads(&s, 4), 1), c, &groups, sizeof groups));
    CHECK_INT(groups.count, 64);
    rill_groups_free(&groups);
}

TEST(the_deepest_groupings_fit_a_small_stack) {
    CHECK(run_isolated("deep_groupings", "OMP_STACKSIZE=1M", NULL));
}

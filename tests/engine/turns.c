/* Relays and feeds share only what pays, and may change their minds at any index. */
#include "exec/turns.h"

#include "tests/support/scenario.h"

#include <stdlib.h>
#include <string.h>

enum { WIDE = 1 << 16 };

/* Takes a turn as if each double in it cost so many nanoseconds, alone or shared, and says which it
 * was. */
static bool shares(rill_turns *t, double alone, double shared) {
    t->started = t->time_due = 0;
    const uint64_t n = rill_turns_begin(t, WIDE, WIDE);
    t->spent = (uint64_t)((t->shared ? shared : alone) * (double)n);
    t->bytes = n * sizeof(double);
    rill_turns_end(t, n);
    return t->shared;
}

static int shared_of_100(rill_turns *t, double alone, double shared) {
    int count = 0;
    for (int i = 0; i < 100; i++) count += shares(t, alone, shared);
    return count;
}

/* In a process of its own, since a thread remembers its losses. */
ISOLATED_TEST(verdicts) {
    static const rill_run run = {.team = 4};
    rill_turns t;
    rill_turns_open(&t, &run);
    CHECK_INT(shared_of_100(&t, 1, 0.25), 0);
    CHECK(shared_of_100(&t, 100, 30) > 40);
    (void)shared_of_100(&t, 1, 2);
    CHECK_INT(shared_of_100(&t, 1, 2), 0);
    CHECK_INT(shared_of_100(&t, 100, 1000), 1);
    rill_turns_open(&t, &run);
    CHECK_INT(shared_of_100(&t, 100, 30), 0);
    CHECK(shared_of_100(&t, 100000, 30000) > 40);

    /* The longer a timing must be, the rarer it is. */
    CHECK(shared_of_100(&t, 100000, 30000) < 60);
    t.shortest = 1 << 14;
    CHECK(shared_of_100(&t, 100000, 30000) > 90);
}

TEST(turns_are_shared_only_while_that_pays) {
    CHECK(run_isolated("verdicts", NULL));
}

enum { COUNT = 150000 };

/* Three stretches are costly, and one element fails. */
RILL_MAPPER_WITH(uneven, int64_t, int64_t, x, int64_t, failing) {
    if (x % 50000 < 5000 && x % 250 == 0) sleep_microseconds(200);
    return RILL_REQUIRE(x != *failing) ? x : 0;
}
RILL_PREDICATE_WITH(under, int64_t, x, int64_t, n) {
    return x < *n;
}
RILL_PREDICATE(not_a_third, int64_t, x) {
    return x % 3 != 0;
}
RILL_STEP(successor, int64_t, x) {
    return x + 1;
}
RILL_REDUCER(tangle, int64_t, a, b) {
    return (int64_t)((uint64_t)a * 31 + (uint64_t)b);
}

static const int64_t nowhere = -1;

static rill_stream uneven_stream(bool pulled, int threads, const int64_t *failing) {
    static const int64_t start = 7, end = COUNT;
    rill_stream s = pulled ? rill_iterate(&(int64_t){0}, successor, NULL) : rill_range(0, 1 << 30);
    rill_take_while(rill_map(on_threads(&s, threads), uneven, failing), under, &end);
    rill_skip(rill_filter(rill_drop_while(&s, under, &start), not_a_third, NULL), 2);
    rill_map(&s, uneven, &nowhere);
    return s;
}

static void check_uneven(bool pulled, int threads, int64_t tangled) {
    rill_array all = {0};
    rill_stream s = uneven_stream(pulled, threads, &(int64_t){COUNT + 5000});
    CHECK_OK(rill_to_array(&s, &all));
    size_t right = 0;
    for (int64_t x = 10; x < COUNT && right < all.count; x++)
        if (x % 3) right += ((const int64_t *)all.data)[right] == x;
    CHECK(right == all.count && all.count == COUNT / 3 * 2 - 6);
    rill_array_free(&all);

    /* This operator is not associative, so it shows where every leaf was cut. */
    int64_t result = 0;
    s = uneven_stream(pulled, threads, &nowhere);
    CHECK_OK(rill_reduce(&s, tangle, NULL, NULL, &result, sizeof result));
    CHECK_INT(result, tangled);

    s = uneven_stream(pulled, threads, &(int64_t){53000});
    CHECK_FAILS(rill_sum_i64(&s, &result), RILL_ERR_CALLBACK, "map (stage 1)");
}

TEST(a_cost_that_comes_and_goes_changes_no_result) {
    static const int teams[] = {2, 3, 64, 200};
    int64_t tangled = 0;
    rill_stream s = uneven_stream(false, 0, &nowhere);
    CHECK_OK(rill_reduce(&s, tangle, NULL, NULL, &tangled, sizeof tangled));
    for (size_t i = 0; i < 2 * sizeof teams / sizeof *teams; i++)
        check_uneven(i % 2, teams[i / 2], tangled);
}

RILL_MAPPER_WITH(nap, int64_t, int64_t, x, visits *, v) {
    visit(*v);
    sleep_microseconds(2000);
    return x;
}

static rill_status naps_around_a_limit(int threads, bool pulled, visits *before, visits *after) {
    int64_t total = 0;
    rill_stream s = pulled ? rill_iterate(&(int64_t){0}, successor, NULL) : rill_range(0, 1 << 30);
    rill_filter(rill_map(on_threads(&s, threads), nap, &before), not_a_third, NULL);
    const rill_status status = rill_sum_i64(rill_map(rill_limit(&s, 100), nap, &after), &total);
    CHECK(status || total == 7500);
    return status;
}

ISOLATED_TEST(naps) {
    for (int pulled = 0; pulled < 2; pulled++) {
        visits before = {0}, after = {0};
        CHECK_OK(naps_around_a_limit(4, pulled, &before, &after));
        CHECK(visiting_threads(&before) > 1 && visiting_threads(&after) > 1);
        CHECK(total_visits(&before) <= 2 * 150 + 16 && total_visits(&after) == 100);
    }
}

TEST(costly_stages_on_both_sides_of_a_limit_are_shared) {
    CHECK(run_isolated("naps", NULL));
}

typedef struct tail {
    int64_t first;
    visits *visits;
} tail;

RILL_MAPPER_WITH(costly_tail, int64_t, int64_t, x, tail, t) {
    if (x >= t->first) {
        visit(t->visits);
        sleep_microseconds(20);
    }
    return x;
}
RILL_MAPPER(same, int64_t, int64_t, x) {
    return x;
}

/* The tail is before the stage that runs in order if `relayed`, and after it otherwise. */
static void check_tail(bool pulled, bool relayed, int64_t cheap, int64_t costly) {
    const int64_t end = cheap + costly;
    visits seen = {0};
    const tail t = {cheap, &seen};
    rill_stream s = pulled ? rill_iterate(&(int64_t){0}, successor, NULL) : rill_range(0, end);
    rill_threads(pulled ? rill_limit(&s, (uint64_t)end) : &s, 8);
    if (relayed) rill_map(&s, costly_tail, &t);
    rill_drop_while(&s, under, &nowhere);
    if (!relayed) rill_map(&s, costly_tail, &t);
    rill_array list = {0};
    CHECK_OK(rill_collect(&s, rill_mapping(same, NULL, rill_to_list()), &list, sizeof list));
    int64_t right = 0;
    for (size_t i = 0; i < list.count; i++) right += ((int64_t *)list.data)[i] == (int64_t)i;
    CHECK(right == end && list.count == (size_t)end && total_visits(&seen) == costly);
    CHECK(visiting_threads(&seen) > 1);
    rill_array_free(&list);
}

ISOLATED_TEST(tails) {
    const char *const given = getenv("WAY");
    const char *const way = given ? given : "";
    const bool early = strstr(way, "early");
    check_tail(strstr(way, "pulled"), strstr(way, "relayed"), early ? 100 : 100000,
               early ? 600 : 4000);
}

/* Each in a process of its own, since a thread remembers its losses. */
TEST(elements_that_turn_costly_are_shared_at_once) {
    static const char *const ways[] = {"WAY=late",         "WAY=late pulled",
                                       "WAY=late relayed", "WAY=late pulled relayed",
                                       "WAY=early",        "WAY=early relayed"};
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++)
        CHECK(run_isolated("tails", "OMP_WAIT_POLICY=passive", ways[i], NULL));
}

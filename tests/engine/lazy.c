/* Short circuits: what they answer, and how little they run. */
#include "tests/support/scenario.h"

#include <omp.h>
#include <stdlib.h>

#define HUGE_RANGE ((int64_t)1 << 40)

RILL_PREDICATE_WITH(reaches, int64_t, x, int64_t, n) {
    return x >= *n;
}
RILL_PREDICATE_WITH(under, int64_t, x, int64_t, n) {
    return x < *n;
}
RILL_PREDICATE_WITH(equals, int64_t, x, int64_t, n) {
    return x == *n;
}
RILL_PREDICATE(is_odd, int64_t, x) {
    return x & 1;
}
RILL_CONSUMER_WITH(count_in, int64_t, x, atomic_long *, seen) {
    ++**seen;
}
RILL_MAPPER_WITH(counted, int64_t, int64_t, x, atomic_long *, seen) {
    ++**seen;
    return x;
}

static void searches(void) {
    for (int64_t target = 5000; target < 10000000; target *= 1000) FOR_THREADS(t) {
            int64_t found = 0;
            bool answer = false;
            rill_stream s = rill_range(0, HUGE_RANGE);
            CHECK_OK(rill_find_first(rill_filter(on_threads(&s, t), reaches, &target), &found, 8));
            CHECK_INT(found, target);
            s = rill_range(0, HUGE_RANGE);
            CHECK_OK(rill_find_any(rill_filter(on_threads(&s, t), reaches, &target), &found, 8));
            CHECK(found >= target);
            s = rill_range(0, HUGE_RANGE);
            CHECK(rill_any_match(on_threads(&s, t), equals, &target, &answer) == RILL_OK && answer);
            s = rill_range(0, HUGE_RANGE);
            CHECK(rill_all_match(on_threads(&s, t), under, &target, &answer) == RILL_OK && !answer);
            s = rill_range(0, target);
            CHECK(rill_all_match(on_threads(&s, t), under, &target, &answer) == RILL_OK && answer);
            s = rill_range(0, HUGE_RANGE);
            CHECK(rill_none_match(on_threads(&s, t), equals, &target, &answer) == RILL_OK &&
                  !answer);
            s = rill_range(0, target);
            CHECK(rill_none_match(on_threads(&s, t), equals, &target, &answer) == RILL_OK &&
                  answer);
            s = rill_range(0, target);
            CHECK_FAILS(
                rill_find_first(rill_filter(on_threads(&s, t), reaches, &target), &found, 8),
                RILL_ERR_EMPTY, "find_first");
        }
}

/* The team's other threads are busy, so the tasks are still unstarted when the answer comes. */
static uint64_t tasks_cancelled(bool ordered) {
    const int64_t target = 3;
    atomic_bool over = false;
    rill_run_statistics run = {0};
#pragma omp parallel num_threads(4)
    if (omp_get_thread_num() == 0) {
        int64_t found;
        rill_stream s = rill_range(0, 1000);
        rill_filter(rill_grain(rill_parallel(&s), 1), equals, &target);
        CHECK_OK(ordered ? rill_find_first(&s, &found, 8) : rill_find_any(&s, &found, 8));
        CHECK_OK(rill_last_run(&run));
        atomic_store(&over, true);
    } else {
        while (!over) sleep_microseconds(100);
    }
    CHECK_INT(run.tasks, 4);
    return run.cancelled_tasks;
}

ISOLATED_TEST(short_circuits) {
    searches();
    CHECK_INT(tasks_cancelled(false), omp_get_cancellation() ? 3 : 0);
    CHECK_INT(tasks_cancelled(true), 0);
}

TEST(searches_stop_with_cancellation_on_or_off) {
    CHECK(run_isolated("short_circuits", "OMP_CANCELLATION=true", NULL));
    CHECK(run_isolated("short_circuits", "OMP_CANCELLATION=false", NULL));
    CHECK(run_isolated("short_circuits", "OMP_CANCELLATION=true", "HWLOC_SYNTHETIC=node:4 pu:2",
                       NULL));
}

TEST(a_short_circuit_does_little_more_than_it_must) {
    for (int64_t target = 0; target < 2000000; target = target * 40 + 3) FOR_THREADS(t) {
            atomic_long seen = 0;
            atomic_long *context = &seen;
            int64_t total = -1;
            rill_stream s = rill_range(0, HUGE_RANGE);
            rill_take_while(rill_peek(on_threads(&s, t), count_in, &context), under, &target);
            CHECK_OK(rill_sum_i64(&s, &total));
            CHECK_INT(total, target * (target - 1) / 2);
            CHECK_THAT(seen <= 2 * target + 1 + 4 * t, "saw %ld for %ld", (long)seen, (long)target);
        }
}

RILL_MAPPER(only_to_900, int64_t, int64_t, x) {
    if (x == 5) sleep_microseconds(5000);
    return RILL_REQUIRE(x < 900) ? x : 0;
}

TEST(a_failure_past_the_answer_is_none) {
    const int64_t five = 5;
    FOR_THREADS(t) {
        int64_t found = 0;
        rill_stream s = rill_range(0, 1000);
        rill_filter(rill_map(rill_grain(on_threads(&s, t), 1), only_to_900, NULL), equals, &five);
        CHECK(rill_find_first(&s, &found, 8) == RILL_OK && found == 5);
        s = rill_range(0, 1000);
        rill_filter(rill_map(rill_grain(on_threads(&s, t), 1), only_to_900, NULL), is_odd, NULL);
        CHECK(rill_sum_i64(rill_limit(&s, 200), &found) == RILL_OK && found == 40000);
        s = rill_range(0, 1000);
        rill_filter(rill_map(on_threads(&s, t), only_to_900, NULL), is_odd, NULL);
        CHECK_FAILS(rill_sum_i64(rill_limit(&s, 499), &found), RILL_ERR_CALLBACK, "map (stage 1)");
    }
}

TEST(skip_and_limit_slice_a_sized_source) {
    FOR_THREADS(t) {
        atomic_long seen = 0;
        atomic_long *context = &seen;
        int64_t total = 0;
        uint64_t n = 0;
        rill_stream s = rill_range(0, HUGE_RANGE);
        rill_limit(rill_skip(rill_map(on_threads(&s, t), counted, &context), HUGE_RANGE / 2), 3);
        CHECK(rill_stream_size(&s, &n) && n == 3);
        CHECK_OK(rill_sum_i64(&s, &total));
        CHECK(total == 3 * (HUGE_RANGE / 2) + 3 && seen == 3);

        seen = 0;
        s = rill_range(0, 10);
        CHECK_OK(rill_count(
            rill_peek(rill_limit(rill_skip(on_threads(&s, t), 2), 5), count_in, &context), &n));
        CHECK(n == 5 && seen == 5);
        s = rill_range(0, 10);
        CHECK_OK(rill_count(rill_skip(rill_peek(on_threads(&s, t), count_in, &context), 2), &n));
        CHECK(n == 8 && seen == 15);

        s = rill_range_closed(1, 1000);
        CHECK_OK(rill_sum_i64(rill_skip(rill_filter(on_threads(&s, t), is_odd, NULL), 3), &total));
        CHECK_INT(total, 249991);
    }
}

typedef struct tracker {
    atomic_long made;
    long taken;
    long furthest_ahead;
    bool in_order;
    visits makers;
} tracker;

RILL_MAPPER_WITH(make_slowly, int64_t, int64_t, x, tracker *, t) {
    if (x % 50000 == 0) {
        visit(&(*t)->makers);
        sleep_microseconds(500);
    }
    if (x % 1000 == 0) (*t)->made += 1000;
    return x;
}

RILL_CONSUMER_WITH(take_in_turn, int64_t, x, tracker *, context) {
    tracker *t = *context;
    t->in_order = t->in_order && x == t->taken++;
    if (t->made - t->taken > t->furthest_ahead) t->furthest_ahead = t->made - t->taken;
}

TEST(for_each_ordered_runs_a_bounded_way_ahead_in_parallel) {
    tracker t = {.in_order = true};
    tracker *context = &t;
    rill_stream s = rill_range(0, 5000000);
    CHECK_OK(rill_for_each_ordered(rill_map(rill_threads(&s, 3), make_slowly, &context),
                                   take_in_turn, &context));
    CHECK(t.in_order && t.taken == 5000000 && t.furthest_ahead < 500000);
    CHECK(visiting_threads(&t.makers) > 1);
}

static rill_status odd_slice(int threads) {
    const int64_t ten = 10;
    int64_t total = 0;
    rill_stream s = rill_range(0, HUGE_RANGE);
    rill_drop_while(rill_filter(rill_grain(on_threads(&s, threads), 4), is_odd, NULL), under, &ten);
    const rill_status status = rill_sum_i64(rill_filter(rill_limit(&s, 20), is_odd, NULL), &total);
    CHECK(status || total == 600);
    return status;
}

TEST(lazy_segments_survive_failed_allocations) {
    fail_each_allocation(odd_slice);
}

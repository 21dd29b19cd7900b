/* What sorting promises besides the order: refusals, shortcuts, failures and the caller's array. */
#include "base/memory.h"
#include "pipeline/pipeline.h"
#include "tests/sort/model.h"

#include <string.h>

enum { N = 40000 };

RILL_KEY_WITH(counted_key, int64_t, int64_t, x, visits *, v) {
    visit(*v);
    return x;
}

RILL_KEY(negated, int64_t, double, x) {
    return (double)-x;
}

RILL_KEY(picky_key, int64_t, int64_t, x) {
    return RILL_REQUIRE(x != 777) ? x : 0;
}

RILL_COMPARATOR(falling, int64_t, a, b) {
    return (a < b) - (a > b);
}

RILL_COMPARATOR(picky, int64_t, a, b) {
    return RILL_REQUIRE(a != 777 && b != 777) ? (a > b) - (a < b) : 0;
}

RILL_PREDICATE(below_n, int64_t, x) {
    return x < N;
}

/* 0 to N - 1, in order and scrambled. */
static int64_t rising[N], scrambled[N];

static rill_stream scrambled_stream(void) {
    for (int64_t i = 0; i < N; i++) {
        rising[i] = i;
        scrambled[i] = i * 7919 % N;
    }
    return rill_of_i64(scrambled, N);
}

TEST(the_callers_array_is_left_alone) {
    FOR_THREADS(threads) {
        rill_stream s = scrambled_stream();
        CHECK(yields(rill_sorted(on_threads(&s, threads)), rising, N));
        int64_t changed = 0;
        for (int64_t i = 0; i < N; i++) changed += scrambled[i] != i * 7919 % N;
        CHECK_INT(changed, 0);
    }
}

TEST(sorts_refuse_what_they_cannot_do) {
    rill_array out;
    rill_stream s = rill_of(rising, 2, (rill_type){RILL_RECORD, 8, 16});
    CHECK_FAILS(rill_to_array(rill_sorted(&s), &out), RILL_ERR_TYPE, "no natural order");
    s = rill_of_f64(NULL, 0);
    CHECK_FAILS(rill_to_array(rill_sorted_by(&s, falling, NULL), &out), RILL_ERR_TYPE, "f64");
    s = scrambled_stream();
    CHECK_FAILS(rill_to_array(rill_sorted_by_key(&s, NULL, NULL), &out), RILL_ERR_ARGUMENT, "null");
    rill_key keyless = *negated;
    keyless.output = (rill_type){RILL_RECORD, 1, 0};
    s = scrambled_stream();
    CHECK_FAILS(rill_to_array(rill_sorted_by_key(&s, &keyless, NULL), &out), RILL_ERR_ARGUMENT,
                "sorted_by_key");
    s = scrambled_stream();
    rill_pipeline_of(&s)->flags |= RILL_FLAG_ENDLESS;
    CHECK_FAILS(rill_to_array(rill_sorted_reversed(&s), &out), RILL_ERR_ENDLESS, "sorted_reversed");
}

TEST(a_failing_key_or_comparator_fails_the_stream) {
    rill_array out;
    FOR_THREADS(threads) {
        rill_stream s = scrambled_stream();
        rill_sorted_by_key(on_threads(&s, threads), picky_key, NULL);
        CHECK_FAILS(rill_to_array(&s, &out), RILL_ERR_CALLBACK, "sorted_by_key (stage 1)");
        s = scrambled_stream();
        rill_sorted_by(on_threads(&s, threads), picky, NULL);
        CHECK_FAILS(rill_to_array(&s, &out), RILL_ERR_CALLBACK, "picky");
    }
}

/* How many allocations it takes to run the stream, which must give 0 to N - 1. */
static int64_t allocations_of(rill_stream *s) {
    (void)rill_fail_allocation_after(INT32_MAX);
    CHECK(yields(s, rising, N));
    return INT32_MAX - rill_fail_allocation_after(-1);
}

TEST(a_second_natural_sort_costs_nothing) {
    rill_stream s = scrambled_stream();
    const int64_t once = allocations_of(rill_sorted(&s));
    s = scrambled_stream();
    CHECK_INT(allocations_of(rill_sorted(rill_sorted(&s))), once);
    s = scrambled_stream();
    CHECK(allocations_of(rill_sorted(rill_sorted_reversed(&s))) > once);
}

TEST(any_other_order_undoes_a_natural_one) {
    rill_stream s = scrambled_stream();
    CHECK(yields(rill_sorted(rill_sorted_reversed(rill_sorted(&s))), rising, N));
    s = scrambled_stream();
    CHECK(yields(rill_sorted(rill_sorted_by_key(rill_sorted(&s), negated, NULL)), rising, N));
    s = scrambled_stream();
    CHECK(yields(rill_sorted(rill_sorted_by(rill_sorted(&s), falling, NULL)), rising, N));
}

TEST(a_sort_that_nothing_can_see_is_skipped) {
    static visits calls;
    visits *const v = &calls;
    uint64_t count = 0;
    rill_stream s = scrambled_stream();
    CHECK_OK(rill_count(rill_sorted_by_key(&s, counted_key, &v), &count));
    CHECK_INT(count, N);
    CHECK_INT(total_visits(v), 0);
    s = scrambled_stream();
    CHECK(yields(rill_sorted_by_key(&s, counted_key, &v), rising, N));
    CHECK(total_visits(v) >= N);
}

static uint32_t workers_of(rill_stream *s) {
    rill_array out = {0};
    rill_run_statistics run = {0};
    CHECK_OK(rill_to_array(on_threads(s, 3), &out));
    CHECK_OK(rill_last_run(&run));
    rill_array_free(&out);
    return run.workers;
}

TEST(only_large_sorts_fork) {
    rill_stream s = scrambled_stream();
    CHECK(workers_of(rill_sorted(&s)) > 1);
    s = rill_of_i64(scrambled, 4000);
    CHECK_INT(workers_of(rill_sorted(&s)), 1);
    s = rill_of_i64(scrambled, 4000);
    CHECK_INT(workers_of(rill_sorted_by(&s, falling, NULL)), 1);
    s = rill_of(scrambled, 4000, RILL_TYPE(uint8_t));
    CHECK_INT(workers_of(rill_sorted(&s)), 1);
}

static rill_status every_sort(int threads) {
    rill_stream s = scrambled_stream();
    rill_filter(on_threads(&s, threads), below_n, NULL);
    rill_sorted(rill_sorted_by_key(rill_sorted_by(&s, falling, NULL), negated, NULL));
    rill_array out = {0};
    const rill_status status = rill_to_array(&s, &out);
    if (!status) CHECK(out.count == N && !memcmp(out.data, rising, sizeof rising));
    rill_array_free(&out);
    return status;
}

static rill_status sort_of_bytes(int threads) {
    static const uint8_t bytes[300] = {9};
    rill_stream s = rill_of_u8(bytes, sizeof bytes);
    rill_array out = {0};
    const rill_status status = rill_to_array(rill_sorted(on_threads(&s, threads)), &out);
    if (!status) CHECK_INT(((const uint8_t *)out.data)[299], 9);
    rill_array_free(&out);
    return status;
}

TEST(each_allocation_may_fail) {
    fail_each_allocation(every_sort);
    fail_each_allocation(sort_of_bytes);
}

/* Ownership, sticky errors and failing callbacks. */
#include "tests/support/scenario.h"

#include <stdio.h>
#include <string.h>

RILL_MAPPER(same, double, double, x) {
    return x;
}
RILL_MAPPER(halved, float, float, x) {
    return x / 2;
}
RILL_PREDICATE_WITH(above, double, x, double, limit) {
    return x > *limit;
}

static const double three[] = {1, 2, 3};

TEST(a_stream_serves_once) {
    uint64_t n = 0;
    rill_stream s = rill_of_f64(three, 3);
    CHECK_OK(rill_count(&s, &n));
    CHECK_FAILS(rill_count(rill_map(rill_parallel(&s), same, NULL), &n), RILL_ERR_CONSUMED, "run");

    s = rill_of_f64(three, 3);
    rill_close(&s);
    rill_close(&s);
    rill_close(NULL);
    CHECK_FAILS(rill_count(&s, &n), RILL_ERR_CONSUMED, "closed");
    CHECK_FAILS(rill_count(rill_map(NULL, same, NULL), &n), RILL_ERR_ARGUMENT, "null");
}

TEST(the_first_failure_sticks_and_names_its_stage) {
    double total = -1;
    rill_stream s = rill_of_f64(three, 3);
    rill_filter(rill_map(rill_map(&s, same, NULL), halved, NULL), NULL, NULL);
    (void)rill_fail(RILL_ERR_IO, "something else");
    CHECK_FAILS(rill_sum_f64(&s, &total), RILL_ERR_TYPE,
                "map (stage 2) takes f32 but the stream holds f64");
    CHECK_BITS(total, -1.0);
    CHECK_FAILS(rill_sum_f64(&s, &total), RILL_ERR_CONSUMED, "");
}

static void refused(rill_stream *s, rill_status status, const char *words) {
    uint64_t n;
    CHECK_FAILS(rill_count(s, &n), status, words);
}

TEST(bad_arguments_are_named) {
    rill_stream s = rill_of_f64(NULL, 3);
    refused(&s, RILL_ERR_ARGUMENT, "null cannot hold 3");
    s = rill_of((const char *)three + 1, 1, RILL_TYPE(double));
    refused(&s, RILL_ERR_ARGUMENT, "not aligned for f64");
    s = rill_of(three, 1, (rill_type){RILL_F64, 4, 4});
    refused(&s, RILL_ERR_ARGUMENT, "no type");
    s = rill_of_f64(three, SIZE_MAX / 2);
    refused(&s, RILL_ERR_LIMIT, "do not fit");
    s = rill_tabulate(3, NULL, NULL);
    refused(&s, RILL_ERR_ARGUMENT, "tabulate: the kernel is null");
    s = rill_of_f64(three, 3);
    refused(rill_filter(&s, above, NULL), RILL_ERR_ARGUMENT, "above needs a context");
    s = rill_of_f64(three, 3);
    refused(rill_map(&s, &(rill_mapper){0}, NULL), RILL_ERR_ARGUMENT, "struct_size");
    s = rill_of_f64(three, 3);
    refused(rill_threads(&s, 0), RILL_ERR_ARGUMENT, "threads");
    s = rill_of_f64(three, 3);
    refused(rill_grain(&s, 0), RILL_ERR_ARGUMENT, "grain");
    s = rill_of_f64(three, 3);
    refused(rill_follow(&s, NULL, 8), RILL_ERR_ARGUMENT, "follow");

    float small;
    s = rill_of_f64(three, 3);
    CHECK_FAILS(rill_min(&s, &small, sizeof small), RILL_ERR_TYPE, "8 bytes");
    s = rill_of_f64(three, 3);
    CHECK_FAILS(rill_count(&s, NULL), RILL_ERR_ARGUMENT, "null");
    s = rill_of_f64(three, 3);
    CHECK_FAILS(rill_collect(&s, NULL, &small, sizeof small), RILL_ERR_ARGUMENT, "collector");
}

RILL_MAPPER(checked_root, int64_t, int64_t, x) {
    return RILL_REQUIRE(x != 777777) ? x : 0;
}

TEST(a_requirement_fails_the_pipeline_promptly) {
    FOR_THREADS(t) {
        int64_t total;
        rill_stream s = rill_range(0, (int64_t)1 << 50);
        CHECK_FAILS(rill_sum_i64(rill_map(on_threads(&s, t), checked_root, NULL), &total),
                    RILL_ERR_CALLBACK, "map (stage 1): RILL_REQUIRE failed in checked_root");
    }
}

/* Every element from 40 on fails, and the first of them takes the longest to. */
static rill_status fail_late(const void *ctx, const void *in, size_t n) {
    for (size_t i = 0; i < n; i++) {
        const int64_t x = ((const int64_t *)in)[i];
        if (x == 40) sleep_microseconds(5000);
        if (x >= 40) return ctx ? RILL_ERR_IO : rill_fail(RILL_ERR_IO, "bad %d.", (int)x);
    }
    return RILL_OK;
}

TEST(the_earliest_failure_is_reported_on_the_callers_thread) {
    const rill_consumer f = {
        .struct_size = sizeof f, .input = RILL_TYPE(int64_t), .batch = {fail_late}};
    FOR_THREADS(t) {
        rill_stream s = rill_range(0, 1000);
        CHECK_FAILS(rill_for_each(rill_grain(on_threads(&s, t), 1), &f, NULL), RILL_ERR_IO,
                    "for_each: bad 40.");
        s = rill_range(0, 1000);
        CHECK_FAILS(rill_for_each(on_threads(&s, t), &f, "silently"), RILL_ERR_IO,
                    "for_each: a callback returned RILL_ERR_IO");
    }
}

RILL_REDUCER(plus, double, a, b) {
    return a + b;
}

static rill_status filter_and_reduce(int threads) {
    const double limit = 1.5;
    double total = 0;
    rill_stream s = rill_of_f64(three, 3);
    rill_filter(rill_map(rill_grain(on_threads(&s, threads), 1), same, NULL), above, &limit);
    const rill_status status = rill_reduce(&s, plus, NULL, &limit, &total, sizeof total);
    CHECK_BITS(total, status ? 0.0 : 6.5);
    return status;
}

TEST(every_allocation_may_fail) {
    fail_each_allocation(filter_and_reduce);
}

TEST(the_headers_and_the_library_have_one_version) {
    char text[32];
    (void)snprintf(text, sizeof text, "%d.%d.%d", RILL_VERSION_MAJOR, RILL_VERSION_MINOR,
                   RILL_VERSION_PATCH);
    CHECK_THAT(strcmp(text, rill_version()) == 0, "%s is not %s", text, rill_version());
}

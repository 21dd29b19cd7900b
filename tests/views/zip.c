/* zip and enumerate. */
#include "tests/support/scenario.h"

#include <stdlib.h>
#include <string.h>

enum { N = 3000, WAYS = 7, INDEXED_WAYS = 3, ENDLESS = 6 };

RILL_PAIR(pair, int8_t, small, int64_t, large);
RILL_ENUMERATED(numbered, pair);

/* clang-format off */
RILL_MAPPER(narrow, int64_t, int8_t, x) { return (int8_t)(x % 100); }
RILL_MAPPER(halve, int64_t, int64_t, x) { return x / 2; }
RILL_MAPPER(below_1000, int64_t, int64_t, x) { return RILL_REQUIRE(x < 1000) ? x : 0; }
RILL_PREDICATE(is_even, int64_t, x) { return x % 2 == 0; }
RILL_STEP(next, int64_t, x) { return x + 1; }
/* clang-format on */

/* 0, 1, ... up to n or without end, made in one of several ways. */
static rill_stream counting(int way, int64_t n) {
    static const int64_t zero = 0;
    if (way == ENDLESS) return rill_iterate(&zero, next, NULL);
    if (way == 2) {
        rill_stream a = rill_range(0, n / 3), b = rill_range(n / 3, n);
        return rill_concat(&a, &b);
    }
    rill_stream s = rill_range(way == 1 ? -7 : 0, way == 0 ? n : 2 * n);
    if (way == 1) rill_limit(rill_skip(&s, 7), (uint64_t)n);
    if (way == 3) rill_map(rill_filter(&s, is_even, NULL), halve, NULL);
    if (way == 4) rill_limit(rill_keep_range(&s, 0, 1e9), (uint64_t)n);
    if (way == 5) rill_distinct(rill_map(&s, halve, NULL));
    return s;
}

static rill_status expect(int first, int64_t n, int second, int64_t m, int threads) {
    rill_stream a = counting(first, n), b = counting(second, m);
    rill_stream s = rill_zip(rill_map(&a, narrow, NULL), rill_grain(on_threads(&b, threads), 500));
    if (!rill_stream_status(&s)) CHECK(rill_is_parallel(&s) == (threads > 0));
    rill_array got;
    const rill_status status = rill_to_array(rill_enumerate(&s), &got);
    if (status) return status;
    CHECK_INT(got.count, first == ENDLESS || (second != ENDLESS && m < n) ? m : n);
    const numbered *const pairs = got.data;
    size_t wrong = 0;
    for (size_t i = 0; i < got.count; i++) {
        const pair *const p = &pairs[i].value;
        wrong += pairs[i].position != i || p->small != (int8_t)(i % 100) ||
                 p->large != (int64_t)i || memcmp((const char *)p + 1, (char[7]){0}, 7) != 0;
    }
    CHECK_THAT(!wrong, "ways %d and %d on %d threads", first, second, threads);
    rill_array_free(&got);
    return RILL_OK;
}

TEST(any_two_streams_zip_to_the_shorter) {
    const int64_t sizes[] = {0, 1, N - 700, N, N + 1};
    for (int first = 0; first < WAYS; first++)
        for (int second = 0; second < WAYS - (first == ENDLESS); second++)
            for (int i = 0; i < 10; i++)
                CHECK_OK(expect(first, N, second, sizes[i / 2], i % 2 * 3));
}

TEST(one_to_one_sides_stay_indexed) {
    for (int way = 0; way < WAYS; way++) {
        rill_stream a = counting(way, N), b = counting(0, N);
        rill_stream s = rill_zip(&a, &b);
        char *text = NULL;
        if (CHECK_OK(rill_explain(&s, &text)))
            CHECK(!strstr(text, "SUBSIZED") == (way >= INDEXED_WAYS));
        free(text);
        rill_close(&s);
    }
}

static rill_status zip_both_ways(int threads) {
    const rill_status status = expect(1, N, 2, N, threads);
    return status ? status : expect(3, N, ENDLESS, N, threads);
}

TEST(zip_survives_failed_allocations) {
    fail_each_allocation(zip_both_ways);
}

TEST(enumerate_keeps_positions_past_a_filter) {
    RILL_ENUMERATED(entry, int64_t);
    rill_stream s = rill_range(11, 15);
    rill_array got;
    if (!CHECK_OK(rill_to_array(rill_enumerate(rill_filter(&s, is_even, NULL)), &got))) return;
    const entry want[] = {{1, 12}, {3, 14}};
    CHECK(got.count == 2 && !memcmp(got.data, want, sizeof want));
    rill_array_free(&got);
}

TEST(zip_reports_failures) {
    rill_array got;
    rill_stream a, b, s;
    for (int way = 0; way < WAYS; way++) {
        a = counting(0, N), b = counting(way, N);
        s = rill_zip(&a, rill_map(&b, below_1000, NULL));
        CHECK_FAILS(rill_to_array(&s, &got), RILL_ERR_CALLBACK, "below_1000");
    }
    a = counting(ENDLESS, 0), b = counting(ENDLESS, 0);
    s = rill_zip(&a, &b);
    CHECK_FAILS(rill_to_array(&s, &got), RILL_ERR_ENDLESS, "endless");
    a = counting(0, N);
    s = rill_zip(&a, &a);
    CHECK_FAILS(rill_to_array(&s, &got), RILL_ERR_CONSUMED, "both sides");
    s = counting(0, N);
    for (int depth = 0; depth <= RILL_MAX_NESTING; depth++)
        a = counting(0, N), s = rill_zip(&s, &a);
    CHECK_FAILS(rill_to_array(&s, &got), RILL_ERR_LIMIT, "nested");
}

/* zip and enumerate. */
#include "tests/support/scenario.h"

#include <stdio.h>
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
RILL_PREDICATE(is_any, pair, p) { return p.large >= 0; }
RILL_PREDICATE_WITH(is_at, pair, p, int64_t, at) { return p.large == *at; }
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

static rill_stream strictly(int first, int64_t n, int second, int64_t m, int threads) {
    rill_stream a = counting(first, n), b = counting(second, m);
    return rill_zip_strict(rill_map(&a, narrow, NULL), rill_grain(on_threads(&b, threads), 500));
}

static void expect_strict(int first, int64_t n, int second, int64_t m, int threads) {
    const bool longer = first == ENDLESS || (second != ENDLESS && n > m);
    const bool equal = n == m && first != ENDLESS && second != ENDLESS;
    const int64_t pairs = longer ? m : n;
    char words[64];
    (void)snprintf(words, sizeof words, "the %s stream has %d element", longer ? "second" : "first",
                   (int)pairs);
    rill_stream s = strictly(first, n, second, m, threads);
    const bool early = rill_stream_status(&s);
    uint64_t count = 0;
    CHECK_FAILS(rill_count(&s, &count), equal ? RILL_OK : RILL_ERR_ARGUMENT, equal ? "" : words);
    if (equal) CHECK_INT(count, n);
    if (early || equal) return;

    /* All the pairs come before the failure. */
    s = strictly(first, n, second, m, threads);
    if (CHECK_OK(rill_count(rill_limit(&s, (uint64_t)pairs), &count))) CHECK_INT(count, pairs);
    s = strictly(first, n, second, m, threads);
    rill_limit(rill_filter(&s, is_any, NULL), (uint64_t)pairs);
    if (CHECK_OK(rill_count(&s, &count))) CHECK_INT(count, pairs);
    s = strictly(first, n, second, m, threads);
    CHECK_FAILS(rill_count(rill_limit(&s, (uint64_t)pairs + 1), &count), RILL_ERR_ARGUMENT, words);
    bool found = false;
    const int64_t last = pairs - 1;
    s = strictly(first, n, second, m, threads);
    CHECK_FAILS(rill_any_match(&s, is_at, &last, &found), pairs ? RILL_OK : RILL_ERR_ARGUMENT, "");
    CHECK(found == (pairs > 0));
}

TEST(a_strict_zip_takes_only_equal_lengths) {
    const int64_t sizes[][2] = {{0, 0}, {0, 1}, {1, 0}, {N, N}, {N, N + 1}, {N + 1, N}, {1024, N}};
    for (int first = 0; first < WAYS; first++)
        for (int second = 0; second < WAYS - (first == ENDLESS); second++)
            for (int i = 0; i < 14; i++)
                expect_strict(first, sizes[i / 2][0], second, sizes[i / 2][1], i % 2 * 3);
}

TEST(a_strict_zip_says_what_it_knows_of_the_lengths) {
    static const struct {
        int first, second;
        bool early;
        const char *words;
    } cases[] = {{0, 1, true, "zip_strict: the first stream has 3 elements, but the second has 5"},
                 {0, ENDLESS, true, "3 elements, but the second is endless"},
                 {3, 0, false, "3 elements, but the second has 5"},
                 {0, 3, false, "3 elements, but the second has more"},
                 {ENDLESS, 3, false, "second stream has 5 elements, but the first is endless"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        rill_stream s = strictly(cases[i].first, 3, cases[i].second, 5, 0);
        uint64_t count;
        CHECK(cases[i].early == (rill_stream_status(&s) != RILL_OK));
        CHECK_FAILS(rill_count(&s, &count), RILL_ERR_ARGUMENT, cases[i].words);
    }
}

TEST(every_shard_of_a_strict_zip_sees_unequal_lengths) {
    for (uint64_t k = 0; k < 3; k++) {
        uint64_t count = 0;
        rill_stream s = strictly(0, 10, 0, 11, 0);
        CHECK_FAILS(rill_count(rill_shard(&s, k, 3), &count), RILL_ERR_ARGUMENT, "has 11");
        rill_stream a = rill_range(0, 10), b = rill_range(0, 11);
        s = rill_zip_strict(rill_shard(&a, k, 3), rill_shard(&b, k, 3));
        CHECK_FAILS(rill_count(&s, &count), RILL_ERR_ARGUMENT, "10 elements, but the second of 11");
        a = rill_range(0, 10), b = rill_range(0, 10);
        s = rill_zip_strict(rill_shard(&a, k, 3), rill_shard(&b, k, 3));
        if (CHECK_OK(rill_count(&s, &count))) CHECK_INT(count, 3 + k / 2);
        a = rill_range(0, 10), b = rill_range(0, 20);
        s = rill_zip_strict(rill_limit(rill_shard(&a, k, 3), 2),
                            rill_limit(rill_shard(&b, k, 3), 2));
        if (CHECK_OK(rill_count(&s, &count))) CHECK_INT(count, 2);
    }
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

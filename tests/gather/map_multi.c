#include "tests/gather/expect.h"

/* Over 0, 1, 2, ... it emits 0, 1, 2, ... again, x of them for x. */
RILL_MULTI_MAPPER(triangle, int64_t, int64_t, x) {
    for (int64_t i = 0; i < x; i++) RILL_EMIT(x * (x - 1) / 2 + i);
}

RILL_MULTI_MAPPER(onward, int64_t, int64_t, x) {
    while (RILL_EMIT(x)) x++;
}

RILL_MULTI_MAPPER(same, int64_t, int64_t, x) {
    RILL_EMIT(x);
}

RILL_MULTI_MAPPER_WITH(onward_below, int64_t, int64_t, x, int64_t, limit) {
    while (RILL_REQUIRE(x < *limit) && RILL_EMIT(x)) x++;
}

RILL_MAPPER(small, int64_t, int64_t, x) {
    return RILL_REQUIRE(x < 5000) ? x : 0;
}

static rill_status triangles(int threads) {
    rill_stream s = rill_range(0, 700);
    return expect_range(rill_map_multi(on_threads(&s, threads), triangle, NULL), 0, 700 * 699 / 2);
}

TEST(map_multi_keeps_the_order) {
    FOR_THREADS(t) CHECK_OK(triangles(t));
    fail_each_allocation(triangles);
}

TEST(map_multi_may_emit_without_end) {
    static const int64_t seeds[] = {10, 20};
    for (int depth = 1; depth <= 2; depth++) FOR_THREADS(t) {
            rill_stream s = rill_of_i64(seeds, 2);
            rill_grain(on_threads(&s, t), 1);
            for (int i = 0; i < depth; i++) rill_map_multi(&s, onward, NULL);
            CHECK_OK(EXPECT_I64(rill_limit(&s, 3), 10, 11, 12));
        }
    FOR_THREADS(t) {
        rill_stream s = rill_of_i64(seeds, 2);
        int64_t first = 0;
        CHECK_OK(rill_find_first(rill_map_multi(on_threads(&s, t), onward, NULL), &first, 8));
        CHECK_INT(first, 10);
    }
}

TEST(a_later_failure_ends_the_emitting) {
    FOR_THREADS(t) {
        rill_stream s = rill_range(0, 2);
        rill_map(rill_map_multi(on_threads(&s, t), onward, NULL), small, NULL);
        CHECK_FAILS(expect_range(&s, 0, 0), RILL_ERR_CALLBACK, "map (stage 2): RILL_REQUIRE");
    }
}

TEST(map_multi_reports_its_own_failures) {
    rill_stream s = rill_range(0, 2);
    const int64_t limit = 3000;
    CHECK_FAILS(expect_range(rill_map_multi(&s, onward_below, &limit), 0, 0), RILL_ERR_CALLBACK,
                "map_multi (stage 1): RILL_REQUIRE failed in onward_below");
    s = rill_of_f64(NULL, 0);
    CHECK_FAILS(expect_range(rill_map_multi(&s, same, NULL), 0, 0), RILL_ERR_TYPE, "f64");
    s = rill_range(0, 2);
    CHECK_FAILS(expect_range(rill_map_multi(&s, NULL, NULL), 0, 0), RILL_ERR_ARGUMENT, "null");
}

TEST(a_long_chain_of_map_multi_fits_the_stack) {
    rill_stream s = rill_range(0, 3);
    for (int i = 0; i < 100000; i++) rill_map_multi(&s, same, NULL);
    CHECK_OK(expect_range(&s, 0, 3));
}

RILL_MULTI_MAPPER(late_answer, int64_t, int64_t, x) {
    if (x == 0) {
        sleep_microseconds(20000);
        RILL_EMIT(-1);
    } else {
        while (RILL_EMIT(x)) {
        }
    }
}

RILL_PREDICATE(is_negative, int64_t, x) {
    return x < 0;
}

TEST(endless_output_is_refused_through_any_later_stage) {
    FOR_THREADS(t) {
        int64_t first = 0;
        rill_stream s = rill_range(0, 4);
        rill_filter(rill_map_multi(rill_grain(on_threads(&s, t), 1), late_answer, NULL),
                    is_negative, NULL);
        CHECK(rill_find_first(&s, &first, 8) == RILL_OK && first == -1);
        s = rill_range(0, 4);
        rill_skip(rill_map_multi(rill_grain(on_threads(&s, t), 1), onward, NULL), 3);
        CHECK(rill_find_first(&s, &first, 8) == RILL_OK && first == 3);
    }
}

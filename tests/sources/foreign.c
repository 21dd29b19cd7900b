/* Spliterators of the caller's own. */
#include "tests/sources/samples.h"

/* clang-format off */
RILL_REDUCER(lopsided, int64_t, a, b) { return (3 * a + b) % 1000003; }
/* clang-format on */

TEST(a_spliterator_is_split_only_in_parallel) {
    FOR_THREADS(t) {
        spans_made = 0;
        int64_t sum = 0;
        rill_stream s = span_stream((span){.end = 100000}, 0);
        CHECK_OK(rill_sum_i64(on_threads(&s, t), &sum));
        CHECK_INT(sum, 4999950000);
        CHECK(t < 2 ? spans_made == 1 : spans_made > 2 * t);
        CHECK_INT(spans_alive, 0);
    }
}

TEST(a_reduction_over_a_spliterator_has_the_tree_of_a_range) {
    int64_t want = 0;
    rill_stream s = rill_range(0, 50000);
    CHECK_OK(rill_reduce(&s, lopsided, NULL, NULL, &want, sizeof want));
    FOR_THREADS(t) {
        int64_t got = -1;
        s = span_stream((span){.end = 50000}, RILL_SPLIT_SIZED);
        CHECK_OK(rill_reduce(on_threads(&s, t), lopsided, NULL, NULL, &got, sizeof got));
        CHECK_INT(got, want);
    }
}

TEST(a_wrong_size_is_an_error) {
    static const int64_t errors[] = {-5000, -4999, -1, 1, 5000};
    FOR_THREADS(t) for (size_t i = 0; i < 5; i++) {
        const span liar = {.end = 5000, .size_error = errors[i]};
        int64_t sum;
        rill_stream s = span_stream(liar, RILL_SPLIT_SIZED | RILL_SPLIT_SUBSIZED);
        CHECK_FAILS(expect_run(on_threads(&s, t), 0, 0), RILL_ERR_CALLBACK, "size of");
        s = span_stream(liar, RILL_SPLIT_SIZED);
        CHECK_FAILS(rill_sum_i64(on_threads(&s, t), &sum), RILL_ERR_CALLBACK, "size of");
    }
    CHECK_INT(spans_alive, 0);
}

TEST(a_failing_spliterator_loses_no_piece) {
    int64_t sum;
    FOR_THREADS(t) {
        rill_stream s = span_stream((span){.end = 9000, .poison = 7000}, RILL_SPLIT_SIZED);
        CHECK_FAILS(rill_sum_i64(on_threads(&s, t), &sum), RILL_ERR_IO, "spliterator: poisoned");
    }
    rill_stream s = span_stream((span){.end = 9000, .unsplittable = 2000}, 0);
    CHECK_FAILS(rill_sum_i64(rill_threads(&s, 3), &sum), RILL_ERR_IO, "unsplittable");
    s = span_stream((span){.end = 9000}, 0);
    rill_close(&s);
    CHECK_INT(spans_alive, 0);
}

static void refuse(rill_spliterator_def def, rill_status status, const char *words) {
    rill_stream s = rill_of_spliterator(&def, span_new((span){.end = -1}));
    CHECK_FAILS(expect_run(&s, 0, 0), status, words);
    CHECK_INT(spans_alive, 0);
}

TEST(a_bad_definition_is_refused) {
    rill_spliterator_def def = span_def(RILL_SPLIT_SIZED);
    refuse(def, RILL_ERR_LIMIT, "2^63");
    def.estimate_size = NULL;
    refuse(def, RILL_ERR_ARGUMENT, "estimate_size");
    def.try_advance = NULL;
    refuse(def, RILL_ERR_ARGUMENT, "try_advance");
    refuse(span_def(1 << 9), RILL_ERR_ARGUMENT, "unknown flag");
    def = span_def(RILL_SPLIT_SORTED);
    def.type = RILL_TYPE(span);
    refuse(def, RILL_ERR_ARGUMENT, "natural order");
    rill_stream s = rill_of_spliterator(NULL, NULL);
    CHECK_FAILS(expect_run(&s, 0, 0), RILL_ERR_ARGUMENT, "definition is null");
}

#include "pipeline/pipeline.h"
#include "tests/support/scenario.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct triple {
    int64_t a, b, c;
} triple;

RILL_MAPPER(widen, int64_t, triple, x) {
    return (triple){x % 3, 7, x};
}

RILL_MAPPER(narrow, triple, int64_t, t) {
    return t.c;
}

RILL_KEY(wide_key, int64_t, triple, x) {
    return (triple){x, 1, -x};
}

RILL_KEY(own_value, int64_t, int32_t, x) {
    return (int32_t)x;
}

RILL_KEY(last_digit, int64_t, uint8_t, x) {
    (void)RILL_REQUIRE(x >= 0);
    return (uint8_t)(x % 10);
}

enum { FORMS = 4 };

static rill_stream *distinct_in_form(rill_stream *s, int form) {
    if (form == 0) return rill_distinct(s);
    if (form == 1) return rill_distinct_by_key(s, own_value, NULL);
    if (form == 2) return rill_distinct_by_key(s, wide_key, NULL);
    return rill_map(rill_distinct(rill_map(s, widen, NULL)), narrow, NULL);
}

static void expect(rill_stream *s, const void *want, size_t count) {
    rill_array got;
    if (!CHECK_OK(rill_to_array(s, &got))) return;
    if (CHECK_INT(got.count, count) && count) CHECK(!memcmp(got.data, want, count * got.type.size));
    rill_array_free(&got);
}

/* Says what a sort would have, so that these tests need none. */
static rill_stream *known_sorted(rill_stream *s) {
    rill_pipeline_of(s)->flags |= RILL_FLAG_SORTED;
    return s;
}

static void compare_with_model(size_t n, uint64_t values) {
    int64_t *const x = calloc(n + 1, sizeof *x);
    int64_t *const want = calloc(n + 1, sizeof *want);
    bool *const seen = calloc(values, sizeof *seen);
    uint64_t seed = n + values;
    size_t count = 0;
    for (size_t i = 0; i < n; i++) {
        x[i] = (int64_t)random_below(&seed, values);
        if (!seen[x[i]]) want[count++] = x[i];
        seen[x[i]] = true;
    }
    FOR_THREADS(t) for (int form = 0; form < FORMS; form++) {
        rill_stream s = rill_of_i64(x, n);
        expect(distinct_in_form(on_threads(&s, t), form), want, count);
    }
    free(x);
    free(want);
    free(seen);
}

TEST(distinct_keeps_the_first_of_each_value) {
    static const size_t sizes[] = {0, 1, 2, 513, 32768, 32769, 140001};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        for (uint64_t values = 1; values <= 1000000; values *= 100)
            compare_with_model(sizes[i], values);
    compare_with_model(1200007, 100000);
}

TEST(nans_are_one_value_and_zeros_are_two) {
    const double x[] = {0.0, -0.0, (double)NAN, -nan("5"), 0.0};
    const float y[] = {0.0F, -0.0F, NAN, -nanf("5"), 0.0F};
    const double ordered[] = {-0.0, 0.0, 0.0, (double)NAN, -nan("5")};
    FOR_THREADS(t) {
        rill_stream s = rill_of_f64(x, 5);
        expect(rill_distinct(on_threads(&s, t)), x, 3);
        s = rill_of_f32(y, 5);
        expect(rill_distinct(on_threads(&s, t)), y, 3);
        s = rill_of_f64(ordered, 5);
        expect(rill_distinct(known_sorted(on_threads(&s, t))), (double[]){-0.0, 0.0, (double)NAN},
               3);
        s = rill_of_f64(x, 5);
        uint64_t count = 0;
        CHECK_OK(rill_count(rill_distinct(rill_unordered(on_threads(&s, t))), &count));
        CHECK_INT(count, 3);
        s = rill_of_f64(x, 5);
        expect(rill_limit(rill_distinct(on_threads(&s, t)), 4), x, 3);
    }
}

/* The streams lie about themselves, so a repeat survives only if the work was skipped. */
TEST(flags_spare_distinct_its_work_but_not_by_key) {
    const int64_t x[] = {1, 1, 2, 1, 11};
    FOR_THREADS(t) {
        rill_stream s = rill_of_i64(x, 5);
        expect(rill_distinct(known_sorted(on_threads(&s, t))), x + 1, 4);
        s = rill_of_i64(x, 5);
        rill_pipeline_of(&s)->flags |= RILL_FLAG_DISTINCT;
        expect(rill_distinct(on_threads(&s, t)), x, 5);
        s = rill_of_i64(x, 5);
        rill_pipeline_of(&s)->flags |= RILL_FLAGS_VALUES;
        expect(rill_distinct_by_key(on_threads(&s, t), last_digit, NULL), x + 1, 2);
    }
}

TEST(neighbours_are_compared_across_batches) {
    static int64_t x[5000];
    for (int64_t i = 0; i < 5000; i++) x[i] = i / 1700;
    FOR_THREADS(t) {
        rill_stream s = rill_of_i64(x, 5000);
        expect(rill_distinct(known_sorted(on_threads(&s, t))), (int64_t[]){0, 1, 2}, 3);
    }
}

TEST(distinct_keeps_positions) {
    static double x[70000];
    x[60000] = x[60001] = x[69000] = 5;
    FOR_THREADS(t) {
        rill_stream s = rill_of_f64(x, 70000);
        rill_summary summary;
        if (CHECK_OK(rill_summarize(rill_distinct(on_threads(&s, t)), &summary)))
            CHECK_INT(summary.argmax, 60000);
    }
}

TEST(distinct_is_lazy) {
    FOR_THREADS(t) {
        rill_stream s = rill_range(7, (int64_t)1 << 50);
        rill_distinct_by_key(on_threads(&s, t), last_digit, NULL);
        expect(rill_limit(&s, 3), (int64_t[]){7, 8, 9}, 3);
    }
}

TEST(bad_keys_are_reported) {
    uint64_t count;
    FOR_THREADS(t) {
        rill_stream s = rill_range(-1, 100000);
        CHECK_FAILS(rill_count(rill_distinct_by_key(on_threads(&s, t), last_digit, NULL), &count),
                    RILL_ERR_CALLBACK, "distinct_by_key (stage 1): RILL_REQUIRE");
    }
    rill_stream s = rill_range(0, 3);
    CHECK_FAILS(rill_count(rill_distinct_by_key(&s, NULL, NULL), &count), RILL_ERR_ARGUMENT,
                "null");
    s = rill_of_f64(NULL, 0);
    CHECK_FAILS(rill_count(rill_distinct_by_key(&s, last_digit, NULL), &count), RILL_ERR_TYPE,
                "f64");
}

static rill_status distinct_twice(int threads) {
    rill_stream s = rill_range(0, 300);
    rill_distinct_by_key(rill_distinct_by_key(on_threads(&s, threads), wide_key, NULL), last_digit,
                         NULL);
    uint64_t count = 0;
    const rill_status status = rill_count(&s, &count);
    if (!status) CHECK_INT(count, 10);
    return status;
}

TEST(distinct_survives_each_failed_allocation) {
    fail_each_allocation(distinct_twice);
}

typedef struct labelled {
    int32_t number, letter;
} labelled;

RILL_KEY(number_of_labelled, labelled, int32_t, r) {
    return r.number;
}

TEST(sorted_by_a_key_is_not_sorted_by_value) {
    const labelled records[] = {{7, 'a'}, {7, 'b'}, {7, 'a'}};
    FOR_THREADS(t) {
        uint64_t n = 0;
        rill_stream s = rill_of(records, 3, RILL_TYPE(labelled));
        CHECK_OK(rill_count(
            rill_distinct(rill_sorted_by_key(on_threads(&s, t), number_of_labelled, NULL)), &n));
        CHECK_INT(n, 2);
    }
}

/* Streams made of streams: flat_map and concat. Also close handlers and rill_explain. */
#include "tests/support/scenario.h"

#include <stdlib.h>
#include <string.h>

static bool yields(rill_stream *s, const int64_t *want, size_t n) {
    rill_array got = {0};
    const bool same =
        CHECK_OK(rill_to_array(s, &got)) && got.count == n && memcmp(got.data, want, n * 8) == 0;
    rill_array_free(&got);
    return same;
}

RILL_STEP(plus_one, int64_t, x) {
    return x + 1;
}
RILL_FLAT_MAPPER(upwards, int64_t, int64_t, x) {
    return rill_iterate(&x, plus_one, NULL);
}
RILL_FLAT_MAPPER(upwards_twice, int64_t, int64_t, x) {
    rill_stream s = rill_iterate(&x, plus_one, NULL);
    return *rill_flat_map(&s, upwards, NULL);
}

TEST(flat_map_is_lazy_when_endless_or_nested) {
    const int64_t starts[] = {10, 20};
    for (int nested = 0; nested < 2; nested++) FOR_THREADS(t) {
            int64_t total;
            rill_stream s = rill_of_i64(starts, 2);
            rill_flat_map(rill_grain(on_threads(&s, t), 1), nested ? upwards_twice : upwards, NULL);
            CHECK(yields(rill_limit(&s, 3), (int64_t[]){10, 11, 12}, 3));
            s = rill_of_i64(starts, 2);
            rill_flat_map(on_threads(&s, t), nested ? upwards_twice : upwards, NULL);
            CHECK_FAILS(rill_sum_i64(&s, &total), RILL_ERR_ENDLESS, "flat_map (stage 1)");
        }
}

typedef struct row {
    size_t n;
    int64_t x[3];
} row;
static atomic_int rows_closed;

static void count_close(void *counter) {
    ++*(atomic_int *)counter;
}

RILL_FLAT_MAPPER(cells, row, int64_t, r) {
    rill_stream s = rill_of_i64(RILL_ELEMENT->x, r.n);
    return *rill_on_close(&s, count_close, &rows_closed);
}
RILL_FLAT_MAPPER(mistyped, row, double, r) {
    return rill_range(0, 1);
}
RILL_PREDICATE(below_five, int64_t, x) {
    return x < 5;
}

static const row rows[] = {{2, {1, 2}}, {0, {0}}, {3, {3, 9, 4}}};

TEST(flat_map_reads_and_closes_each_stream) {
    FOR_THREADS(t) {
        rill_summary summary;
        rows_closed = 0;
        rill_stream s = rill_of(rows, 3, RILL_TYPE(row));
        CHECK(
            yields(rill_take_while(rill_flat_map(on_threads(&s, t), cells, NULL), below_five, NULL),
                   (int64_t[]){1, 2, 3}, 3));
        CHECK_INT(rows_closed, 3);
        s = rill_of(rows, 3, RILL_TYPE(row));
        CHECK_OK(rill_summarize(rill_flat_map(on_threads(&s, t), cells, NULL), &summary));
        CHECK(summary.count == 5 && summary.argmax == 3);
        s = rill_of(rows, 3, RILL_TYPE(row));
        CHECK_FAILS(rill_summarize(rill_flat_map(on_threads(&s, t), mistyped, NULL), &summary),
                    RILL_ERR_TYPE, "declares f64 but made a stream of i64");
    }
}

TEST(concat_offsets_positions) {
    const int64_t x[] = {7, 1, 8, 2};
    for (int pulled = 0; pulled < 2; pulled++) FOR_THREADS(t) {
            rill_summary summary;
            rill_stream a = rill_of_i64(x, 4);
            rill_stream b = rill_range(-3, 3);
            if (pulled) rill_limit(rill_filter(&b, below_five, NULL), 5);
            rill_stream s =
                rill_concat(rill_filter(&a, below_five, NULL), rill_grain(on_threads(&b, t), 1));
            CHECK(rill_is_parallel(&s) == (t > 0));
            CHECK_FAILS(rill_stream_status(&a), RILL_ERR_CONSUMED, "");
            CHECK_OK(rill_summarize(&s, &summary));
            CHECK(summary.count == 8U - pulled && summary.argmin == 4 && summary.argmax == 3);
        }
    rill_stream a = rill_range(0, 1);
    rill_stream b = rill_of_f64(NULL, 0);
    rill_stream s = rill_concat(&a, &b);
    CHECK_FAILS(rill_count(&s, &(uint64_t){0}), RILL_ERR_TYPE, "i64 and the second f64");
}

TEST(long_chains_do_not_overflow_the_stack) {
    enum { N = 50000 };
    for (int t = 0; t <= 2; t += 2) {
        int64_t total = 0;
        atomic_int closed = 0;
        rill_stream s = rill_range(0, 0);
        for (int64_t i = 0; i < N; i++) {
            rill_stream one = rill_range_closed(i, i);
            if (t && i == 7) rill_limit(&one, 1);
            s = i % 2 ? rill_concat(&s, &one) : rill_concat(&one, &s);
            rill_on_close(&s, count_close, &closed);
        }
        CHECK_OK(rill_sum_i64(on_threads(&s, t), &total));
        CHECK(total == (int64_t)N * (N - 1) / 2 && closed == N);

        s = rill_range(0, 5);
        for (int i = 0; i < N; i++) rill_limit(rill_filter(&s, below_five, NULL), 4);
        CHECK(rill_sum_i64(on_threads(&s, t), &total) == RILL_OK && total == 6);
    }
    for (int depth = RILL_MAX_NESTING; depth <= RILL_MAX_NESTING + 1; depth++) {
        uint64_t n = 0;
        rill_stream s = rill_range(0, 1);
        for (int i = 0; i < depth; i++) {
            rill_stream one = rill_range(0, 1);
            s = rill_concat(rill_skip(&s, 0), &one);
        }
        const rill_status status = rill_count(rill_threads(&s, 2), &n);
        CHECK(depth == RILL_MAX_NESTING ? !status && n == depth + 1U : status == RILL_ERR_LIMIT);
    }
}

typedef struct entry {
    char *log;
    char letter;
} entry;

static void note(void *context) {
    const entry *e = context;
    e->log[strlen(e->log)] = e->letter;
}

TEST(close_handlers_run_once_in_order_whatever_happens) {
    char log[8] = "";
    entry notes[] = {{log, 'a'}, {log, 'b'}, {log, 'c'}, {log, 'd'}};
    rill_stream a = rill_range(0, 1);
    rill_stream b = rill_range(0, 1);
    rill_stream s =
        rill_concat(rill_on_close(&a, note, &notes[0]), rill_on_close(&b, note, &notes[1]));
    rill_on_close(rill_map(&s, NULL, NULL), note, &notes[2]);
    CHECK(log[0] == 0);
    CHECK_FAILS(rill_count(&s, &(uint64_t){0}), RILL_ERR_ARGUMENT, "map");
    rill_close(rill_on_close(&s, note, &notes[3]));
    CHECK(strcmp(log, "abcd") == 0);
}

TEST(an_endless_stream_is_refused_at_once) {
    rill_array array;
    rill_stream s = rill_iterate(&(int64_t){1}, plus_one, NULL);
    CHECK_FAILS(rill_count(rill_skip(&s, 1), &(uint64_t){0}), RILL_ERR_ENDLESS, "count");
    rill_stream a = rill_range(0, 1);
    rill_stream b = rill_iterate(&(int64_t){1}, plus_one, NULL);
    s = rill_concat(&a, &b);
    CHECK_FAILS(rill_to_array(&s, &array), RILL_ERR_ENDLESS, "to_array");
}

TEST(explain_describes_without_running) {
    char *text = NULL;
    uint64_t n = 0;
    rill_stream s = rill_range(0, 100);
    rill_limit(rill_unordered(rill_filter(rill_skip(rill_parallel(&s), 2), below_five, NULL)), 2);
    if (CHECK_OK(rill_explain(&s, &text)))
        CHECK_THAT(
            strcmp(text,
                   "parallel\n"
                   "0 range of 100 -> i64 SIZED SUBSIZED ORDERED SORTED DISTINCT\n"
                   "1 skip(2): slices the source -> i64 SIZED SUBSIZED ORDERED SORTED DISTINCT\n"
                   "2 filter(below_five): fused -> i64 ORDERED SORTED DISTINCT\n"
                   "3 unordered: dropped -> i64 SORTED DISTINCT\n"
                   "4 limit(2): fused, in order -> i64 SORTED DISTINCT SHORT_CIRCUIT\n") == 0,
            "%s", text);
    free(text);
    CHECK(rill_count(&s, &n) == RILL_OK && n == 2);
}

static rill_status concat_of_rows(int threads) {
    int64_t total = 0;
    atomic_int closed = 0;
    rill_stream a = rill_range(0, 3);
    rill_stream b = rill_range(3, 5);
    rill_stream c = rill_of(rows, 3, RILL_TYPE(row));
    rill_stream ab = rill_concat(&a, &b);
    rill_stream s =
        rill_concat(rill_filter(rill_on_close(&ab, count_close, &closed), below_five, NULL),
                    rill_flat_map(&c, cells, NULL));
    const rill_status status = rill_sum_i64(rill_grain(on_threads(&s, threads), 1), &total);
    CHECK((status || total == 29) && closed == 1);
    return status;
}

TEST(composed_streams_survive_failed_allocations) {
    fail_each_allocation(concat_of_rows);
}

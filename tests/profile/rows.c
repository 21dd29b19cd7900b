/* The counts, fates and memory in a report. */
#include "collectors/quantiles/narrow.h"
#include "tests/profile/capture.h"

#include <stdlib.h>
#include <string.h>

static const int64_t N = 300000;

/* clang-format off */
RILL_PREDICATE(even, int64_t, x) { return x % 2 == 0; }
RILL_MAPPER(negate, int64_t, int64_t, x) { return -x; }
RILL_MAPPER(last_digit, int64_t, int64_t, x) { return x % 10; }
RILL_STEP(next, int64_t, x) { return x + 1; }
RILL_FLAT_MAPPER(three, int64_t, int64_t, x) { rill_stream s = rill_range(x, x + 3); return *rill_map(&s, negate, NULL); }
RILL_MULTI_MAPPER(many, int64_t, int64_t, x) { for (int i = 0; i < 5000; i++) RILL_EMIT(i); }
RILL_CONSUMER(ignore, int64_t, x) {}
/* clang-format on */

static int64_t profiled_sum(rill_stream *s, int threads) {
    int64_t sum = 0;
    profile_start();
    const rill_status status = rill_sum_i64(on_threads(s, threads), &sum);
    CHECK_INT(capture_stop(), 1);
    CHECK_OK(status);
    return sum;
}

static void profiled_array(rill_stream *s, int threads) {
    rill_array array = {0};
    profile_start();
    const rill_status status = rill_to_array(on_threads(s, threads), &array);
    CHECK_INT(capture_stop(), 1);
    CHECK_OK(status);
    rill_array_free(&array);
}

TEST(fused_sliced_and_dropped_stages) {
    FOR_THREADS(t) {
        rill_stream s = rill_range(0, 2 * N);
        rill_sorted(rill_map(rill_filter(rill_limit(&s, (uint64_t)N), even, NULL), negate, NULL));
        CHECK_INT(profiled_sum(&s, t), -(N / 2) * (N / 2 - 1));
        CHECK_SAYS(t ? "parallel, RILL_OK\n" : "sequential, RILL_OK\n");
        CHECK_ROW(DASH, N, "0 range of 600000\n");
        CHECK_ROW(DASH, DASH, "1 limit(300000): slices the source\n");
        CHECK_ROW(N, N / 2, "2 filter(even): fused\n");
        CHECK_ROW(N / 2, N / 2, "3 map(negate): fused\n");
        CHECK_ROW(DASH, DASH, "4 sorted: dropped\n");
        CHECK_ROW(N / 2, DASH, "sum");
        rill_run_statistics run;
        CHECK_OK(rill_last_run(&run));
        CHECK_INT(number_after(" ms, "), run.workers);
        CHECK(number_after("imbalance ") >= 1 && number_after("imbalance ") <= run.workers);
    }
}

TEST(a_barrier_has_its_own_peak_memory) {
    const double kib = (double)N * sizeof(int64_t) / 1024;
    FOR_THREADS(t) {
        rill_stream s = rill_range(0, N);
        rill_sorted_reversed(rill_limit(rill_sorted(rill_map(&s, negate, NULL)), 10));
        profiled_array(&s, t);
        CHECK_ROW(N, N, "2 sorted: barrier, wall ");
        CHECK_ROW(10, 10, "4 sorted_reversed: barrier, wall ");
        CHECK_ROW(10, DASH, "to_array\n");
        /* The first holds its input and its output at once. */
        const double first = number_after("peak ");
        const char *const later = strstr(captured(), "sorted_reversed");
        CHECK_THAT(first >= 2 * kib && first < 6 * kib, "%s", captured());
        CHECK(later && strtod(strstr(later, "peak ") + 5, NULL) < kib / 8);
    }
}

TEST(a_barrier_counts_an_array_that_it_reads_in_place) {
    static const int64_t values[] = {3, 1, 2};
    rill_stream s = rill_of_i64(values, 3);
    profiled_array(rill_sorted(&s), 0);
    CHECK_ROW(DASH, 3, "0 array of 3\n");
    CHECK_ROW(3, 3, "1 sorted: barrier");
}

TEST(relays_and_feeds_count_nothing_twice) {
    FOR_THREADS(t) {
        rill_stream s = rill_range(0, N);
        rill_map(rill_skip(rill_filter(&s, even, NULL), 5), negate, NULL);
        (void)profiled_sum(&s, t);
        CHECK_ROW(DASH, N, "0 range");
        CHECK_ROW(N / 2, N / 2 - 5, "2 skip(5): fused, in order\n");
        CHECK_ROW(N / 2 - 5, N / 2 - 5, "3 map");
        CHECK_ROW(N / 2 - 5, DASH, "sum");
        if (t > 1) CHECK_ROW(DASH, DASH, "relays and feeds\n");

        s = rill_iterate(&(int64_t){0}, next, NULL);
        (void)profiled_sum(rill_filter(rill_limit(&s, (uint64_t)N), even, NULL), t);
        CHECK_ROW(DASH, N, "0 iterate");
        CHECK_ROW(N, N / 2, "2 filter");
        CHECK_ROW(N / 2, DASH, "sum");
    }
}

TEST(stages_that_give_more_than_they_take) {
    FOR_THREADS(t) {
        rill_stream s = rill_range(0, 20);
        (void)profiled_sum(rill_filter(rill_map_multi(&s, many, NULL), even, NULL), t);
        CHECK_SAYS("        20        100000  1 ");
        CHECK_ROW(100000, 50000, "2 filter");
        CHECK_ROW(50000, DASH, "sum");

        s = rill_range(0, 5000);
        (void)profiled_sum(rill_flat_map(&s, three, NULL), t);
        CHECK_ROW(5000, 15000, "1 flat_map(three): fused\n");
        CHECK(!strstr(captured(), "negate"));

        s = rill_range(0, 1001);
        (void)profiled_sum(rill_gather(&s, rill_map_concurrent(4, negate, NULL)), t);
        CHECK_ROW(1001, 1001, "1 ");
    }
}

TEST(the_parts_of_a_concat_have_rows) {
    for (int pulled = 0; pulled < 2; pulled++) {
        FOR_THREADS(t) {
            rill_stream a = rill_range(0, N);
            rill_stream b = rill_range(0, 100);
            rill_map(&b, last_digit, NULL);
            if (pulled) rill_distinct(&b);
            rill_stream s = rill_concat(rill_filter(&a, even, NULL), &b);
            (void)profiled_sum(&s, t);
            CHECK_ROW(N, N / 2, "    1 filter(even): fused\n");
            CHECK_ROW(100, 100, "    1 map(last_digit): fused\n");
            if (pulled) CHECK_ROW(100, 10, "    2 distinct");
            CHECK_ROW(DASH, N / 2 + (pulled ? 10 : 100), "0 concat");
        }
    }
}

TEST(a_long_concat_lists_only_its_first_parts) {
    rill_stream s = rill_range(0, 1);
    for (int64_t i = 2; i <= 100; i++) {
        rill_stream part = rill_range(0, i);
        s = rill_concat(&s, &part);
    }
    (void)profiled_sum(&s, 0);
    CHECK_ROW(DASH, 16, "    0 range of 16\n");
    CHECK(!strstr(captured(), "range of 17"));
    CHECK_ROW(DASH, 5050, "0 concat of 5050, with its further parts\n");
}

TEST(the_sides_of_a_zip_have_rows) {
    for (int pulled = 0; pulled < 2; pulled++) {
        FOR_THREADS(t) {
            rill_stream a = rill_range(0, N);
            rill_stream b = rill_range(0, N);
            rill_map(&a, negate, NULL);
            rill_stream s = rill_zip(pulled ? rill_sorted(&a) : &a, rill_map(&b, last_digit, NULL));
            profiled_array(&s, t);
            CHECK_ROW(N, N, "    1 map(negate): fused\n");
            CHECK_ROW(N, N, "    1 map(last_digit): fused\n");
            if (pulled) CHECK_ROW(N, N, "    2 sorted: barrier");
            CHECK_ROW(DASH, N, "0 zip");
        }
    }
}

TEST(an_iterator_reports_when_it_is_freed) {
    FOR_THREADS(t) {
        rill_stream s = rill_range(0, 1000);
        rill_iterator *it = NULL;
        rill_batch batch = {.count = 1};
        profile_start();
        rill_status status = rill_to_iterator(on_threads(rill_flat_map(&s, three, NULL), t), &it);
        while (!status && batch.count) status = rill_iterator_next_batch(it, &batch);
        CHECK_INT(capture_stop(), 0);
        CHECK_OK(status);
        profile_start();
        rill_iterator_free(it);
        CHECK_INT(capture_stop(), 1);
        CHECK_ROW(1000, 3000, "1 flat_map");
        CHECK_ROW(3000, DASH, "to_iterator\n");
    }
}

TEST(the_pieces_of_a_spliterator_share_one_report) {
    rill_stream s = rill_range(0, N);
    rill_spliterator *pieces[2] = {NULL, NULL};
    rill_status statuses[2];
    profile_start();
    CHECK_OK(rill_to_spliterator(rill_filter(&s, even, NULL), &pieces[1]));
    CHECK_OK(rill_spliterator_try_split(pieces[1], &pieces[0]));
#pragma omp parallel for num_threads(2)
    for (int i = 0; i < 2; i++) {
        statuses[i] = rill_spliterator_for_each_remaining(pieces[i], ignore, NULL);
        rill_spliterator_free(pieces[i]);
    }
    CHECK_INT(capture_stop(), 1);
    CHECK(!statuses[0] && !statuses[1]);
    CHECK_ROW(N, N / 2, "1 filter");
    CHECK_ROW(N / 2, DASH, "to_spliterator\n");
}

TEST(several_passes_add_up) {
    const size_t room = rill_narrowing_room;
    rill_narrowing_room = 256;
    FOR_THREADS(t) {
        rill_stream s = rill_range_closed(0, 100 * N);
        double median = 0;
        profile_start();
        const rill_status status = rill_median(on_threads(&s, t), &median);
        CHECK_INT(capture_stop(), 1);
        CHECK_OK(status);
        CHECK_BITS(median, (double)N * 50);
        const int64_t passes = (int64_t)number_after("  median: ");
        CHECK(passes > 1);
        CHECK_ROW(passes * (100 * N + 1), DASH, "median: ");
    }
    rill_narrowing_room = room;
}

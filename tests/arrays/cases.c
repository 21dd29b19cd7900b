/* Results that can be worked out by hand. */
#include "tests/arrays/trial.h"

#include "base/arith.h"
#include "tests/io/fixture.h"
#include "tests/support/scenario.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#define CHECK_CELLS(got, ...)                                                         \
    do {                                                                              \
        const double want[] = {__VA_ARGS__};                                          \
        for (size_t c = 0; c < RILL_LENGTH(want); c++) CHECK_BITS((got)[c], want[c]); \
    } while (0)

#define STREAM(T, ...)                                                               \
    (rill_stream[]) {                                                                \
        rill_of((T[]){__VA_ARGS__}, RILL_LENGTH(((T[]){__VA_ARGS__})), RILL_TYPE(T)) \
    }
#define SHAPE(...) (size_t[]){__VA_ARGS__}, RILL_LENGTH(((size_t[]){__VA_ARGS__}))

TEST(the_output_is_overwritten) {
    double out[3] = {9, 9, 9};
    for (int round = 0; round < 2; round++) {
        CHECK_OK(rill_reduce_cells(STREAM(rill_deposit, {0, 1}, {0, 2}, {2, 4}, {2, 8}),
                                   RILL_OP_SUM, out, 3));
        CHECK_CELLS(out, 3, 0, 12);
    }
    CHECK_OK(rill_reduce_segments_i32(STREAM(double, 1, 2, 4, 8), RILL_OP_SUM,
                                      (int32_t[]){0, 2, 2, 4}, out, 3));
    CHECK_CELLS(out, 3, 0, 12);
}

TEST(integer_extremes_keep_every_bit) {
    int64_t low[3];
    uint64_t high[2];
    CHECK_OK(rill_collect(STREAM(int64_t, INT64_MAX, INT64_MIN + 1, INT64_MAX - 1, 5),
                          rill_reducing_axes(RILL_OP_INTEGER_MIN, SHAPE(2, 2), 1), low, 16));
    CHECK(low[0] == INT64_MAX - 1 && low[1] == INT64_MIN + 1);
    CHECK_OK(rill_collect(STREAM(uint64_t, UINT64_MAX - 2, UINT64_MAX - 1, 0, 0),
                          rill_reducing_axes(RILL_OP_INTEGER_MAX, SHAPE(2, 2), 2), high, 16));
    CHECK(high[0] == UINT64_MAX - 1 && high[1] == 0);
    CHECK_OK(rill_collect(
        STREAM(int8_t, -3, -7, 9),
        rill_reducing_segments_i32(RILL_OP_INTEGER_MAX, (int32_t[]){0, 2, 2, 3}, 3), low, 24));
    CHECK(low[0] == -3 && low[1] == 0 && low[2] == 9);
    CHECK_FAILS(rill_collect(STREAM(float, 1), rill_reducing_axes(RILL_OP_INTEGER_MAX, SHAPE(1), 1),
                             low, 8),
                RILL_ERR_TYPE, "not f32");
    CHECK_FAILS(
        rill_reduce_axes(STREAM(int8_t, 1), RILL_OP_INTEGER_MIN, SHAPE(1), 1, &(double){0}, 1),
        RILL_ERR_ARGUMENT, "needs a collector");
}

RILL_PREDICATE(present, rill_pair, p) {
    return !isnan(p.x);
}

TEST(missing_values_take_their_weights_with_them) {
    double out[3];
    rill_stream s = rill_zip(STREAM(double, 10, NAN, 40), STREAM(double, 1, 5, 2));
    CHECK_OK(rill_reduce_axes(rill_filter(&s, present, NULL), RILL_OP_WEIGHTED_MEAN, SHAPE(3), 1,
                              out, 1));
    CHECK_CELLS(out, 30);
    const double field[] = {1, NAN, 0, 2, NAN, 0};
    const double wanted[][3] = {[RILL_OP_SUM] = {3, 0, 0},
                                {1.5, NAN, 0},
                                {0.25, NAN, 0},
                                {1, NAN, 0},
                                {2, NAN, 0},
                                {0, NAN, 2},
                                {3, NAN, 2},
                                {2, 0, 2}};
    for (rill_op op = RILL_OP_SUM; !takes_pairs(op); op++) {
        s = rill_of_f64(field, 6);
        CHECK_OK(rill_reduce_axes(rill_drop_nan(&s), op, SHAPE(2, 3), 1, out, 3));
        CHECK_CELLS(out, wanted[op][0], wanted[op][1], wanted[op][2]);
    }
}

TEST(weighted_means_of_months_and_latitudes) {
    double out[1];
    CHECK_OK(rill_reduce_axes(STREAM(rill_pair, {0, 31}, {59, 28}), RILL_OP_WEIGHTED_MEAN, SHAPE(2),
                              1, out, 1));
    CHECK_CELLS(out, 28);
    CHECK_OK(rill_reduce_axes(STREAM(rill_pair, {0, 0.5}, {12, 1}, {0, 0.5}), RILL_OP_WEIGHTED_MEAN,
                              SHAPE(3, 1), 3, out, 1));
    CHECK_CELLS(out, 6);
}

TEST(integers_neither_wrap_nor_round_early) {
    const int64_t odd = ((int64_t)1 << 53) + 1;
    double out[2];
    CHECK_OK(rill_reduce_axes(STREAM(int16_t, 30000, 30001), RILL_OP_SUM, SHAPE(2), 1, out, 1));
    CHECK_CELLS(out, 60001);
    CHECK_OK(rill_reduce_axes(STREAM(int64_t, odd, 1 - odd, INT64_MIN, INT64_MAX), RILL_OP_SUM,
                              SHAPE(2, 2), 2, out, 2));
    CHECK_CELLS(out, 1, -1);
    CHECK_OK(rill_reduce_axes(STREAM(int64_t, odd - 1, odd), RILL_OP_ARGMAX, SHAPE(2), 1, out, 1));
    CHECK_CELLS(out, 1);
}

TEST(sums_at_the_margins) {
    static const double rows[][3] = {{1e300, 3, -1e300},      {DBL_MAX, DBL_MAX, -DBL_MAX},
                                     {1, 0x1p-53, 0x1p-1074}, {1, 0x1p-53, 0},
                                     {-0.0, -0.0, -0.0},      {INFINITY, 1, -INFINITY},
                                     {DBL_MAX, 0x1p970, 0},   {DBL_MAX, 0x1p970, -0x1p-1074}};
    double out[8];
    rill_stream s = rill_of(rows, 24, RILL_TYPE(double));
    CHECK_OK(rill_reduce_axes(&s, RILL_OP_SUM, SHAPE(8, 3), 2, out, 8));
    CHECK_CELLS(out, 3, DBL_MAX, 1 + DBL_EPSILON, 1, 0, NAN, INFINITY, DBL_MAX);
}

TEST(extremes_prefer_nan_and_then_the_lowest_position) {
    static const double rows[][3] = {
        {2, -NAN, NAN}, {0.0, -0.0, -0.0}, {-0.0, 0.0, 0.0}, {7, 7, 7}};
    static const double wanted[][4] = {
        [RILL_OP_MIN] = {NAN, -0.0, -0.0, 7}, {NAN, 0.0, 0.0, 7}, {1, 4, 6, 9}, {1, 3, 7, 9}};
    for (rill_op op = RILL_OP_MIN; op <= RILL_OP_ARGMAX; op++) {
        double out[4];
        rill_stream s = rill_of(rows, 12, RILL_TYPE(double));
        CHECK_OK(rill_reduce_axes(&s, op, SHAPE(4, 3), 2, out, 4));
        CHECK_CELLS(out, wanted[op][0], wanted[op][1], wanted[op][2], wanted[op][3]);
    }
}

TEST(no_cells_need_no_output) {
    rill_stream s = rill_empty(RILL_TYPE(double));
    CHECK_OK(rill_reduce_axes(&s, RILL_OP_MEAN, SHAPE(5, 0), 1, NULL, 0));
    s = rill_empty(RILL_TYPE(double));
    CHECK_OK(rill_reduce_segments_u64(&s, RILL_OP_MEAN, (uint64_t[]){4}, NULL, 0));
    s = rill_empty(RILL_TYPE(rill_deposit));
    CHECK_OK(rill_reduce_cells(&s, RILL_OP_MEAN, NULL, 0));
}

RILL_PREDICATE(is_odd, rill_deposit, d) {
    return (uint64_t)d.value % 2;
}

RILL_INDEXED_WITH(wrapped, rill_deposit, i, size_t, cells) {
    return (rill_deposit){i % *cells, (double)i};
}

/* Eight threads share so many cells, and each side must have its own. */
TEST(the_sides_of_a_partition_stay_apart) {
    const size_t cells = 60001;
    rill_groups sides;
    rill_stream s = rill_tabulate(2 * cells, wrapped, &cells);
    rill_collector *const c =
        rill_partitioning_by(is_odd, NULL, rill_reducing_cells(RILL_OP_SUM, cells));
    if (!CHECK_OK(rill_collect(rill_grain(rill_threads(&s, 8), 5000), c, &sides, sizeof sides)))
        return;
    const double *const sums = sides.values;
    size_t right = 0;
    for (size_t i = 0; i < 2 * cells; i++) right += sums[i % 2 * cells + i % cells] == (double)i;
    CHECK_INT(right, 2 * cells);
    rill_groups_free(&sides);
}

RILL_INDEXED(last_digit, double, i) {
    return (double)(i % 10);
}

TEST(positions_past_32_bits) {
    const uint64_t far = 10000000000;
    double out[3];
    rill_stream s = rill_tabulate(far + 6, last_digit, NULL);
    CHECK_OK(rill_reduce_segments_u64(rill_skip(&s, far), RILL_OP_ARGMAX,
                                      (uint64_t[]){far, far + 2, far + 2, far + 6}, out, 3));
    CHECK_CELLS(out, 1e10 + 1, NAN, 1e10 + 5);
    s = rill_tabulate(far + 6, last_digit, NULL);
    CHECK_OK(rill_reduce_axes(rill_skip(&s, far), RILL_OP_SUM, SHAPE(far, 2), 1, out, 2));
    CHECK_CELLS(out, 0 + 2 + 4, 1 + 3 + 5);
}

static const char *saved_shard(uint64_t k, const char *name) {
    const char *const path = fixture_path(name);
    rill_partial *part = NULL;
    rill_stream *const s = STREAM(double, 1e300, 1, 3, 2, -1e300, 6);
    if (CHECK_OK(rill_collect_partial(rill_shard(s, k, 3),
                                      rill_reducing_axes(RILL_OP_MEAN, SHAPE(3, 2), 1), &part)))
        CHECK_OK(rill_save_part(part, path, "means"));
    rill_partial_free(part);
    return path;
}

TEST(saved_shards_merge_in_any_order) {
    const char *const paths[] = {saved_shard(2, "c"), saved_shard(0, "a"), saved_shard(1, "b")};
    rill_partial *whole;
    double out[2];
    if (!CHECK_OK(
            rill_merge_parts(paths, 3, rill_reducing_axes(RILL_OP_MEAN, SHAPE(3, 2), 1), &whole)))
        return;
    CHECK_OK(rill_partial_finish(whole, out, sizeof out));
    CHECK_CELLS(out, 1, 3);
}

/* Merges a part of {8, 16} into one of {1, 2, 4, 0}. */
static rill_status merged(rill_collector *first, rill_collector *second, double out[2]) {
    rill_partial *a = NULL, *b = NULL;
    rill_array bytes = {0};
    CHECK_OK(rill_collect_partial(STREAM(double, 1, 2, 4, 0), first, &a));
    CHECK_OK(rill_collect_partial(STREAM(double, 8, 16), second, &b));
    CHECK_OK(rill_partial_encode(b, &bytes));
    const rill_status status = rill_partial_absorb(a, bytes.data, bytes.count);
    rill_array_free(&bytes);
    rill_partial_free(b);
    if (status) return rill_partial_free(a), status;
    return rill_partial_finish(a, out, 2 * sizeof *out);
}

TEST(parts_must_agree_only_in_the_op_and_the_cells) {
    const int32_t halves[] = {0, 2, 4}, late[] = {0, 0, 2};
    const rill_op sum = RILL_OP_SUM;
    double out[2] = {0};
    CHECK_OK(merged(rill_reducing_axes(sum, SHAPE(2, 2), 1),
                    rill_reducing_axes(sum, SHAPE(1, 2), 1), out));
    CHECK_CELLS(out, 13, 18);
    CHECK_OK(merged(rill_reducing_segments_i32(sum, halves, 2),
                    rill_reducing_segments_i32(sum, late, 2), out));
    CHECK_CELLS(out, 3, 28);
    CHECK_INT(merged(rill_reducing_axes(sum, SHAPE(2, 2), 1),
                     rill_reducing_axes(sum, SHAPE(2, 3), 1), out),
              RILL_ERR_FORMAT);
    CHECK_INT(merged(rill_reducing_axes(RILL_OP_MIN, SHAPE(2, 2), 1),
                     rill_reducing_axes(RILL_OP_MAX, SHAPE(2, 2), 1), out),
              RILL_ERR_FORMAT);
}

RILL_INDEXED_WITH(counted, double, i, atomic_uchar *, calls) {
    (*calls)[i]++;
    return i % 97 ? (double)i : i % 2 ? 1e300 : 1e-300;
}

RILL_CONSUMER_WITH(tally, double, x, atomic_size_t *, seen) {
    ++**seen;
}

enum { ROWS = 12, COLUMNS = 7001, COUNT = ROWS * COLUMNS };

static rill_status reduce_counted(rill_stream *s, int way, double *out) {
    static const int32_t offsets[] = {0, 3, 3, COUNT - 9, COUNT};
    switch (way) {
    case 0: return rill_reduce_axes(s, RILL_OP_SUM, SHAPE(ROWS, COLUMNS), 1, out, COLUMNS);
    case 1: return rill_reduce_axes(s, RILL_OP_VARIANCE, SHAPE(COLUMNS, ROWS), 2, out, COLUMNS);
    case 2: return rill_reduce_axes(s, RILL_OP_COUNT, SHAPE(ROWS, COLUMNS), 2, out, ROWS);
    default: return rill_reduce_segments_i32(s, RILL_OP_MEAN, offsets, out, 4);
    }
}

/* The outliers would tempt a second pass. */
TEST(each_kernel_runs_once_an_element) {
    static double out[COLUMNS];
    for (int way = 0; way < 4; way++) FOR_THREADS(threads) {
            atomic_uchar *calls = allocate(COUNT, sizeof *calls);
            atomic_size_t peeked = 0, *seen = &peeked;
            rill_stream s = rill_tabulate(COUNT, counted, &calls);
            if (threads > 2) rill_grain(&s, 1000);
            CHECK_OK(reduce_counted(on_threads(rill_peek(&s, tally, &seen), threads), way, out));
            size_t once = 0;
            for (size_t i = 0; i < COUNT; i++) once += calls[i] == 1;
            CHECK_INT(once, COUNT);
            CHECK_INT(peeked, COUNT);
            free(calls);
        }
}

RILL_INDEXED(one, double, i) {
    return 1;
}

RILL_REDUCER_WITH(counted_plus, double, a, b, atomic_size_t *, calls) {
    ++**calls;
    return a + b;
}

/* A scan can be entered only at the start of a block, and tiles would enter each many times. */
TEST(a_prefix_scan_is_not_repeated_for_each_tile) {
    enum { WIDTH = 100001, SIZE = 3 * WIDTH };
    double *const out = allocate(WIDTH, sizeof *out);
    atomic_size_t made = 0, *calls = &made;
    rill_stream s = rill_tabulate(SIZE, one, NULL);
    rill_prefix_scan(rill_threads(&s, 2), counted_plus, &calls, &(double){0});
    CHECK_OK(rill_reduce_axes(&s, RILL_OP_SUM, SHAPE(3, WIDTH), 1, out, WIDTH));
    size_t right = 0;
    for (size_t k = 0; k < WIDTH; k++) right += out[k] == (double)(3 * (k + 1 + WIDTH));
    CHECK_INT(right, WIDTH);
    CHECK(made < (size_t)3 * SIZE);
    free(out);
}

RILL_INDEXED_WITH(visited, double, i, visits *, v) {
    if (i % 1024 == 0) visit(*v), await_visitors(*v, 4);
    return 1;
}

TEST(a_team_shares_one_long_segment) {
    visits v = {0}, *by = &v;
    double out[3];
    rill_stream s = rill_tabulate(1 << 20, visited, &by);
    CHECK_OK(rill_reduce_segments_i32(rill_grain(rill_threads(&s, 4), 1 << 12), RILL_OP_SUM,
                                      (int32_t[]){0, 1, (1 << 20) - 1, 1 << 20}, out, 3));
    CHECK_CELLS(out, 1, (1 << 20) - 2, 1);
    CHECK_INT(visiting_threads(&v), 4);
}

enum { OVERLAID = 6000, WAYS_TO_READ = 10 };
static double overlaid[2 * OVERLAID];

RILL_INDEXED(overlaid_at, double, i) {
    return overlaid[i];
}

/* The first half of the array, which reads the same backwards, as numbers or paired with ones. */
static rill_stream read_overlaid(int way) {
    static int32_t list[OVERLAID];
    static double ones[OVERLAID];
    const rill_box box = {sizeof box, .rank = 1, .shape = {OVERLAID}, .end = {OVERLAID}};
    const rill_type type = RILL_TYPE(double);
    for (int32_t i = 0; i < OVERLAID; i++) list[i] = i, ones[i] = 1;
    rill_stream a, b;
    switch (way) {
    case 0: return rill_of_f64(overlaid, OVERLAID);
    case 1: return rill_of_box(overlaid, &box, type);
    case 2: return rill_of_strided(overlaid + OVERLAID - 1, OVERLAID, -8, type);
    case 3: return rill_of_indexes_i32(overlaid, OVERLAID, type, list, OVERLAID);
    case 4: a = rill_tabulate(OVERLAID, overlaid_at, NULL); return *rill_follow(&a, overlaid, 8);
    case 5:
        a = rill_of_f64(overlaid, 9), b = rill_of_f64(overlaid + 9, OVERLAID - 9);
        a = rill_concat(&a, &b);
        break;
    default: a = read_overlaid(way - 6);
    }
    b = rill_of_f64(ones, OVERLAID);
    return way % 2 ? rill_zip(&a, &b) : rill_zip(&b, &a);
}

TEST(the_output_may_overlap_the_source) {
    static int32_t offsets[OVERLAID + 1];
    for (int32_t k = 0; k <= OVERLAID; k++) offsets[k] = k / 2 * 2;
    for (int i = 0; i < 8 * WAYS_TO_READ; i++) {
        const int way = i / 8;
        const bool segments = i & 1;
        const rill_op op = way < 5 ? RILL_OP_SUM : RILL_OP_DOT;
        double *const out = overlaid + (i & 2 ? OVERLAID / 2 : 0);
        for (int k = 0; k < OVERLAID; k++) overlaid[k] = k * (OVERLAID - 1 - k);
        rill_stream s = read_overlaid(way);
        if (i & 4) rill_grain(rill_threads(&s, 3), 500);
        CHECK_OK(segments ? rill_reduce_segments_i32(&s, op, offsets, out, OVERLAID)
                          : rill_reduce_axes(&s, op, SHAPE(OVERLAID), 0, out, OVERLAID));
        int wrong = 0;
        for (int k = 0; k < OVERLAID; k++) {
            const int own = k * (OVERLAID - 1 - k), before = (k - 1) * (OVERLAID - k);
            wrong += out[k] != (!segments ? own : k % 2 ? own + before : 0);
        }
        CHECK_THAT(!wrong, "%d cells are wrong in case %d", wrong, i);
    }
}

TEST(a_stream_may_end_before_its_shape) {
    double out[3];
    CHECK_OK(rill_reduce_axes(STREAM(double, 1, 2, 4), RILL_OP_MEAN, SHAPE(3, 2), 2, out, 3));
    CHECK_CELLS(out, 1.5, 4, NAN);
}

/* The rows {1, NaN} and {4, 8}, of which the first is numbered afresh. */
static rill_status sum_rows_without_nan(bool filter_first, int threads, double out[2]) {
    static const double x[] = {NAN, 1, 4, 8};
    rill_stream a = rill_of_f64(x, 2), b = rill_of_f64(x + 2, 2);
    rill_sorted(&a);
    rill_stream s = rill_concat(filter_first ? rill_drop_nan(&a) : &a, &b);
    return rill_reduce_axes(rill_drop_nan(on_threads(&s, threads)), RILL_OP_SUM, SHAPE(2, 2), 2,
                            out, 2);
}

TEST(a_filter_may_not_hide_where_a_part_ends) {
    FOR_THREADS(t) {
        double out[2];
        CHECK_FAILS(sum_rows_without_nan(true, t, out), RILL_ERR_ARGUMENT, "after rill_concat");
        CHECK_OK(sum_rows_without_nan(false, t, out));
        CHECK_CELLS(out, 1, 12);
    }
}

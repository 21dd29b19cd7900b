/* Axes and segments take positions as places, so they refuse a zip that changes them. */
#include "tests/support/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { ROWS = 3, COLUMNS = 4, N = ROWS * COLUMNS };

static const double values[2 * N] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11,
                                     12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23};
static const double ones[N] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
static char path[] = "places-XXXXXX";

/* clang-format off */
RILL_MAPPER(same, double, double, x) { return x; }
RILL_MAPPER(first_of, rill_pair, double, p) { return p.x; }
RILL_PREDICATE(in_grid, double, x) { return x < N; }
RILL_PREDICATE(not_five, rill_pair, p) { return p.x != 5; }
RILL_KEY(by_first, rill_pair, double, p) { return p.x; }
RILL_KEY(one_group, rill_pair, int32_t, p) { return 0; }
/* clang-format on */

/* Those before GHOSTS start with 0 to N - 1, each at its own position. */
enum {
    ARRAY,
    WHOLE_BOX,
    LIMITED,
    MAPPED,
    TAKEN,
    SORTED,
    JOINED,
    WHOLE_FILE,
    LEADING_ROWS,
    LEADING_SLICE,
    JOINED_LEADING,
    INNER_ZIP,
    GHOSTS,
    SKIPPED,
    SHARD,
    FILTERED,
    JOINED_SHORT,
    JOINED_FILTERED,
    LEADING_COLUMNS,
    LEADING_JOINED,
    SLICED_FILE,
    STEPPED_FILE,
    LEADING_OF_TWO_FILES,
    INNER_BAD_ZIP,
    REVERSED_FILE,
    SIDES
};

static rill_stream box(size_t ghosts) {
    const rill_box b = {sizeof b, 2, {ROWS, COLUMNS}, {0, ghosts}, {ROWS, COLUMNS}};
    return rill_of_box(values, &b, RILL_TYPE(double));
}

/* The first rows and columns of an array with twice the rows. */
static rill_stream corner(size_t rows, size_t columns) {
    const rill_box b = {sizeof b, 2, {2 * ROWS, COLUMNS}, {0, 0}, {rows, columns}};
    return rill_of_box(values, &b, RILL_TYPE(double));
}

static rill_stream files(size_t n, const char *slice) {
    const rill_file_options options = {
        .struct_size = sizeof options, .dtype = "f64", .slice = slice};
    return rill_of_files((const char *[]){path, path}, n, &options);
}

static rill_stream weighted(rill_stream s) {
    rill_stream weights = rill_of_f64(ones, N);
    return rill_zip(&s, &weights);
}

static rill_stream side(int way) {
    rill_stream s = rill_of_f64(values, way == ARRAY || way == MAPPED ? N : 2 * N);
    rill_stream rest;
    switch (way) {
    case ARRAY: return s;
    case LIMITED: return *rill_limit(&s, N);
    case MAPPED: return *rill_map(&s, same, NULL);
    case TAKEN: return *rill_take_while(&s, in_grid, NULL);
    case SORTED: return *rill_sorted(rill_filter(&s, in_grid, NULL));
    case SKIPPED: return *rill_skip(&s, 1);
    case SHARD: return *rill_shard(&s, 1, 2);
    case FILTERED: return *rill_filter(&s, in_grid, NULL);
    case JOINED_SHORT:
    case JOINED_FILTERED:
        rest = rill_of_f64(values, N);
        return rill_concat(way == JOINED_SHORT ? rill_limit(&s, 5) : rill_filter(&s, in_grid, NULL),
                           &rest);
    default: rill_close(&s);
    }
    switch (way) {
    case WHOLE_BOX: return box(0);
    case GHOSTS: return box(1);
    case WHOLE_FILE: return files(1, NULL);
    case LEADING_ROWS: return corner(ROWS, COLUMNS);
    case LEADING_COLUMNS: return corner(ROWS, COLUMNS - 1);
    case LEADING_SLICE: return files(1, ":12");
    case STEPPED_FILE: return files(1, ":12:2");
    case LEADING_OF_TWO_FILES: return files(2, ":6");
    case JOINED_LEADING:
        s = rill_of_f64(values, 0), rest = corner(ROWS, COLUMNS);
        return rill_concat(&s, &rest);
    case LEADING_JOINED:
        s = corner(1, COLUMNS), rest = rill_of_f64(values, COLUMNS);
        return rill_concat(&s, &rest);
    case SLICED_FILE: return files(1, "1:");
    case REVERSED_FILE: return files(1, "::-1");
    case JOINED:
        s = rill_of_f64(values, 5), rest = rill_of_f64(values + 5, N - 5);
        return rill_concat(&s, &rest);
    default: s = weighted(box(way == INNER_BAD_ZIP)); return *rill_map(&s, first_of, NULL);
    }
}

static const size_t shape[] = {ROWS, COLUMNS};
static const int32_t offsets[] = {0, COLUMNS, 2 * COLUMNS, N};

enum { TERMINAL, SEGMENTS, COLLECTOR, TEED, FORMS };

static rill_status sum_rows(rill_stream *s, int form, double out[ROWS]) {
    if (form == TERMINAL) return rill_reduce_axes(s, RILL_OP_DOT, shape, 2, 2, out, ROWS);
    if (form == SEGMENTS) return rill_reduce_segments_i32(s, RILL_OP_DOT, offsets, out, ROWS);
    rill_collector *const c = rill_reducing_axes(RILL_OP_DOT, shape, 2, 2);
    return rill_collect(s, form == TEED ? rill_teeing(&c, 1) : c, out, ROWS * sizeof *out);
}

static void check_rows(rill_stream *s, int form, double a, double b, double c) {
    double out[ROWS];
    if (CHECK_OK(sum_rows(s, form, out))) CHECK(out[0] == a && out[1] == b && out[2] == c);
}

static void check_refused(rill_stream *s, int form) {
    CHECK_FAILS(sum_rows(s, form, (double[ROWS]){0}), RILL_ERR_ARGUMENT, "use rill_tabulate_box");
}

TEST(a_zip_has_places_only_if_its_sides_have_its_positions) {
    const int fd = mkstemp(path);
    CHECK(write(fd, values, sizeof values) == sizeof values && close(fd) == 0);
    for (int way = 0; way < SIDES; way++)
        for (int i = 0; i < 4 * FORMS; i++) {
            rill_stream a = side(way), b = rill_of_f64(ones, N);
            if (i & 2) rill_take_while(&b, in_grid, NULL); /* so the zip pulls */
            rill_stream s = i & 1 ? rill_zip(&a, &b) : rill_zip(&b, &a);
            on_threads(&s, i % 3);
            if (way < GHOSTS)
                check_rows(&s, i / 4, 6, 22, 38);
            else
                check_refused(&s, i / 4);
        }
    rill_stream none = weighted(rill_of_f64(values, 0)), reversed = weighted(side(REVERSED_FILE));
    rill_stream pulled = rill_concat(rill_limit(&none, 0), &reversed);
    check_refused(&pulled, TERMINAL);
    CHECK(unlink(path) == 0);
}

TEST(pairs_may_be_dropped_or_renumbered_after_the_zip) {
    for (int form = 0; form < FORMS; form++) {
        rill_stream s = weighted(side(WHOLE_BOX));
        check_rows(rill_filter(rill_skip(&s, 3), not_five, NULL), form, 3, 17, 38);
        s = weighted(side(MAPPED));
        check_rows(rill_shard(&s, 1, 2), form, 0, 13, 38);
        s = weighted(side(GHOSTS));
        check_rows(rill_sorted_by_key(&s, by_first, NULL), form, 11, 32, 11);
    }
}

RILL_CONSUMER_WITH(note, rill_pair, p, bool *, ran) {
    **ran = true;
}

TEST(a_zip_inside_a_concatenation_is_refused_before_anything_runs) {
    for (int i = 0; i < 2 * FORMS; i++) {
        bool ran = false;
        bool *const context = &ran;
        rill_stream a = weighted(rill_of_f64(values, 2)), b = weighted(side(GHOSTS));
        rill_peek(&a, note, &context);
        rill_stream s = rill_concat(i % 2 ? rill_limit(&a, 2) : &a, &b);
        check_refused(&s, i / 2);
        CHECK(!ran);
    }
}

TEST(only_places_are_refused) {
    double dot = 0;
    rill_groups groups;
    rill_stream s = weighted(side(GHOSTS));
    CHECK(rill_collect(&s, rill_summing_products(), &dot, sizeof dot) == RILL_OK && dot == 54);
    s = weighted(side(GHOSTS));
    rill_collector *const rows = rill_reducing_axes(RILL_OP_DOT, shape, 2, 2);
    CHECK_FAILS(rill_collect(&s, rill_grouping_by(one_group, NULL, rows), &groups, sizeof groups),
                RILL_ERR_ARGUMENT, "zip");
}

/* Results that are arrays. Each rank compares the result with its own run over all the data. */
#include "tests/mpi/world.h"
#include "tests/partial/grid.h"

#include <stdlib.h>
#include <string.h>

enum { LARGE = 5000 }; /* cells, which go in many pieces */

static double out[LARGE];

static rill_status sharded(const grid *g, int threads) {
    rill_stream s = grid_stream(g, threads);
    return rill_mpi_collect(rill_mpi_shard(&s, world()), grid_collector(g), world(), out,
                            grid_cells(g) * sizeof *out);
}

/* The way of a caller with counters, by which every rank gets the whole state. */
static rill_status merged(const grid *g, int threads) {
    rill_partial *partial = NULL;
    rill_stream s = grid_stream(g, threads);
    rill_status status =
        rill_collect_partial(rill_mpi_shard(&s, world()), grid_collector(g), &partial);
    if (!status) rill_partial_counters(partial)[2] = 3;
    status = rill_mpi_merge(status, partial, world());
    if (status) {
        rill_partial_free(partial);
        return status;
    }
    CHECK_INT(rill_partial_counters(partial)[2], 3 * ranks);
    return rill_partial_finish(partial, out, grid_cells(g) * sizeof *out);
}

static void check_both_ways(const grid *g, int threads) {
    for (int way = 0; way < 2; way++) {
        memset(out, 0x55, sizeof out);
        if (CHECK_OK((way ? merged : sharded)(g, threads))) check_grid(g, out);
    }
}

TEST(every_array_has_the_bits_of_one_process) {
    /* The last two leave ranks with no elements. */
    static const size_t shapes[][2] = {{37, 41}, {2, 1}, {0, 3}};
    for (size_t i = 0; i < 3; i++)
        for (int k = 0; k < GRID_FORMS * OPS; k++)
            check_both_ways(
                &(grid){(grid_form)(k / OPS), (rill_op)(k % OPS), shapes[i][0], shapes[i][1]},
                k % 3);
}

TEST(a_large_array_goes_in_pieces) {
    world();
    for (int op = 0; op < OPS; op++) {
        const grid g = {(grid_form)(op % GRID_FORMS), (rill_op)op,
                        op % GRID_FORMS == COLUMNS ? 5 : LARGE,
                        op % GRID_FORMS == COLUMNS ? LARGE : 5};
        seen.stretches = 0;
        check_both_ways(&g, op % 3);
        if (ranks > 1 && rank == ranks - 1) CHECK(seen.stretches > 2 * 3);
    }
}

TEST(a_zonal_mean_is_one_call_over_unequal_subdomains) {
    enum { LATITUDES = 19, LONGITUDES = 48 };
    static double field[LATITUDES * (LONGITUDES + 2)];
    world();
    /* The widths grow, from none at all. */
    const size_t k = (size_t)rank, whole = (size_t)ranks * ((size_t)ranks - 1);
    const size_t first = whole ? LONGITUDES * (k * k - k) / whole : 0;
    const size_t end = whole ? LONGITUDES * (k * k + k) / whole : LONGITUDES;
    const size_t width = end - first;
    const rill_box own = {sizeof own, 2, {LATITUDES, width + 2}, {0, 1}, {LATITUDES, width + 1}};
    for (size_t y = 0; y < LATITUDES; y++)
        for (size_t x = 0; x < width + 2; x++)
            field[y * (width + 2) + x] =
                x && x <= width ? grid_value(y * LONGITUDES + first + x - 1) : 1e300;
    for (rill_op op = RILL_OP_SUM; op <= RILL_OP_MAX; op++) {
        rill_stream s = rill_of_box(field, &own, RILL_TYPE(double));
        if (CHECK_OK(rill_mpi_collect(on_threads(&s, 2), rill_reducing_axes(op, own.shape, 2, 2),
                                      world(), out, LATITUDES * sizeof *out)))
            check_grid(&(grid){ROWS, op, LATITUDES, LONGITUDES}, out);
    }
}

enum { KEYS = 70000 };

/* clang-format off */
RILL_INDEXED(keys, int32_t, i) { return (int32_t)(i % KEYS); }
RILL_KEY(by_parity, int32_t, int32_t, x) { return x % 2; }
/* clang-format on */

TEST(dense_counts_go_in_pieces) {
    static uint64_t counts[KEYS];
    rill_stream s = rill_tabulate(KEYS + 9, keys, NULL);
    rill_mpi_shard(&s, world());
    seen.stretches = 0;
    if (!CHECK_OK(rill_mpi_collect(&s, rill_counting_keys(KEYS), world(), counts, sizeof counts)))
        return;
    size_t right = 0;
    for (size_t i = 0; i < KEYS; i++) right += counts[i] == 1U + (i < 9);
    CHECK_INT(right, KEYS);
    if (ranks > 1 && rank == ranks - 1) CHECK(seen.stretches > 100);
}

TEST(the_arrays_of_groups_go_in_one_stretch) {
    enum { CELLS = 600 };
    rill_groups groups;
    rill_collector *parts[] = {rill_reducing_axes(RILL_OP_SUM, (size_t[]){2, CELLS}, 2, 1),
                               rill_counting_keys(KEYS)};
    rill_stream s = rill_tabulate((size_t)2 * CELLS, keys, NULL);
    rill_mpi_shard(&s, world());
    seen.stretches = 0;
    if (!CHECK_OK(rill_mpi_collect(&s, rill_grouping_by(by_parity, NULL, rill_teeing(parts, 2)),
                                   world(), &groups, sizeof groups)))
        return;
    const double *const odd = rill_groups_find(&groups, &(int32_t){1});
    for (size_t i = 0; i < CELLS; i++) CHECK_BITS(odd[i], i % 2 ? 2 * (double)i + CELLS : 0);
    if (ranks > 1 && rank == ranks - 1) CHECK_INT(seen.stretches, 2);
    rill_groups_free(&groups);
}

enum { WIDE = 400, BINS = 500 };
static const grid teed[] = {{COLUMNS, RILL_OP_VARIANCE, 3, WIDE}, {ROWS, RILL_OP_ARGMAX, 3, WIDE}};

typedef struct results {
    double columns[WIDE];
    uint64_t count;
    double rows[3];
    rill_array list; /* it never pauses, and so needs room for a long stretch */
    rill_histogram histogram;
} results;

/* With three branches the result is bare numbers. */
static rill_status collect_tee(size_t branches, results *r) {
    rill_collector *parts[] = {grid_collector(&teed[0]), rill_counting(), grid_collector(&teed[1]),
                               branches > 3 ? rill_to_list() : NULL,
                               branches > 3 ? rill_binning(rill_uniform_bins(BINS, -9, 9)) : NULL};
    rill_stream s = grid_stream(teed, 0);
    return rill_mpi_collect(rill_mpi_shard(&s, world()), rill_teeing(parts, branches), world(), r,
                            branches > 3 ? sizeof *r : offsetof(results, list));
}

static results want;

static rill_status check_tee(size_t branches) {
    static results got;
    memset(&got, 0, sizeof got);
    const rill_status status = collect_tee(branches, &got);
    if (status) {
        CHECK(!got.count && got.columns[1] == 0);
        return status;
    }
    CHECK(memcmp(got.columns, want.columns, offsetof(results, list)) == 0);
    if (branches == 3) return RILL_OK;
    CHECK(got.list.count == want.count &&
          memcmp(got.list.data, want.list.data, want.count * 8) == 0);
    CHECK(memcmp(got.histogram.counts, want.histogram.counts, BINS * sizeof(uint64_t)) == 0);
    rill_array_free(&got.list);
    rill_histogram_free(&got.histogram);
    return RILL_OK;
}

static rill_status bare_tee(void) {
    return check_tee(3);
}

static rill_status owning_tee(void) {
    return check_tee(5);
}

TEST(teed_arrays_survive_a_failed_allocation_on_one_rank) {
    rill_histogram alone;
    rill_stream s = grid_stream(teed, 0);
    if (!CHECK_OK(collect_tee(5, &want)) ||
        !CHECK_OK(
            rill_collect(&s, rill_binning(rill_uniform_bins(BINS, -9, 9)), &alone, sizeof alone)))
        return;
    check_grid(&teed[0], want.columns);
    check_grid(&teed[1], want.rows);
    CHECK(memcmp(alone.counts, want.histogram.counts, BINS * sizeof(uint64_t)) == 0);
    CHECK_INT(want.count, 3 * WIDE);
    CHECK_BITS(((const double *)want.list.data)[3 * WIDE - 1], grid_value(3 * WIDE - 1));
    fail_allocations_of_one_rank(bare_tee);
    fail_allocations_of_one_rank(owning_tee);
    rill_array_free(&want.list);
    rill_histogram_free(&want.histogram);
    rill_histogram_free(&alone);
}

TEST(ranks_with_other_arrays_fail_together) {
    static const grid usual = {ROWS, RILL_OP_MIN, LARGE, 2};
    static const grid others[] = {{ROWS, RILL_OP_MAX, LARGE, 2},
                                  {ROWS, RILL_OP_DOT, LARGE, 2},
                                  {ROWS, RILL_OP_MIN, LARGE - 1, 2},
                                  {ROWS, RILL_OP_MIN, 0, 2},
                                  {DEPOSITS, RILL_OP_MIN, LARGE, 2}};
    world();
    for (int odd = 0; odd < ranks && ranks > 1; odd++)
        for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
            out[0] = -1;
            const grid *const g = rank == odd ? &others[i] : &usual;
            const char *const words = others[i].rows == LARGE ? "was made" : "different sizes";
            CHECK_FAILS(sharded(g, 0), RILL_ERR_FORMAT, words);
            CHECK_FAILS(merged(g, 0), RILL_ERR_FORMAT, words);
            rill_stream s = grid_stream(g, 0);
            CHECK_FAILS(
                rill_mpi_collect(&s, grid_collector(g), world(), out, grid_cells(g) * sizeof *out),
                RILL_ERR_FORMAT, "was made");
            CHECK_BITS(out[0], -1);
        }
    check_both_ways(&usual, 0); /* and no message was left behind */
}

static size_t one_byte(const void *ctx, const void *state) {
    (void)ctx, (void)state;
    return 1;
}

static rill_status save_unless_last(const void *ctx, const void *state, void *bytes) {
    (void)ctx, (void)state;
    *(char *)bytes = 0;
    return rank == ranks - 1 && seen.stretches ? rill_fail(RILL_ERR_CALLBACK, "will not be saved")
                                               : RILL_OK;
}

static rill_status load_nothing(const void *ctx, void *state, const void *bytes, size_t size) {
    (void)ctx, (void)state, (void)bytes, (void)size;
    return RILL_OK;
}

/* clang-format off */
RILL_ACCUMULATOR(keep_last, double, last, double, x) { *last = x; }
RILL_COMBINER(keep_right, double, left, right) { *left = *right; }
/* clang-format on */

TEST(a_sender_that_fails_halfway_is_the_one_reported) {
    static double both[LARGE + 1];
    const grid g = {ROWS, RILL_OP_SUM, LARGE, 4};
    const rill_collector_def def = {.struct_size = sizeof def,
                                    .accumulator = keep_last,
                                    .combiner = keep_right,
                                    .saved_size = one_byte,
                                    .save = save_unless_last,
                                    .load = load_nothing};
    rill_collector *parts[] = {grid_collector(&g), rill_collector_of(&def, NULL)};
    rill_stream s = grid_stream(&g, 0);
    rill_mpi_shard(&s, world());
    seen.stretches = 0;
    CHECK_FAILS(rill_mpi_collect(&s, rill_teeing(parts, 2), world(), both, sizeof both),
                ranks > 1 ? RILL_ERR_CALLBACK : RILL_OK, ranks > 1 ? "will not be saved" : "");
    check_both_ways(&g, 0);
}

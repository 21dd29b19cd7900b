/* Results that are arrays, saved in shards and merged. */
#include "io/partial.h"
#include "tests/partial/grid.h"
#include "tests/support/scenario.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef FIXTURES
#define FIXTURES "tests/partial/fixtures"
#endif

static rill_status shard_of(const grid *g, uint64_t k, uint64_t shards, int threads,
                            rill_partial **out) {
    rill_stream s = grid_stream(g, threads);
    return rill_collect_partial(rill_shard(&s, k, shards), grid_collector(g), out);
}

/* Frees `one`. */
static rill_status absorb(rill_partial *all, rill_partial *one) {
    rill_array bytes = {0};
    rill_status status = rill_partial_encode(one, &bytes);
    if (!status) status = rill_partial_absorb(all, bytes.data, bytes.count);
    rill_array_free(&bytes);
    rill_partial_free(one);
    return status;
}

static rill_status merge_shards(const grid *g, uint64_t shards, int threads, double *out) {
    rill_partial *all = NULL, *one;
    rill_status status = shard_of(g, 0, shards, threads, &all);
    for (uint64_t k = 1; k < shards && !status; k++)
        if (!(status = shard_of(g, k, shards, threads, &one))) status = absorb(all, one);
    if (!status) return rill_partial_finish(all, out, grid_cells(g) * sizeof *out);
    rill_partial_free(all);
    return status;
}

static void check_shards(const grid *g, uint64_t shards, int threads) {
    double *const out = calloc(grid_cells(g) + 1, sizeof *out);
    if (CHECK_OK(merge_shards(g, shards, threads, out))) check_grid(g, out);
    free(out);
}

TEST(every_array_merges_exactly) {
    static const size_t shapes[][2] = {{61, 53}, {2, 1}, {0, 3}};
    for (size_t i = 0; i < 3; i++)
        for (int k = 0; k < GRID_FORMS * OPS; k++)
            check_shards(
                &(grid){(grid_form)(k / OPS), (rill_op)(k % OPS), shapes[i][0], shapes[i][1]},
                1 + (uint64_t)k % 4, k % 3);
}

TEST(cells_that_a_team_shares_leave_their_run) {
    check_shards(&(grid){DEPOSITS, RILL_OP_VARIANCE, 30011, 2}, 2, 16);
    check_shards(&(grid){COLUMNS, RILL_OP_MEAN, 2, 50021}, 2, 16);
}

TEST(a_large_part_is_written_as_it_is_encoded) {
    const grid g = {COLUMNS, RILL_OP_VARIANCE, 2, 50000};
    char path[] = "part-XXXXXX";
    rill_partial *partial, *read;
    rill_array before = {0}, after = {0};
    if (!CHECK(close(mkstemp(path)) == 0) || !CHECK_OK(shard_of(&g, 0, 1, 2, &partial))) return;
    CHECK_OK(rill_partial_encode(partial, &before));
    CHECK_OK(rill_save_part(partial, path, NULL));
    if (CHECK_OK(rill_merge_parts((const char *[]){path}, 1, grid_collector(&g), &read))) {
        CHECK_OK(rill_partial_encode(read, &after));
        CHECK(before.count > 1 << 20 && after.count == before.count &&
              memcmp(before.data, after.data, before.count) == 0);
        rill_partial_free(read);
    }
    rill_array_free(&before);
    rill_array_free(&after);
    rill_partial_free(partial);
    CHECK(unlink(path) == 0);
}

static rill_status mix(grid a, grid b) {
    rill_partial *all = NULL, *one = NULL;
    CHECK_OK(shard_of(&a, 0, 1, 0, &all));
    CHECK_OK(shard_of(&b, 0, 1, 0, &one));
    const rill_status status = absorb(all, one);
    rill_partial_free(all);
    return status;
}

TEST(parts_must_agree_in_the_op_and_the_cells) {
    for (grid_form form = ROWS; form < GRID_FORMS; form++) {
        const grid g = {form, RILL_OP_MIN, 6, 6};
        CHECK_OK(mix(g, (grid){form, g.op, form == COLUMNS ? 9 : 6, form == COLUMNS ? 6 : 9}));
        CHECK_FAILS(mix(g, (grid){form, g.op, 7, 7}), RILL_ERR_FORMAT, "was made");
        for (int op = 0; op < OPS; op++)
            if (op != RILL_OP_MIN)
                CHECK_FAILS(mix(g, (grid){form, (rill_op)op, 6, 6}), RILL_ERR_FORMAT, "was made");
    }
}

static rill_status kept_shape(size_t a, size_t b, rill_partial **out) {
    rill_stream s = rill_range(0, 12);
    return rill_collect_partial(&s, rill_reducing_axes(RILL_OP_SUM, (size_t[]){a, 2, b}, 3, 2),
                                out);
}

TEST(as_many_cells_in_another_shape_do_not_merge) {
    rill_partial *all = NULL, *one = NULL;
    CHECK_OK(kept_shape(2, 3, &all));
    CHECK_OK(kept_shape(3, 2, &one));
    CHECK_FAILS(absorb(all, one), RILL_ERR_FORMAT, "was made");
    rill_partial_free(all);
}

/* Every op in some form, over doubles, and the ops of numbers over floats and integers too. */
enum { SIDE = 4, ARRAYS = OPS + 2 * RILL_OP_DOT };

/* clang-format off */
RILL_INDEXED(sample, rill_weighted_deposit, i) {
    return (rill_weighted_deposit){i * i % SIDE, grid_value(i + 10), 0.1 * (double)(1 + i % 7)};
}
RILL_MAPPER(as_deposit, rill_weighted_deposit, rill_deposit, d) { return (rill_deposit){d.cell, d.value}; }
RILL_MAPPER(as_pair, rill_weighted_deposit, rill_pair, d) { return (rill_pair){d.value, d.weight}; }
RILL_MAPPER(as_f64, rill_weighted_deposit, double, d) { return d.value; }
RILL_MAPPER(as_f32, rill_weighted_deposit, float, d) { return (float)(d.weight - 0.25); }
RILL_MAPPER(as_i64, rill_weighted_deposit, int64_t, d) { return (int64_t)((d.weight - 0.25) * 0x1p63) + 1; }
/* clang-format on */

static rill_collector *array_number(int i) {
    static const size_t shape[] = {SIDE, SIDE};
    static const uint32_t offsets[] = {0, 0, 1, 9, SIDE * SIDE};
    const rill_op op = (rill_op)(i < OPS ? i : (i - OPS) / 2);
    if (op == RILL_OP_WEIGHTED_MEAN) return rill_reducing_cells(op, SIDE);
    if (i < OPS && i % 3 == 1) return rill_mapping(as_deposit, NULL, rill_reducing_cells(op, SIDE));
    const rill_mapper *const f = op == RILL_OP_DOT ? as_pair
                                 : i < OPS         ? as_f64
                                 : i % 2           ? as_i64
                                                   : as_f32;
    return rill_mapping(f, NULL,
                        i % 3 ? rill_reducing_axes(op, shape, 2, 1 + (uint32_t)i % 2)
                              : rill_reducing_segments_u32(op, offsets, SIDE));
}

static rill_collector *all_arrays(void) {
    rill_collector *parts[ARRAYS];
    for (int i = 0; i < ARRAYS; i++) parts[i] = array_number(i);
    return rill_teeing(parts, ARRAYS);
}

static void check_like_one_run(rill_partial *partial) {
    double got[ARRAYS * SIDE], want[ARRAYS * SIDE];
    rill_stream s = rill_tabulate(SIDE * SIDE, sample, NULL);
    if (CHECK_OK(rill_partial_finish(partial, got, sizeof got)) &&
        CHECK_OK(rill_collect(&s, all_arrays(), want, sizeof want)))
        for (size_t i = 0; i < ARRAYS * SIDE; i++) CHECK_BITS(got[i], want[i]);
}

/* These files must never be regenerated: users have parts like them. */
static const char *const fixtures[] = {FIXTURES "/v1-arrays-1.part", FIXTURES "/v1-arrays-0.part"};

TEST(version_1_arrays_still_merge) {
    rill_partial *all;
    if (CHECK_OK(rill_merge_parts(fixtures, 2, all_arrays(), &all))) check_like_one_run(all);
}

/* Below the checksum, as if a damaged part had been given a new one. It is added twice. */
static rill_status load_and_finish(int which, const uint8_t *bytes, size_t size) {
    const rill_part_head head = {.type = RILL_TYPE(rill_weighted_deposit)};
    rill_partial *partial = NULL;
    rill_status status = rill_partial_new(array_number(which), head.type, &partial);
    for (int i = 0; i < 2 && !status; i++)
        status = rill_partial_add(partial, &head, &(rill_decoder){.next = bytes, .left = size});
    if (!status) return rill_partial_finish(partial, (double[SIDE]){0}, SIDE * sizeof(double));
    rill_partial_free(partial);
    return status;
}

TEST(a_damaged_array_never_crashes) {
    for (int which = 0; which < ARRAYS; which++) {
        rill_partial *partial;
        rill_encoder e = {0};
        rill_stream s = rill_tabulate(SIDE * SIDE, sample, NULL);
        if (!CHECK_OK(rill_collect_partial(&s, array_number(which), &partial))) return;
        rill_state_save(partial->collector, partial->state, &e);
        CHECK_OK(load_and_finish(which, e.bytes, e.size));
        for (size_t i = 0; i < 3 * e.size; i++) {
            const uint8_t flip = (uint8_t[]){0x80, 0x7f, 0x41}[i % 3];
            if (i % 3 == 0)
                CHECK_FAILS(load_and_finish(which, e.bytes, i / 3), RILL_ERR_FORMAT, "");
            e.bytes[i / 3] ^= flip;
            const rill_status status = load_and_finish(which, e.bytes, e.size);
            CHECK(status == RILL_OK || status == RILL_ERR_FORMAT || status == RILL_ERR_OVERFLOW);
            e.bytes[i / 3] ^= flip;
        }
        free(e.bytes);
        rill_partial_free(partial);
    }
}

static const grid strained = {ROWS, RILL_OP_VARIANCE, 9, 8};
static double unstrained[9];

static rill_status two_shards(int threads) {
    double out[9];
    const rill_status status = merge_shards(&strained, 2, threads, out);
    for (size_t i = 0; i < 9 && !status; i++) CHECK_BITS(out[i], unstrained[i]);
    return status;
}

TEST(array_parts_survive_failed_allocations) {
    CHECK_OK(merge_shards(&strained, 1, 0, unstrained));
    check_grid(&strained, unstrained);
    fail_each_allocation(two_shards);
}

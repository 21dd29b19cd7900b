/* Boxes, against a test of every cell of the whole array. */
#include "tests/support/scenario.h"

enum { MOST_CELLS = 1 << 17 };

static uint64_t flat[MOST_CELLS];

RILL_ENUMERATED(numbered, uint64_t);

/* Each gives the flat index, worked out from the coordinates. */
/* clang-format off */
RILL_CELL(on_line, uint64_t, 1, i, at) { return RILL_REQUIRE(i == at[0]) ? i : 0; }
RILL_CELL_WITH(in_plane, uint64_t, 2, i, at, rill_box, b) { return at[0] * b->shape[1] + at[1]; }
RILL_CELL_WITH(in_block, uint64_t, 3, i, at, rill_box, b) {
    const size_t index = (at[0] * b->shape[1] + at[1]) * b->shape[2] + at[2];
    return RILL_REQUIRE(index == i) ? index : 0;
}
/* clang-format on */

static bool holds(const rill_box *box, size_t index) {
    for (size_t d = box->rank; d--; index /= box->shape[d]) {
        const size_t at = index % box->shape[d];
        if (at < box->begin[d] || at >= box->end[d]) return false;
    }
    return true;
}

static rill_status expect(rill_stream s, const rill_box *box, int threads, size_t skip) {
    rill_array got;
    rill_enumerate(rill_skip(rill_grain(on_threads(&s, threads), 777), skip));
    const rill_status status = rill_to_array(&s, &got);
    if (status) return status;
    const numbered *const cells = got.data;
    size_t total = 1, seen = 0, wrong = 0;
    for (size_t d = 0; d < box->rank; d++) total *= box->shape[d];
    for (size_t i = 0; i < total; i++) {
        if (!holds(box, i) || seen++ < skip) continue;
        const size_t k = seen - skip - 1;
        wrong += k >= got.count || cells[k].position != i || cells[k].value != i;
    }
    CHECK(!wrong && got.count == (seen > skip ? seen - skip : 0));
    rill_array_free(&got);
    return RILL_OK;
}

static rill_status expect_both(const rill_box *box, int threads, size_t skip) {
    const rill_cell *const kernels[] = {on_line, in_plane, in_block};
    for (size_t i = flat[1] ? MOST_CELLS : 0; i < MOST_CELLS; i++) flat[i] = i;
    const rill_status status =
        expect(rill_of_box(flat, box, RILL_TYPE(uint64_t)), box, threads, skip);
    if (status || box->rank > 3) return status;
    return expect(rill_tabulate_box(box, kernels[box->rank - 1], box), box, threads, skip);
}

TEST(random_boxes) {
    uint64_t seed = 5;
    for (int round = 0; round < 500; round++) {
        rill_box box = {.struct_size = sizeof box,
                        .rank = 1 + random_below(&seed, round % 4 ? 3 : RILL_MAX_BOX_RANK)};
        const size_t long_axis = random_below(&seed, box.rank);
        for (size_t d = 0; d < box.rank; d++) {
            const size_t longest = box.rank > 3 ? 4 : d == long_axis ? 1200 : 10;
            const size_t n = box.shape[d] = 1 + random_below(&seed, longest);
            const bool whole = random_below(&seed, 3) == 0;
            box.begin[d] = whole ? 0 : random_below(&seed, n / 2 + 1);
            box.end[d] = whole ? n : n - random_below(&seed, (n + 1) / 2);
        }
        CHECK_OK(expect_both(&box, round % 3, round % 5 ? 0 : random_below(&seed, 50)));
    }
}

static rill_status ghosted(int threads) {
    return expect_both(&(rill_box){sizeof(rill_box), 3, {14, 14, 14}, {2, 2, 2}, {12, 12, 12}},
                       threads, 0);
}

TEST(boxes_survive_failed_allocations) {
    fail_each_allocation(ghosted);
}

TEST(positions_follow_on_past_the_whole_array) {
    const double values[] = {0, 1, 2, 3, 4, 5}, more = 9;
    rill_stream a = rill_of_box(values, &(rill_box){sizeof(rill_box), 2, {2, 3}, {0, 1}, {2, 2}},
                                RILL_TYPE(double));
    rill_stream b = rill_of_f64(&more, 1);
    rill_stream s = rill_concat(&a, &b);
    rill_summary summary;
    if (CHECK_OK(rill_summarize(&s, &summary)))
        CHECK(summary.sum == 14 && summary.argmin == 1 && summary.argmax == 6);
}

TEST(empty_and_impossible_boxes) {
    uint64_t n;
    CHECK_OK(expect_both(&(rill_box){sizeof(rill_box), 2, {4, 4}, {1, 2}, {3, 2}}, 2, 0));
    CHECK_OK(expect_both(&(rill_box){sizeof(rill_box), 2, {4, 0}, {1, 0}, {3, 0}}, 2, 0));
    rill_stream s =
        rill_of_box(flat, &(rill_box){sizeof(rill_box), 1, {4}, {0}, {5}}, RILL_TYPE(int));
    CHECK_FAILS(rill_count(&s, &n), RILL_ERR_ARGUMENT, "axis 0");
    s = rill_of_box(flat, &(rill_box){.struct_size = sizeof(rill_box), .rank = 9}, RILL_TYPE(int));
    CHECK_FAILS(rill_count(&s, &n), RILL_ERR_LIMIT, "rank");
    s = rill_of_box(flat,
                    &(rill_box){.struct_size = sizeof(rill_box), .rank = 2, .shape = {SIZE_MAX, 2}},
                    RILL_TYPE(int));
    CHECK_FAILS(rill_count(&s, &n), RILL_ERR_LIMIT, "too large");
    s = rill_tabulate_box(NULL, on_line, NULL);
    CHECK_FAILS(rill_count(&s, &n), RILL_ERR_ARGUMENT, "null");
    s = rill_tabulate_box(&(rill_box){.struct_size = sizeof(rill_box), .rank = 2}, on_line, NULL);
    CHECK_FAILS(rill_count(&s, &n), RILL_ERR_TYPE, "on_line takes 1");
}

/* A view must know in which domain each of its elements lives. Each element here holds its own. */
#include "pipeline/pipeline.h"
#include "pipeline/source.h"
#include "tests/support/scenario.h"

enum { DOMAINS = 4, SIDE = 128, CELLS = SIDE * SIDE * SIDE };

static void check_homes(rill_stream view, rill_stream same_view, size_t stretches) {
    rill_pipeline *pipeline;
    rill_layout layout = {0};
    rill_array homes;
    if (!CHECK_OK(rill_pipeline_take(&view, &pipeline)) ||
        !CHECK_OK(rill_to_array(&same_view, &homes)))
        return;
    CHECK_OK(rill_source_layout(pipeline->source, &layout));
    CHECK_INT(layout.count, stretches);
    size_t at = 0;
    size_t right = 0;
    for (size_t k = 0; k < layout.count && CHECK(layout.stretches[k].end <= homes.count); k++)
        for (; at < layout.stretches[k].end; at++)
            right += ((const int64_t *)homes.data)[at] == layout.stretches[k].domain;
    CHECK_INT(right, homes.count);
    rill_layout_free(&layout);
    rill_array_free(&homes);
    rill_pipeline_free(pipeline);
}

static void check_box(const int64_t *data, rill_box box, size_t stretches) {
    box.struct_size = sizeof box;
    check_homes(rill_of_box(data, &box, RILL_TYPE(int64_t)),
                rill_of_box(data, &box, RILL_TYPE(int64_t)), stretches);
}

static void check_strided(const int64_t *first, size_t n, ptrdiff_t stride, size_t stretches) {
    check_homes(rill_of_strided(first, n, stride, RILL_TYPE(int64_t)),
                rill_of_strided(first, n, stride, RILL_TYPE(int64_t)), stretches);
}

/* All planes, `rows` apart, without their edges. */
static void check_section(const int64_t *first, ptrdiff_t rows, size_t stretches) {
    const rill_section s = {.struct_size = sizeof s,
                            .data = first,
                            .type = RILL_TYPE(int64_t),
                            .rank = 3,
                            .shape = {SIDE, SIDE - 2, SIDE - 2},
                            .strides = {rows * 8 * SIDE, 8 * SIDE, 8}};
    check_homes(rill_of_section(&s), rill_of_section(&s), stretches);
}

/* A zip takes the layout of its first side that has one, from where that side starts. */
static void check_zip(const int64_t *data) {
    rill_stream range = rill_range(0, CELLS / 2);
    rill_stream array = rill_of_i64(data, CELLS);
    rill_stream zip = rill_zip(&range, rill_skip(&array, CELLS / DOMAINS + 5));
    rill_pipeline *pipeline;
    rill_layout layout = {0};
    if (!CHECK_OK(rill_pipeline_take(&zip, &pipeline))) return;
    CHECK_OK(pipeline->source->ops->prepare(pipeline->source, (rill_demand){0}));
    CHECK_OK(rill_source_layout(pipeline->source, &layout));
    const uint64_t ends[] = {CELLS / DOMAINS - 5, CELLS / 2 - 5, CELLS / 2};
    if (CHECK_INT(layout.count, 3))
        for (size_t k = 0; k < 3; k++) {
            CHECK_INT(layout.stretches[k].end, ends[k]);
            CHECK_INT(layout.stretches[k].domain, k + 1);
        }
    rill_layout_free(&layout);
    rill_pipeline_free(pipeline);
}

ISOLATED_TEST(views_of_a_blocked_array) {
    int64_t *const data = rill_alloc(CELLS, sizeof *data, RILL_PLACE_BLOCKED);
    CHECK(data != NULL);
    if (!data) return;
    for (size_t i = 0; i < CELLS; i++) data[i] = (int64_t)(i / (CELLS / DOMAINS));
    check_box(data, (rill_box){0, 3, {SIDE, SIDE, SIDE}, {1, 2, 3}, {127, 9, 100}}, 4);
    check_box(data, (rill_box){0, 3, {SIDE, SIDE, SIDE}, {40, 0, 0}, {70, 5, SIDE}}, 2);
    /* The domains' boundaries fall inside rows, before the box's part of them, and after it. */
    check_box(data, (rill_box){0, 3, {127, 129, 127}, {0, 0, 20}, {127, 129, 90}}, 4);
    check_box(data, (rill_box){0, 3, {127, 129, 127}, {3, 10, 0}, {120, 70, 50}}, 4);
    check_strided(data + 5, CELLS / 3 - 2, 24, 4);
    check_strided(data + CELLS - 1, CELLS, -8, 4);
    check_strided(data + CELLS - 2, CELLS / 5, -24, 3);
    check_section(data + 129, SIDE, 4);
    check_section(data + CELLS - SIDE * SIDE + 129, -SIDE, 4);
    check_zip(data);
    CHECK_OK(rill_free(data));
}

TEST(views_know_where_their_elements_live) {
    CHECK(run_isolated("views_of_a_blocked_array", "HWLOC_SYNTHETIC=numa:4 pu:2", NULL));
}

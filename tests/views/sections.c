/* Sections of any strides and masks, against the addresses that their coordinates give. */
#include "pipeline/chain.h"
#include "pipeline/pipeline.h"
#include "tests/support/scenario.h"

#include <math.h>
#include <string.h>

enum { POOL = 1 << 18, MOST = 6000 };

static _Alignas(8) unsigned char values[8 * POOL];
static _Alignas(8) unsigned char flags[8 * POOL];

/* The axes of a larger array, stepped, and at times reversed, repeated, swapped or misaligned. */
static const void *draw_strides(uint64_t *seed, const rill_section *s, const unsigned char *pool,
                                size_t size, ptrdiff_t *strides) {
    const bool swapped = !random_below(seed, 5);
    size_t pitch = size;
    int doublings = 0;
    pool += !random_below(seed, 8);
    for (size_t k = s->rank; k--;) {
        const size_t d = swapped ? s->rank - 1 - k : k;
        const size_t step = doublings < 3 && !random_below(seed, 4) ? 2 * pitch : pitch;
        doublings += step > pitch;
        const uint64_t way = random_below(seed, 10);
        strides[d] = way == 0 ? 0 : way < 3 ? -(ptrdiff_t)step : (ptrdiff_t)step;
        if (strides[d] < 0 && s->shape[d]) pool += step * (s->shape[d] - 1);
        pitch = step * s->shape[d] + (k + 3 > s->rank ? size * random_below(seed, 2) : 0);
    }
    CHECK(pitch < sizeof values);
    return pool;
}

static size_t draw(uint64_t *seed, rill_section *s) {
    *s = (rill_section){.struct_size = sizeof *s,
                        .type = random_below(seed, 2) ? RILL_TYPE(int64_t) : RILL_TYPE(int32_t),
                        .rank = random_below(seed, 2) ? 2 : random_below(seed, 9)};
    size_t count = 1;
    for (size_t d = s->rank, left = MOST; d--; count *= s->shape[d]) {
        const size_t room = left / (d ? 4 : 1);
        const size_t most = random_below(seed, 3) && room > 5 ? 5 : room;
        s->shape[d] = random_below(seed, 50) ? 1 + random_below(seed, most ? most : 1) : 0;
        if (s->shape[d]) left /= s->shape[d];
    }
    s->data = draw_strides(seed, s, values, s->type.size, s->strides);
    if (random_below(seed, 3)) {
        s->mask_size = (size_t)1 << random_below(seed, 4);
        s->mask = draw_strides(seed, s, flags, s->mask_size, s->mask_strides);
    }
    return count;
}

/* Returns whether the mask keeps it. */
static bool element_at(const rill_section *s, size_t position, int64_t *value) {
    const char *at = s->data;
    ptrdiff_t in_mask = 0;
    for (size_t d = s->rank; d--; position /= s->shape[d]) {
        at += (ptrdiff_t)(position % s->shape[d]) * s->strides[d];
        in_mask += (ptrdiff_t)(position % s->shape[d]) * s->mask_strides[d];
    }
    int32_t narrow;
    memcpy(s->type.size == 4 ? (void *)&narrow : value, at, s->type.size);
    if (s->type.size == 4) *value = narrow;
    return !s->mask || memcmp((const char *)s->mask + in_mask, &(uint64_t){0}, s->mask_size) != 0;
}

RILL_ENUMERATED(placed, int64_t);

static bool lists_its_elements(const rill_section *section, size_t count, int threads) {
    rill_stream s = rill_of_section(section);
    rill_array got;
    (void)rill_grain(on_threads(rill_enumerate(rill_as_i64(&s)), threads), 333);
    if (!CHECK_OK(rill_to_array(&s, &got))) return false;
    size_t kept = 0;
    bool right = true;
    for (size_t i = 0; i < count && right; i++) {
        placed want = {i, 0};
        if (element_at(section, i, &want.value))
            right = kept < got.count && !memcmp((placed *)got.data + kept++, &want, sizeof want);
    }
    right = right && kept == got.count;
    rill_array_free(&got);
    return right;
}

static bool reduces_its_first_axis(const rill_section *section, size_t count, int threads) {
    static double got[MOST];
    if (!section->rank || !count) return true;
    const size_t cells = count / section->shape[0];
    rill_stream s = rill_of_section(section);
    bool right = CHECK_OK(rill_reduce_axes(on_threads(&s, threads), RILL_OP_SUM, section->shape,
                                           section->rank, 1, got, cells));
    for (size_t k = 0; k < cells; k++) {
        rill_int128 want = 0;
        int64_t value;
        for (size_t i = k; i < count; i += cells)
            if (element_at(section, i, &value)) want += value;
        right = right && got[k] == (double)want;
    }
    return right;
}

TEST(drawn_sections_give_the_elements_at_their_coordinates) {
    uint64_t seed = 7;
    for (size_t i = 0; i < sizeof values; i++) {
        values[i] = (unsigned char)random_bits(&seed);
        flags[i] = random_below(&seed, 5) ? 0 : (unsigned char)(0xFF00 >> random_below(&seed, 9));
    }
    for (int trial = 0; trial < 600; trial++) {
        rill_section s;
        const size_t count = draw(&seed, &s);
        CHECK_THAT(lists_its_elements(&s, count, trial % 3), "the elements of %d", trial);
        CHECK_THAT(reduces_its_first_axis(&s, count, trial % 3), "the sums of %d", trial);
    }
}

/* How many of the section's elements come in batches that lie inside `values`. */
static size_t lent(size_t rows, size_t length, ptrdiff_t pitch, size_t mask_size, bool in_rows) {
    rill_stream s = rill_of_section(&(rill_section){sizeof(rill_section),
                                                    values,
                                                    RILL_TYPE(double),
                                                    2,
                                                    {rows, length},
                                                    {pitch * 8, 8},
                                                    mask_size ? flags : NULL,
                                                    mask_size,
                                                    {0}});
    const rill_segment segment = rill_segment_of(rill_pipeline_of(&s)->source);
    segment.source->demand.rows = in_rows;
    rill_worker worker = {.arena = rill_arena_on(RILL_NO_DOMAIN)};
    rill_chain chain;
    size_t count = 0;
    rill_status status = rill_chain_open(&chain, &segment, &worker, NULL, NULL);
    if (!status) rill_chain_seek(&chain, 0, segment.extent);
    while (!status && !rill_chain_idle(&chain)) {
        rill_batch batch;
        status = rill_chain_step(&chain, &batch);
        if ((uintptr_t)batch.data - (uintptr_t)values < sizeof values) count += batch.count;
    }
    CHECK_OK(status);
    rill_chain_close(&chain);
    rill_arena_release(&worker.arena);
    rill_close(&s);
    return count;
}

TEST(contiguous_elements_and_long_rows_are_lent) {
    CHECK_INT(lent(900, 3, 3, 0, false), 2700);
    CHECK_INT(lent(900, 3, 3, 4, false), 2700);
    CHECK_INT(lent(9, 300, 304, 0, false), 2700);
    CHECK_INT(lent(9, 300, 304, 4, false), 2700);
    CHECK_INT(lent(900, 3, 5, 0, false), 0);
    CHECK_INT(lent(90, 30, 34, 0, true), 2700);
}

static void check_rows(const double *a, size_t length, size_t pitch, int threads) {
    enum { PLANES = 3 };
    const size_t rows = 2 + 1200 / length;
    const rill_section section = {
        .struct_size = sizeof section,
        .data = a,
        .type = RILL_TYPE(double),
        .rank = 3,
        .shape = {PLANES, rows, length},
        .strides = {(ptrdiff_t)((rows + 1) * pitch * 8), (ptrdiff_t)(pitch * 8), 8}};
    rill_summary want; /* this takes no rows */
    rill_stream s = rill_of_section(&section);
    if (!CHECK_OK(rill_summarize(&s, &want))) return;
    double got = 0;
    s = rill_of_section(&section);
    CHECK_OK(rill_sum_f64(rill_grain(on_threads(&s, threads), threads ? 777 : 1 << 20), &got));
    CHECK_BITS(got, want.sum);
    s = rill_of_section(&section);
    CHECK_OK(rill_mean(on_threads(&s, threads), &got));
    CHECK_BITS(got, want.mean);
}

/* Terms of many sizes fail the quick way. */
TEST(sums_take_several_rows_at_once) {
    static double a[20000];
    uint64_t seed = 3;
    for (int decades = 1; decades < 100; decades += 50) {
        for (size_t i = 0; i < sizeof a / sizeof *a; i++)
            a[i] = random_unit(&seed) * pow(10, (double)random_below(&seed, (uint64_t)decades));
        for (size_t length = 7; length < 1200; length += length < 75 ? 1 : 211) {
            check_rows(a + 1, length, length + 3, (int)length % 3);
            check_rows(a, length, length % 2 ? 0 : 5, (int)length % 3);
        }
    }
}

TEST(an_output_may_overlap_a_section_or_its_mask) {
    enum { N = 5000 };
    static double a[2][N];
    static double ones[2][N];
    const size_t shape[] = {2, N};
    for (int in_mask = 0; in_mask < 2; in_mask++) {
        for (size_t i = 0; i < N; i++) {
            a[0][i] = a[1][i] = in_mask ? (double)(i % 2) : (double)i;
            ones[0][i] = ones[1][i] = 1;
        }
        rill_section back = {sizeof back, &a[0][N - 1], RILL_TYPE(double), 2,
                             {2, N},      {8 * N, -8},  &ones[0][N - 1],   8,
                             {8 * N, -8}};
        if (in_mask) back.data = back.mask, back.mask = &a[0][N - 1];
        rill_stream s = rill_of_section(&back);
        CHECK_OK(rill_reduce_axes(&s, RILL_OP_SUM, shape, 2, 1, a[0], N));
        size_t right = 0;
        for (size_t i = 0; i < N; i++)
            right += a[0][i] == (double)(2 * (in_mask ? (N - 1 - i) % 2 : N - 1 - i));
        CHECK_INT(right, N);
    }
}

/* Only a file's mask is one that its reader may not know of. */
TEST(a_masked_section_zips_as_a_filtered_stream_does) {
    const double x[] = {3, 9, 1};
    const bool keep[] = {true, false, true};
    rill_stream a = rill_of_section(
        &(rill_section){sizeof(rill_section), x, RILL_TYPE(double), 1, {3}, {8}, keep, 1, {1}});
    rill_stream b = rill_of_f64(x, 2);
    rill_stream s = rill_zip(rill_sorted(&a), &b);
    double dot;
    if (CHECK_OK(rill_dot(&s, &dot))) CHECK_BITS(dot, 30);
}

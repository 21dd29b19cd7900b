/* Slices, against a model that tries each index in turn. Every value is its own position. */
#include "tests/io/fixture.h"
#include "tests/support/scenario.h"

#include "base/arith.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_RANK = 4, MAX_EXTENT = 400, MAX_VALUES = 160000 };

typedef struct model {
    size_t rank;
    size_t size;
    int extent[MAX_RANK];
    size_t count[MAX_RANK];
    int chosen[MAX_RANK][MAX_EXTENT];
    char text[256];
} model;

static void append(char *text, const char *word) {
    const size_t used = strlen(text);
    (void)snprintf(text + used, 256 - used, "%s", word);
}

static int append_number(char *text, int n) {
    char word[16];
    (void)snprintf(word, sizeof word, "%d", n);
    append(text, word);
    return n;
}

static int random_within(uint64_t *seed, int n) {
    return (int)random_below(seed, 2 * (uint64_t)n) - n;
}

/* Writes a bound or leaves it out, and returns it counted from the start. */
static int choose_bound(model *m, int n, int otherwise, uint64_t *seed) {
    if (random_below(seed, 3)) return otherwise;
    const int bound = append_number(m->text, random_within(seed, n + 3));
    return bound < 0 ? bound + n : bound;
}

static void choose_item(model *m, size_t k, uint64_t *seed) {
    const int n = m->extent[k];
    m->count[k] = 0;
    if (random_below(seed, 6) == 0) {
        m->chosen[k][m->count[k]++] = (append_number(m->text, random_within(seed, n)) + n) % n;
        return;
    }
    static const int steps[] = {1, 1, 1, -1, -1, 2, -2, 3, -7, 50};
    const int step = steps[random_below(seed, RILL_LENGTH(steps))];
    const int way = step > 0 ? 1 : -1;
    const int start = choose_bound(m, n, -way * MAX_EXTENT, seed);
    append(m->text, ":");
    const int stop = choose_bound(m, n, way * MAX_EXTENT, seed);
    append(m->text, " :");
    if (step != 1) (void)append_number(m->text, step);
    for (int i = way > 0 ? 0 : n - 1, seen = 0; i >= 0 && i < n; i += way)
        if (way * i >= way * start && way * i < way * stop && seen++ % step == 0)
            m->chosen[k][m->count[k]++] = i;
}

static void choose(model *m, uint64_t *seed) {
    *m = (model){.rank = 1 + random_below(seed, MAX_RANK), .size = 1};
    const size_t dots = random_below(seed, m->rank + 2);
    const size_t whole = random_below(seed, 3);
    for (size_t k = 0; k < m->rank; k++) {
        const uint64_t most = random_below(seed, 2) ? 9 : MAX_EXTENT;
        m->extent[k] = 1 + (int)random_below(seed, rill_least(most, MAX_VALUES / m->size));
        m->size *= (size_t)m->extent[k];
        if (k == dots) append(m->text, "..., ");
        if (k >= dots && k < dots + whole) {
            for (int i = 0; i < m->extent[k]; i++) m->chosen[k][m->count[k]++] = i;
            continue;
        }
        choose_item(m, k, seed);
        append(m->text, ",");
    }
}

static size_t list_chosen(const model *m, size_t k, uint32_t prefix, uint32_t *out) {
    if (k == m->rank) return *out = prefix, 1;
    size_t n = 0;
    for (size_t i = 0; i < m->count[k]; i++)
        n += list_chosen(m, k + 1, prefix * (uint32_t)m->extent[k] + (uint32_t)m->chosen[k][i],
                         out + n);
    return n;
}

static const char *write_model(const model *m, bool fortran, bool structured) {
    static uint32_t stored[2 * MAX_VALUES];
    const size_t width = structured ? 2 : 1;
    for (size_t i = 0; i < m->size; i++) {
        size_t index = 0;
        for (size_t k = m->rank, rest = i; k-- > 0; rest /= (size_t)m->extent[k])
            index = index * (size_t)m->extent[k] + rest % (size_t)m->extent[k];
        stored[(fortran ? index : i) * width + width - 1] = (uint32_t)i;
    }
    char shape[256] = "(";
    for (size_t k = 0; k < m->rank; k++) {
        (void)append_number(shape, m->extent[k]);
        append(shape, k + 1 < m->rank ? "," : ",)");
    }
    return write_npy("a.npy", structured ? "[('a', '=u4'), ('v', '=u4')]" : "'=u4'", fortran, shape,
                     stored, m->size * width * sizeof *stored);
}

static rill_stream of_slice(const char *path, const char *field, const char *slice) {
    const rill_file_options options = {sizeof options, .field = field, .slice = slice};
    return rill_of_files(&path, 1, &options);
}

typedef struct tally {
    uint64_t misplaced;
    uint64_t squares;
} tally;

static rill_status add_to_tally(const void *ctx, void *state, const rill_batch *batch,
                                void *running) {
    (void)ctx, (void)running;
    tally *t = state;
    for (size_t i = 0; i < batch->count; i++) {
        const uint64_t value = ((const uint32_t *)batch->data)[i];
        t->misplaced += value != rill_batch_position(batch, i);
        t->squares += (value + 1) * (value + 1);
    }
    return RILL_OK;
}

RILL_COMBINER(add_tallies, tally, left, right) {
    left->misplaced += right->misplaced;
    left->squares += right->squares;
}

static rill_collector *tallying(uint32_t freedom) {
    const rill_accumulator accumulator = {.struct_size = sizeof accumulator,
                                          .input = RILL_TYPE(uint32_t),
                                          .output = RILL_TYPE(tally),
                                          .batch = {add_to_tally}};
    const rill_collector_def def = {.struct_size = sizeof def,
                                    .characteristics = RILL_POSITIONS | freedom,
                                    .accumulator = &accumulator,
                                    .combiner = add_tallies};
    return rill_collector_of(&def, NULL);
}

static void check_slice(const char *path, const char *field, const char *slice,
                        const uint32_t *want, size_t n, int threads) {
    uint64_t squares = 0;
    for (size_t i = 0; i < n; i++) squares += (want[i] + 1ULL) * (want[i] + 1ULL);
    rill_stream s[3];
    for (size_t i = 0; i < 3; i++) {
        s[i] = of_slice(path, field, slice);
        if (threads) rill_grain(on_threads(&s[i], threads), 1 + n / 11);
    }
    rill_array got = {0};
    CHECK_OK(rill_to_array(&s[0], &got));
    CHECK_THAT(got.count == n && (!n || memcmp(got.data, want, n * sizeof *want) == 0),
               "the values of [%s]", slice);
    rill_array_free(&got);
    for (size_t i = 1; i < 3; i++) {
        tally t = {0};
        CHECK_OK(rill_collect(&s[i], tallying(i == 1 ? RILL_UNORDERED : 0), &t, sizeof t));
        CHECK_THAT(t.misplaced == 0 && t.squares == squares, "the positions of [%s]", slice);
    }
}

TEST(random_slices_match_the_model) {
    static model m;
    static uint32_t want[MAX_VALUES];
    uint64_t seed = 5;
    for (int round = 0; round < 240; round++) {
        choose(&m, &seed);
        const char *field = round % 3 ? NULL : "v";
        const char *path = write_model(&m, round % 2, field);
        const size_t n = list_chosen(&m, 0, 0, want);
        FOR_THREADS(threads) check_slice(path, field, m.text, want, n, threads);
    }
}

static const char *write_twelve(void) {
    static const uint32_t values[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    return write_npy("a.npy", "[('v', '=u4', (4,))]", false, "(3,)", values, sizeof values);
}

TEST(slices_reach_into_a_subarray_however_they_are_spelled) {
    static const char *const spellings[] = {
        "1,::-2", " [ +1 , : : -2 , ] ", "-2,...,3:0:-2",
        "1:2:99999999999999999999,99999999999999999999:-99999999999999999999:-2",
        "1::-99999999999999999999,::-2"};
    for (size_t i = 0; i < RILL_LENGTH(spellings); i++)
        check_slice(write_twelve(), "v", spellings[i], (uint32_t[]){7, 5}, 2, 0);
}

static rill_status summarize_three_files(int threads) {
    const char *paths[] = {write_twelve(),
                           write_npy("b.npy", "[('v', '|u1')]", false, "(2, 2)", "\1\2\3\77", 4)};
    const rill_file_options options = {sizeof options, .field = "v", .slice = "1:, -1"};
    rill_stream first = rill_of_files(paths, 1, &options);
    rill_stream rest = rill_of_files(paths, 2, &options);
    rill_stream s = rill_concat(&first, &rest);
    rill_summary got;
    const rill_status status = rill_summarize(on_threads(&s, threads), &got);
    if (status == RILL_OK) CHECK(got.count == 5 && got.argmin == 7 && got.argmax == 27);
    return status;
}

TEST(positions_run_on_over_whole_files) {
    CHECK_OK(summarize_three_files(0));
    fail_each_allocation(summarize_three_files);
}

TEST(wrong_slices) {
    static const char *const cases[][2] = {
        {"", "needs an integer, ':' or '...' at its end"},
        {"[]", "in place of ']'"},
        {"1,,2", "in place of ',2'"},
        {"1 2", "needs ',' in place of '2'"},
        {"1.5", "in place of '.5'"},
        {"1:2:3:4", "in place of ':4'"},
        {"[1", "needs ',' or ']'"},
        {"[1][2]", "in place of '[2]'"},
        {"::0", "a step of 0"},
        {"...,...", "more than one"},
        {"3", "a.npy: the slice's index 3 is outside axis 0, of size 3"},
        {"...,-5", "a.npy: the slice's index -5 is outside axis 1, of size 4"},
        {"0,0,0", "a.npy: the slice indexes 3 axes, but the array has 2"},
    };
    for (size_t i = 0; i < RILL_LENGTH(cases); i++) {
        rill_stream s = of_slice(write_twelve(), "v", cases[i][0]);
        CHECK_FAILS(rill_stream_status(&s), RILL_ERR_ARGUMENT, cases[i][1]);
        rill_close(&s);
    }
}

TEST(the_limits_of_a_slice) {
    char text[256] = "";
    rill_slice slice;
    for (int i = 0; i < RILL_SLICE_MAX_ITEMS; i++) append(text, "0,");
    CHECK_OK(rill_slice_parse(text, &slice));
    append(text, "0");
    CHECK_FAILS(rill_slice_parse(text, &slice), RILL_ERR_ARGUMENT, "more than 64");

    rill_slice_range range = {0};
    CHECK_OK(rill_slice_parse("::-1", &slice));
    CHECK_OK(rill_slice_resolve(&slice, (uint64_t[]){INT64_MAX}, 1, &range));
    CHECK(range.start == INT64_MAX - 1 && range.step == -1 && range.count == INT64_MAX);
    CHECK_FAILS(rill_slice_resolve(&slice, (uint64_t[]){UINT64_MAX}, 1, &range), RILL_ERR_LIMIT,
                "axis 0");
    CHECK_OK(rill_slice_parse("...", &slice));
    CHECK_OK(rill_slice_resolve(&slice, NULL, 0, NULL));
}

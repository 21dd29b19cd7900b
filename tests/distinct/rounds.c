/* Parallel distinct on input that takes several rounds. Elements are wide, so that rounds are
 * short. */
#include "base/memory.h"
#include "tests/support/scenario.h"

#include <stdlib.h>
#include <string.h>

typedef struct row {
    int64_t index, key;
    char padding[240];
} row;

typedef enum shape { FEW, MANY, SKEWED, SUDDEN, SHAPES } shape;

enum { N = 600000, KEYS = 1 << 16, STRETCH = N / 3 };

static int64_t key_at(shape s, int64_t i) {
    const uint64_t draw =
        ((uint64_t)i * 0x9e3779b97f4a7c15U ^ (uint64_t)i >> 3) * 0xd1342543de82ef95U >> 40;
    const bool few = s == FEW || (s == SKEWED && draw % 3) || (s == SUDDEN && i < N / 4);
    return (int64_t)(draw / 3 % (few ? 10 : KEYS));
}

RILL_MAPPER_WITH(make_row, int64_t, row, i, shape, s) {
    return (row){.index = i, .key = key_at(*s, i)};
}

RILL_KEY(row_key, row, int64_t, r) {
    return r.key;
}

RILL_MAPPER(row_index, row, int64_t, r) {
    return r.index;
}

RILL_FLAT_MAPPER(stretch, int64_t, int64_t, i) {
    return rill_range(i * STRETCH, (i + 1) * STRETCH);
}

RILL_STEP(next_index, int64_t, i) {
    return i + 1;
}

static const int teams[] = {1, 3, 64, 200};

/* Sets the indexes at which the keys first appear, and counts them. */
static size_t firsts_of(shape s, int64_t n, int64_t *firsts) {
    static bool seen[KEYS];
    size_t count = 0;
    memset(seen, 0, sizeof seen);
    for (int64_t i = 0; i < n; i++) {
        if (!seen[key_at(s, i)]) firsts[count++] = i;
        seen[key_at(s, i)] = true;
    }
    return count;
}

static rill_status expect_firsts(rill_stream *indexes, shape s, int64_t n, int threads) {
    static int64_t want[KEYS];
    rill_array got;
    rill_distinct_by_key(rill_map(on_threads(indexes, threads), make_row, &s), row_key, NULL);
    const rill_status status = rill_to_array(rill_map(indexes, row_index, NULL), &got);
    if (status) return status;
    const size_t count = firsts_of(s, n, want);
    CHECK_THAT(got.count == count && !memcmp(got.data, want, count * sizeof *want),
               "shape %d on %d threads", (int)s, threads);
    rill_array_free(&got);
    return RILL_OK;
}

TEST(the_first_of_each_key_survives_the_rounds_on_any_team) {
    for (size_t t = 0; t < sizeof teams / sizeof *teams; t++)
        for (shape s = FEW; s < SHAPES; s++) {
            rill_stream indexes = rill_range(0, N);
            CHECK_OK(expect_firsts(&indexes, s, N, teams[t]));
        }
}

TEST(rounds_take_pulled_sources_and_any_grain) {
    rill_stream indexes = rill_iterate(&(int64_t){0}, next_index, NULL);
    CHECK_OK(expect_firsts(rill_limit(&indexes, N / 2), MANY, N / 2, 3));
    indexes = rill_iterate(&(int64_t){0}, next_index, NULL);
    CHECK_OK(expect_firsts(rill_limit(&indexes, N / 2), MANY, N / 2, 1));
    indexes = rill_range(0, N / 2);
    CHECK_OK(expect_firsts(rill_grain(&indexes, 1001), SKEWED, N / 2, 3));
}

TEST(a_bare_array_takes_several_rounds_too) {
    enum { LONG = 3 << 20 };
    static int64_t firsts[KEYS];
    int64_t *const x = malloc(LONG * sizeof *x);
    const size_t count = firsts_of(SUDDEN, LONG, firsts);
    for (int64_t i = 0; i < LONG; i++) x[i] = key_at(SUDDEN, i);
    for (size_t i = 0; i < count; i++) firsts[i] = x[firsts[i]];
    for (size_t t = 0; t < sizeof teams / sizeof *teams; t++) {
        rill_array got;
        rill_stream s = rill_of_i64(x, LONG);
        if (!CHECK_OK(rill_to_array(rill_distinct(on_threads(&s, teams[t])), &got))) continue;
        CHECK(got.count == count && !memcmp(got.data, firsts, count * sizeof *firsts));
        rill_array_free(&got);
    }
    free(x);
}

static _Atomic int64_t held, most_held;

static void watch_memory(int64_t bytes, bool heap) {
    if (heap) return;
    const int64_t now = atomic_fetch_add(&held, bytes) + bytes;
    for (int64_t most = most_held;
         now > most && !atomic_compare_exchange_weak(&most_held, &most, now);) {
    }
}

static int64_t peak_mib(rill_stream *indexes, shape s, int64_t n) {
    held = most_held = 0;
    rill_memory_fn *const before = atomic_exchange(&rill_memory_watcher, watch_memory);
    CHECK_OK(expect_firsts(indexes, s, n, 3));
    rill_memory_watcher = before;
    return most_held >> 20;
}

/* The first input is 146 MiB, and the second is 439 MiB from nine indexes. */
TEST(memory_follows_the_keys) {
    rill_stream indexes = rill_range(0, N);
    CHECK(peak_mib(&indexes, FEW, N) < 48);
    indexes = rill_range(0, 9);
    CHECK(peak_mib(rill_flat_map(&indexes, stretch, NULL), MANY, 9 * STRETCH) < 300);
}

RILL_KEY_WITH(awaited_key, int64_t, int64_t, i, visits *, v) {
    visit(*v);
    await_visitors(*v, 3);
    return i % 5;
}

TEST(an_unordered_stream_makes_its_keys_in_parallel) {
    static visits v;
    uint64_t count = 0;
    rill_stream s = rill_range(0, 100);
    rill_unordered(rill_grain(on_threads(&s, 3), 1));
    CHECK_OK(rill_count(rill_distinct_by_key(&s, awaited_key, &(visits *){&v}), &count));
    CHECK_INT(count, 5);
    CHECK_INT(visiting_threads(&v), 3);
}

static rill_status several_lots(int threads) {
    rill_stream indexes = rill_range(0, 3000);
    return expect_firsts(rill_grain(&indexes, 1000), MANY, 3000, threads);
}

TEST(lots_survive_each_failed_allocation) {
    fail_each_allocation(several_lots);
}

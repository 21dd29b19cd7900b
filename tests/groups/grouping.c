/* Groups, their order and their contents, against a plain loop. */
#include "base/arith.h"
#include "exec/join.h"
#include "tests/support/scenario.h"

#include <stdio.h>
#include <string.h>

enum { N = 6000 };

typedef struct row {
    int64_t key;
    int64_t index;
} row;

RILL_KEY(key_of, row, int64_t, r) {
    return r.key;
}
RILL_KEY(third_of, row, uint8_t, r) {
    return (uint8_t)(r.index % 3);
}
RILL_MAPPER(index_of, row, int64_t, r) {
    return r.index;
}
RILL_PREDICATE(is_odd, row, r) {
    return r.index % 2 != 0;
}
RILL_REDUCER(later, int64_t, a, b) {
    return (void)a, b;
}
RILL_ACCUMULATOR(tally, uint64_t, n, row, r) {
    (void)r, (void)__atomic_fetch_add(n, 1, __ATOMIC_RELAXED);
}

static row rows[N];

static struct {
    size_t count;
    int64_t keys[N];
    uint64_t sizes[N];
    size_t group_of[N];
} model;

static void draw(uint64_t seed, uint64_t values, uint64_t spacing) {
    memset(&model, 0, sizeof model);
    for (size_t i = 0; i < N; i++) {
        rows[i] =
            (row){(int64_t)((random_below(&seed, values) - values / 2) * spacing), (int64_t)i};
        size_t g = 0;
        while (g < model.count && model.keys[g] != rows[i].key) g++;
        if (g == model.count) model.keys[model.count++] = rows[i].key;
        model.group_of[i] = g;
        model.sizes[g]++;
    }
}

static rill_status run(size_t n, int threads, rill_collector *c, rill_groups *out) {
    rill_stream s = rill_of(rows, n, RILL_TYPE(row));
    return rill_collect(rill_grain(on_threads(&s, threads), 97), c, out, sizeof *out);
}

static rill_collector *indexes(void) {
    return rill_mapping(index_of, NULL, rill_to_list());
}

static bool has_model_keys(const rill_groups *g) {
    return CHECK_INT(g->count, model.count) &&
           CHECK(!memcmp(g->keys, model.keys, g->count * sizeof *model.keys));
}

static void check_counts(rill_collector *c, int threads, bool in_order) {
    rill_groups g;
    if (!CHECK_OK(run(N, threads, c, &g))) return;
    if (in_order) has_model_keys(&g);
    CHECK_INT(g.count, model.count);
    for (size_t i = 0; i < model.count; i++) {
        const uint64_t *const size = rill_groups_find(&g, &model.keys[i]);
        if (!CHECK(size && *size == model.sizes[i])) break;
    }
    CHECK(!rill_groups_find(&g, &(int64_t){INT64_MAX}));
    rill_groups_free(&g);
    rill_groups_free(&g);
}

static void check_lists(rill_collector *c, int threads) {
    static size_t seen[N];
    rill_groups g;
    if (!CHECK_OK(run(N, threads, c, &g)) || !has_model_keys(&g)) return;
    memset(seen, 0, sizeof seen);
    for (size_t i = 0; i < N; i++) {
        const size_t k = model.group_of[i];
        const rill_array *const list = (const rill_array *)g.values + k;
        if (!CHECK(list->count == model.sizes[k] &&
                   ((const int64_t *)list->data)[seen[k]++] == (int64_t)i))
            break;
    }
    rill_groups_free(&g);
}

static rill_collector *concurrent_tally(void) {
    const rill_collector_def def = {.struct_size = sizeof def,
                                    .characteristics = RILL_CONCURRENT | RILL_UNORDERED,
                                    .accumulator = tally};
    return rill_collector_of(&def, NULL);
}

TEST(groups_match_a_loop) {
    static const uint64_t shapes[][2] = {{1, 1},   {7, 1},    {300, 1},
                                         {300, 5}, {3000, 1}, {3000, 0x9e3779b97f4a7c15U}};
    for (size_t i = 0; i < RILL_LENGTH(shapes); i++) {
        draw(i, shapes[i][0], shapes[i][1]);
        FOR_THREADS(t) {
            check_counts(rill_grouping_by(key_of, NULL, rill_counting()), t, true);
            check_counts(rill_grouping_by(key_of, NULL, concurrent_tally()), t, true);
            check_counts(rill_grouping_by_concurrent(key_of, NULL, rill_counting()), t, false);
            check_lists(rill_grouping_by(key_of, NULL, indexes()), t);
            check_lists(rill_grouping_by_concurrent(key_of, NULL, indexes()), t);
        }
    }
}

TEST(a_worker_may_take_an_earlier_run) {
    static const int64_t runs[][3] = {{5, 6, 7}, {7, 8, 6}};
    static const int64_t want[] = {7, 8, 6, 5};
    rill_collector *const c = rill_grouping_by(NULL, NULL, rill_counting());
    rill_worker worker = {.arena = rill_arena_on(RILL_NO_DOMAIN)};
    void *state = NULL;
    rill_groups g = {0};
    CHECK_OK(rill_collector_bind(c, RILL_TYPE(int64_t)));
    if (!CHECK_OK(rill_state_new(c, &state))) return;
    for (size_t i = 0; i < 2; i++) {
        worker.origin = 3 - 3 * i;
        CHECK_OK(c->ops->accumulate(c, state, &(rill_batch){.data = runs[i], .count = 3}, &worker));
    }
    CHECK_OK(c->ops->finish(c, state, &g));
    CHECK(g.count == 4 && !memcmp(g.keys, want, sizeof want));
    rill_groups_free(&g);
    rill_state_free(c, state);
    rill_collector_free(c);
    rill_arena_release(&worker.arena);
}

static size_t nested_rows;

/* Each innermost list holds its own rows, rising, and thirds come in order of first appearance. */
static rill_status nested(int threads) {
    rill_groups g;
    rill_collector *const thirds = rill_grouping_by(third_of, NULL, indexes());
    const rill_status status =
        run(nested_rows, threads,
            rill_grouping_by(key_of, NULL, rill_partitioning_by(is_odd, NULL, thirds)), &g);
    if (status) return status;
    size_t total = 0;
    bool right = true;
    for (size_t i = 0; i < 2 * g.count; i++) {
        const rill_groups *const side =
            rill_groups_find((rill_groups *)g.values + i / 2, &(bool){i % 2});
        int64_t first = -1;
        for (size_t k = 0; k < side->count; k++) {
            const rill_array *const list = (const rill_array *)side->values + k;
            const int64_t *const at = list->data;
            right &= at[0] > first;
            first = at[0];
            total += list->count;
            for (size_t j = 0; j < list->count; j++)
                right &= rows[at[j]].key == model.keys[i / 2] && (size_t)at[j] % 2 == i % 2 &&
                         at[j] % 3 == ((const uint8_t *)side->keys)[k] && (!j || at[j] > at[j - 1]);
        }
    }
    CHECK(right);
    CHECK_INT(total, nested_rows);
    rill_groups_free(&g);
    return RILL_OK;
}

TEST(groupings_nest) {
    draw(1, 200, 1);
    nested_rows = N;
    FOR_THREADS(t) CHECK_OK(nested(t));
}

static rill_status shared_counts(int threads) {
    rill_groups g;
    rill_status status =
        run(600, threads, rill_grouping_by_concurrent(key_of, NULL, concurrent_tally()), &g);
    if (!status) rill_groups_free(&g);
    if (!status) status = run(600, threads, rill_grouping_by(key_of, NULL, rill_counting()), &g);
    if (status) return status;
    has_model_keys(&g);
    rill_groups_free(&g);
    return RILL_OK;
}

TEST(groupings_survive_failed_allocations) {
    draw(2, 2, 1);
    nested_rows = 200;
    fail_each_allocation(nested);
    draw(2, 12, 1);
    fail_each_allocation(shared_counts);
}

TEST(a_partition_always_has_both_sides) {
    draw(3, 5, 1);
    for (size_t n = 0; n < 4; n++) {
        rill_groups g;
        if (!CHECK_OK(run(n, 2, rill_partitioning_by(is_odd, NULL, rill_counting()), &g))) return;
        CHECK(g.count == 2 && !((const bool *)g.keys)[0] && ((const bool *)g.keys)[1]);
        CHECK_INT(((uint64_t *)g.values)[0], n - n / 2);
        CHECK_INT(((uint64_t *)g.values)[1], n / 2);
        rill_groups_free(&g);
    }
}

TEST(maps_merge_in_order_or_name_the_repeat) {
    draw(4, 500, 1);
    size_t repeat = 0;
    while (model.sizes[repeat] == 1) repeat++;
    char words[32];
    (void)snprintf(words, sizeof words, "key %d:", (int)model.keys[repeat]);
    FOR_THREADS(t) {
        rill_groups g;
        CHECK_FAILS(run(N, t, rill_to_map(key_of, index_of, NULL, NULL), &g),
                    RILL_ERR_DUPLICATE_KEY, words);
        if (!CHECK_OK(run(N, t, rill_to_map(key_of, index_of, later, NULL), &g))) return;
        const int64_t *const last = g.values;
        for (size_t i = 0; i < N; i++)
            if (!CHECK(last[model.group_of[i]] >= (int64_t)i &&
                       model.group_of[last[model.group_of[i]]] == model.group_of[i]))
                break;
        rill_groups_free(&g);
        if (!CHECK_OK(run(N, t, rill_to_map(NULL, index_of, NULL, NULL), &g))) return;
        CHECK(g.count == N && !memcmp(g.keys, rows, sizeof rows));
        CHECK_INT(*(int64_t *)rill_groups_find(&g, &rows[77]), 77);
        rill_groups_free(&g);
    }
}

TEST(bad_groupings_are_refused) {
    rill_groups g;
    CHECK_FAILS(run(1, 0, rill_grouping_by(key_of, NULL, NULL), &g), RILL_ERR_ARGUMENT,
                "downstream");
    CHECK_FAILS(run(1, 0, rill_grouping_by(key_of, NULL, rill_summing()), &g), RILL_ERR_TYPE,
                "numbers");
    CHECK_FAILS(run(1, 0, rill_grouping_by_text(key_of, NULL, rill_counting()), &g), RILL_ERR_TYPE,
                "const char *");
    CHECK_FAILS(run(1, 0, rill_partitioning_by(NULL, NULL, rill_counting()), &g), RILL_ERR_ARGUMENT,
                "null");
}

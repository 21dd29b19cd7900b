/* Groupings whose keys are shared out among partitions. */
#include "base/arith.h"
#include "base/memory.h"
#include "tests/groups/rows.h"

#include <stdio.h>
#include <string.h>

#define SPARSE 0x9e3779b97f4a7c15U

RILL_KEY(key_of, sale, int64_t, r) {
    return r.key;
}
RILL_MAPPER(value_of, sale, double, r) {
    return r.value;
}
RILL_PREDICATE(is_odd, sale, r) {
    return (int64_t)r.value % 2 != 0;
}
RILL_REDUCER(blend, double, a, b) {
    return a * 0.75 + b;
}

static rill_collector *summing_values(void) {
    return rill_mapping(value_of, NULL, rill_summing());
}

static rill_collector *tee(rill_collector *a, rill_collector *b) {
    return rill_teeing((rill_collector *[]){a, b}, 2);
}

typedef struct account {
    double sum;
    struct {
        uint64_t size;
        double sum;
    } odd;
} account;

static rill_collector *accounting(void) {
    return tee(summing_values(),
               rill_filtering(is_odd, NULL, tee(rill_counting(), summing_values())));
}

static bool has_all_keys(const rill_groups *g) {
    return CHECK_INT(g->count, sales.count) &&
           CHECK(!memcmp(g->keys, sales.keys, g->count * sizeof *sales.keys));
}

static void check_accounts(rill_groups *g) {
    bool right = CHECK_INT(g->count, sales.count);
    for (size_t i = 0; right && i < sales.count; i++) {
        const account *const a = rill_groups_find(g, sales.keys + i);
        right = a && a->sum == sales.sums[i] && a->odd.size == sales.odd_sizes[i] &&
                a->odd.sum == sales.odd_sums[i];
    }
    CHECK(right);
    CHECK(!rill_groups_find(g, &(int64_t){-1}));
    rill_groups_free(g);
}

static rill_status accounts(int threads) {
    rill_groups g;
    const rill_status status =
        collect_sales(threads, rill_grouping_by(key_of, NULL, accounting()), &g, sizeof g);
    if (status) return status;
    has_all_keys(&g);
    check_accounts(&g);
    return RILL_OK;
}

TEST(many_groups_match_a_loop) {
    static const int teams[] = {3, 64, 200};
    for (spread how = EVEN; how <= BURSTS; how++) {
        draw_sales(MOST_ROWS, 150000, how == EVEN ? 1 : SPARSE, how);
        CHECK_OK(accounts(teams[how]));
    }
    rill_groups g;
    if (CHECK_OK(collect_sales(16, rill_grouping_by_concurrent(key_of, NULL, accounting()), &g,
                               sizeof g)))
        check_accounts(&g);
}

ISOLATED_TEST(many_groups_in_domains) {
    draw_sales(200000, 50000, SPARSE, SKEWED);
    CHECK_OK(accounts(64));
}

TEST(many_groups_match_a_loop_on_eight_domains) {
    CHECK(run_isolated("many_groups_in_domains", "HWLOC_SYNTHETIC=node:8 pu:8",
                       "OMP_WAIT_POLICY=passive", NULL));
}

enum { TEXTS = 40000 };

static char texts[TEXTS][12];

RILL_KEY(text_of, sale, const char *, r) {
    return texts[r.key];
}

TEST(many_texts_keep_their_order) {
    draw_sales(300000, TEXTS, 1, EVEN);
    for (int i = 0; i < TEXTS; i++) (void)snprintf(texts[i], sizeof texts[i], "%d", i);
    rill_groups g;
    /* States this wide make each table spill often. */
    rill_collector *const c =
        tee(summing_values(), rill_mapping(value_of, NULL, rill_summarizing()));
    if (!CHECK_OK(collect_sales(12, rill_grouping_by_text(text_of, NULL, c), &g, sizeof g))) return;
    bool right = CHECK_INT(g.count, sales.count);
    for (size_t i = 0; right && i < g.count; i++) {
        const double *const sum = rill_groups_find(&g, texts[sales.keys[i]]);
        right = !strcmp(((const char *const *)g.keys)[i], texts[sales.keys[i]]) && sum &&
                *sum == sales.sums[i];
    }
    CHECK(right);
    CHECK(!rill_groups_find(&g, "none"));
    rill_groups_free(&g);
}

/* A collector of the caller's own, whose states are counted. */
static atomic_long alive;

typedef struct tally {
    uint64_t size;
    char padding[200];
} tally;

RILL_ACCUMULATOR(count_row, tally, t, sale, r) {
    (void)r, (void)__atomic_fetch_add(&t->size, 1, __ATOMIC_RELAXED);
}
RILL_COMBINER(add_tallies, tally, left, right) {
    left->size += right->size;
}

static rill_status supply_tally(const void *ctx, void *state) {
    (void)ctx, (void)state, alive++;
    return RILL_OK;
}

static void destroy_tally(const void *ctx, void *state) {
    (void)ctx, (void)state, alive--;
}

static uint32_t traits;

static rill_status tallies(int threads) {
    const rill_collector_def def = {.struct_size = sizeof def,
                                    .characteristics = traits,
                                    .accumulator = count_row,
                                    .combiner = traits & RILL_CONCURRENT ? NULL : add_tallies,
                                    .supply = supply_tally,
                                    .destroy = destroy_tally};
    rill_groups g = {0};
    const rill_status status = collect_sales(
        threads, rill_grouping_by(key_of, NULL, rill_collector_of(&def, NULL)), &g, sizeof g);
    bool right = status || has_all_keys(&g);
    for (size_t i = 0; right && i < g.count; i++)
        right = ((const tally *)g.values)[i].size == sales.sizes[i];
    CHECK(right);
    rill_groups_free(&g);
    CHECK_INT(alive, 0);
    return status;
}

/* There are too many allocations to fail each. */
static void fail_some_allocations(rill_status (*scenario)(int threads), int threads) {
    for (int64_t n = 0;; n += 1 + n) {
        (void)rill_fail_allocation_after(n);
        const rill_status status = scenario(threads);
        const bool struck = rill_fail_allocation_after(-1) < 0;
        if (status && !CHECK_FAILS(status, RILL_ERR_NO_MEMORY, "")) return;
        if (struck) continue;
        CHECK(!status && n > 256);
        return;
    }
}

TEST(many_states_are_each_destroyed_once) {
    draw_sales(100000, 30000, SPARSE, SKEWED);
    traits = RILL_UNORDERED;
    fail_some_allocations(tallies, 16);
    draw_sales(20000, 10000, SPARSE, SKEWED);
    traits = RILL_UNORDERED | RILL_CONCURRENT;
    fail_some_allocations(tallies, 3);
    CHECK_OK(tallies(64));
}

TEST(posted_groups_survive_failed_allocations) {
    draw_sales(100000, 30000, SPARSE, SKEWED);
    fail_some_allocations(accounts, 48);
}

static rill_status refuse_marked(const void *ctx, const void *in, size_t n, void *out) {
    (void)ctx;
    for (size_t i = 0; i < n; i++) {
        const double value = ((double *)out)[i] = ((const sale *)in)[i].value;
        if (value < 0) return rill_fail(RILL_ERR_ARGUMENT, "row %.0f.", -value);
    }
    return RILL_OK;
}

TEST(the_earliest_failure_among_many_groups_is_reported) {
    rill_mapper refusing = *value_of;
    for (size_t i = 0; i < RILL_LENGTH(refusing.batch); i++) refusing.batch[i] = refuse_marked;
    draw_sales(200000, 150000, SPARSE, EVEN);
    for (size_t i = 150000; i < sales.n; i += 7) sales.rows[i].value = -(double)i;
    rill_groups g;
    rill_collector *const c = rill_mapping(&refusing, NULL, rill_summing());
    CHECK_FAILS(collect_sales(64, rill_grouping_by(key_of, NULL, c), &g, sizeof g),
                RILL_ERR_ARGUMENT, "row 150000.");
}

TEST(a_large_map_names_its_earliest_repeat) {
    rill_groups g;
    sales.n = 120000;
    for (size_t i = 0; i < sales.n; i++) sales.rows[i] = (sale){(int64_t)i, (double)i};
    if (CHECK_OK(collect_sales(64, rill_to_map(key_of, value_of, NULL, NULL), &g, sizeof g))) {
        size_t same = 0;
        while (same < g.count && ((const double *)g.values)[same] == (double)same) same++;
        CHECK_INT(same, sales.n);
        rill_groups_free(&g);
    }
    for (size_t i = 1; i < 100; i++) sales.rows[sales.n - i].key = (int64_t)(20000 + 900 * i);
    CHECK_FAILS(collect_sales(64, rill_to_map(key_of, value_of, NULL, NULL), &g, sizeof g),
                RILL_ERR_DUPLICATE_KEY, "key 20900:");
}

static rill_collector *sums_by_key(void) {
    return rill_grouping_by(key_of, NULL, summing_values());
}

static rill_collector *nested_somehow(int way) {
    rill_collector *const blending = rill_mapping(value_of, NULL, rill_reducing(blend, NULL, NULL));
    if (way == 0) return rill_grouping_by(key_of, NULL, blending);
    if (way == 1) return tee(rill_grouping_by_concurrent(key_of, NULL, accounting()), blending);
    rill_collector_free(blending);
    return tee(rill_filtering(is_odd, NULL, sums_by_key()),
               rill_partitioning_by(is_odd, NULL, sums_by_key()));
}

static rill_array saved(int threads, rill_collector *c) {
    rill_stream s = rill_of(sales.rows, sales.n, RILL_TYPE(sale));
    rill_partial *partial = NULL;
    rill_array bytes = {0};
    if (CHECK_OK(rill_collect_partial(on_threads(&s, threads), c, &partial)))
        CHECK_OK(rill_partial_encode(partial, &bytes));
    rill_partial_free(partial);
    return bytes;
}

TEST(nested_large_groupings_save_the_bytes_of_one_thread) {
    draw_sales(80000, 20000, SPARSE, EVEN);
    for (int way = 0; way < 3; way++) {
        rill_array want = saved(0, nested_somehow(way));
        rill_array got = saved(48, nested_somehow(way));
        CHECK(want.count && got.count == want.count && !memcmp(got.data, want.data, got.count));
        rill_array_free(&want);
        rill_array_free(&got);
    }
}

RILL_MAPPER(last_sum, rill_groups, double, g) {
    return ((const double *)g.values)[g.count - 1] + 1e6 * (double)g.count;
}

TEST(a_team_shares_a_large_grouping) {
    int wrong = 0;
    draw_sales(200000, 60000, SPARSE, EVEN);
#pragma omp parallel num_threads(16) reduction(+ : wrong)
    {
        double got = 0;
        rill_stream s = rill_of(sales.rows, sales.n, RILL_TYPE(sale));
        rill_collector *const c = rill_collecting_and_then(sums_by_key(), last_sum, NULL);
        wrong += rill_collect(rill_team(&s), c, &got, sizeof got) != RILL_OK ||
                 got != sales.sums[sales.count - 1] + 1e6 * (double)sales.count;
    }
    CHECK_INT(wrong, 0);
}

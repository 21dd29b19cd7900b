/* Histograms and counts with too many bins for each worker to have them all. */
#include "collectors/large/cells.h"
#include "tests/support/scenario.h"

#include <math.h>

enum { BINS = 1 << 17, MOST_BINS = 3 << 17, N = 300000 };

static rill_pair pairs[N];
static size_t bins;
static uint64_t counts[MOST_BINS];
static double weights[MOST_BINS];

/* With `skewed`, a few bins take over half way. Weights are whole, so that a loop is exact. */
static void draw(size_t n, size_t count, bool skewed) {
    uint64_t seed = count;
    bins = count;
    memset(counts, 0, sizeof counts);
    memset(weights, 0, sizeof weights);
    for (size_t i = 0; i < N; i++) {
        const bool heavy = skewed && i > n / 2 && random_below(&seed, 8);
        const size_t bin = heavy ? 1000 * random_below(&seed, 4) : random_below(&seed, bins);
        pairs[i] = (rill_pair){(double)bin + 0.5, (double)random_below(&seed, 1000)};
        if (i < 3 || i >= n) continue;
        counts[bin]++;
        weights[bin] += pairs[i].y;
    }
    pairs[0] = (rill_pair){-1, 1};
    pairs[1] = (rill_pair){INFINITY, 2};
    pairs[2] = (rill_pair){NAN, 3};
}

RILL_MAPPER(x_of, rill_pair, double, p) {
    return p.x;
}
RILL_MAPPER(whole, double, int32_t, x) {
    return (int32_t)x;
}
RILL_PREDICATE(is_inside, double, x) {
    return x > 0 && x < INFINITY;
}
RILL_PREDICATE(is_light, rill_pair, p) {
    return p.y < 500;
}
RILL_REDUCER(later, rill_pair, a, b) {
    return (void)a, b;
}

static rill_bins unit_bins(void) {
    return rill_uniform_bins(bins, 0, (double)bins);
}

static void check_histogram(rill_histogram *h) {
    CHECK(h->below == 1 && h->above == 1 && h->nan == 1);
    CHECK(!memcmp(h->counts, counts, bins * sizeof *counts));
    if (h->weights) {
        size_t same = 0;
        while (same < bins && h->weights[same] == weights[same]) same++;
        CHECK_INT(same, bins);
        CHECK(h->weight_below == 1 && h->weight_above == 2 && h->weight_nan == 3);
    }
    rill_histogram_free(h);
}

static rill_status all_three(size_t n, int threads) {
    static struct {
        rill_histogram weighted, plain;
        uint64_t keys[MOST_BINS];
    } out;
    rill_collector *const keys = rill_mapping(whole, NULL, rill_counting_keys(bins));
    rill_collector *const each[] = {
        rill_weighted_binning(unit_bins()), rill_mapping(x_of, NULL, rill_binning(unit_bins())),
        rill_mapping(x_of, NULL, rill_filtering(is_inside, NULL, keys))};
    rill_stream s = rill_of(pairs, n, RILL_TYPE(rill_pair));
    const rill_status status = rill_collect(on_threads(&s, threads), rill_teeing(each, 3), &out,
                                            2 * sizeof out.plain + bins * sizeof *out.keys);
    if (status) return status;
    CHECK(out.weighted.weights && !memcmp(out.keys, counts, bins * sizeof *counts));
    check_histogram(&out.weighted);
    check_histogram(&out.plain);
    return RILL_OK;
}

TEST(many_bins_match_a_loop) {
    static const int teams[] = {0, 3, 64, 200};
    for (int skewed = 0; skewed < 2; skewed++) {
        draw(N, skewed ? BINS + 5 : MOST_BINS, skewed);
        for (size_t i = 0; i < RILL_LENGTH(teams); i++) CHECK_OK(all_three(N, teams[i]));
    }
    draw(5, BINS, false);
    CHECK_OK(all_three(5, 64));
}

TEST(many_bins_survive_failed_allocations) {
    draw(30000, BINS, true);
    for (int64_t n = 0;; n += 1 + n / 4) {
        (void)rill_fail_allocation_after(n);
        const rill_status status = all_three(30000, 40);
        const bool struck = rill_fail_allocation_after(-1) < 0;
        if (status && !CHECK_FAILS(status, RILL_ERR_NO_MEMORY, "")) return;
        if (struck) continue;
        CHECK(!status && n > 256);
        return;
    }
}

TEST(a_key_outside_many_is_refused_in_order) {
    static int32_t keys[N];
    for (int32_t i = 0; i < N; i++) keys[i] = i;
    rill_stream s = rill_of_i32(keys, N);
    CHECK_FAILS(rill_count_keys(rill_threads(&s, 64), counts, BINS), RILL_ERR_ARGUMENT,
                "the key 131072 is");
}

/* The reducer gives each leaf a state of its own. */
static rill_array saved(int threads) {
    rill_collector *const keys = rill_mapping(whole, NULL, rill_counting_keys(bins));
    rill_collector *const each[] = {
        rill_partitioning_by(is_light, NULL, rill_weighted_binning(unit_bins())),
        rill_mapping(x_of, NULL, rill_filtering(is_inside, NULL, keys)),
        rill_reducing(later, NULL, NULL)};
    rill_stream s = rill_of(pairs, N, RILL_TYPE(rill_pair));
    rill_partial *partial = NULL;
    rill_array bytes = {0};
    rill_grain(on_threads(&s, threads), N / 5);
    if (CHECK_OK(rill_collect_partial(&s, rill_teeing(each, 3), &partial)))
        CHECK_OK(rill_partial_encode(partial, &bytes));
    rill_partial_free(partial);
    return bytes;
}

TEST(many_nested_bins_save_the_bytes_of_one_thread) {
    draw(N, BINS, true);
    for (size_t i = 0; i < N; i++) pairs[i].y = ldexp(pairs[i].y + 0.1, (int)(i % 101) - 50);
    rill_array want = saved(0);
    rill_array got = saved(64);
    CHECK(want.count && got.count == want.count && !memcmp(got.data, want.data, got.count));
    rill_array_free(&want);
    rill_array_free(&got);
}

/* One thread plays four workers in turn, two in each domain. */
ISOLATED_TEST(cells_in_two_domains) {
    enum { TEAM = 4, BATCHES = 2048 };
    uint32_t numbers[RILL_BATCH_MAX];
    uint64_t seed = 1;
    rill_run run;
    rill_cells cells = {0};
    rill_exchange *_Atomic x = NULL;
    rill_group_tables tables;
    rill_collector *const each = rill_counting();
    rill_run_begin(&run, &(rill_settings){.parallel = true, .threads = TEAM});
    if (!CHECK_OK(rill_collector_bind(each, RILL_TYPE(uint32_t))) || !CHECK_INT(run.team, TEAM) ||
        !CHECK_OK(rill_run_hire(&run)))
        return;
    rill_cells_bind(&cells, each, BINS);
    for (uint32_t b = 0; b < BATCHES; b++) {
        rill_worker *const worker = rill_run_worker(&run, b % TEAM);
        rill_arena_move(&worker->arena, (int32_t)(b % TEAM / 2));
        for (size_t i = 0; i < RILL_BATCH_MAX; i++)
            numbers[i] = (uint32_t)random_below(&seed, BINS);
        const rill_batch batch = {.data = numbers, .count = RILL_BATCH_MAX};
        if (!CHECK_OK(rill_cells_add(&cells, &x, numbers, &batch, worker))) return;
    }
    if (!CHECK_OK(rill_exchange_settle(x, NULL, &tables))) return;
    for (size_t k = 0; k < tables.count; k++)
        CHECK_INT(tables.each[k].block.domain, 2 * k / tables.count);
    rill_exchange_close(&x);
    rill_run_finish(&run);
    rill_collector_free(each);
}

TEST(partitions_live_in_their_workers_domains) {
    CHECK(run_isolated("cells_in_two_domains", "HWLOC_SYNTHETIC=node:2 pu:2", NULL));
}

/* How many copies of large states a grouping's workers keep. */
#include "base/arith.h"
#include "base/memory.h"
#include "tests/groups/rows.h"

#include <omp.h>
#include <sched.h>

RILL_KEY(key_of, sale, int64_t, r) {
    return r.key;
}
RILL_MAPPER(value_of, sale, double, r) {
    return r.value;
}

typedef struct wide {
    uint64_t size;
    char padding[1000];
} wide;

RILL_ACCUMULATOR(count_row, wide, w, sale, r) {
    (void)r, w->size++;
}
RILL_COMBINER(add_sizes, wide, left, right) {
    left->size += right->size;
}
RILL_ACCUMULATOR(count_in_word, uint64_t, size, sale, r) {
    (void)r, ++*size;
}
RILL_COMBINER(add_words, uint64_t, left, right) {
    *left += *right;
}

static atomic_long alive, most_alive, supplied;

static rill_status supply(const void *ctx, void *state) {
    (void)ctx, (void)state, supplied++;
    const long now = ++alive;
    for (long most = most_alive; most < now;)
        if (atomic_compare_exchange_weak(&most_alive, &most, now)) break;
    return RILL_OK;
}

static void destroy(const void *ctx, void *state) {
    (void)ctx, (void)state, alive--;
}

static rill_collector *counted(bool is_wide, bool destroyed) {
    const rill_collector_def def = {.struct_size = sizeof def,
                                    .characteristics = RILL_UNORDERED,
                                    .accumulator = is_wide ? count_row : count_in_word,
                                    .combiner = is_wide ? add_sizes : add_words,
                                    .supply = supply,
                                    .destroy = destroyed ? destroy : NULL};
    alive = most_alive = supplied = 0;
    return rill_collector_of(&def, NULL);
}

/* The grain gives every worker some of the rows, however few cores there are. */
static bool collect(int threads, rill_collector *c, rill_groups *g) {
    rill_stream s = rill_of(sales.rows, sales.n, RILL_TYPE(sale));
    return CHECK_OK(rill_collect(rill_grain(on_threads(&s, threads), 1024), c, g, sizeof *g)) &&
           CHECK_INT(g->count, sales.count);
}

static void expect_sizes(int threads, rill_collector *c) {
    rill_groups g = {0};
    bool right = collect(threads, c, &g);
    for (size_t i = 0; right && i < sales.count; i++) {
        const uint64_t *const size = rill_groups_find(&g, sales.keys + i);
        right = size && *size == sales.sizes[i];
    }
    CHECK(right);
    rill_groups_free(&g);
}

TEST(a_concurrent_grouping_makes_each_large_state_once) {
    static const int teams[] = {3, 64, 200};
    draw_sales(200000, 100, 1, EVEN);
    for (size_t i = 0; i < RILL_LENGTH(teams); i++) {
        expect_sizes(teams[i], rill_grouping_by_concurrent(key_of, NULL, counted(true, false)));
        CHECK_INT(supplied, sales.count);
        expect_sizes(teams[i], rill_grouping_by_concurrent(key_of, NULL, counted(false, true)));
        CHECK_INT(supplied, sales.count);
        CHECK_INT(alive, 0);
    }
}

TEST(a_concurrent_grouping_makes_each_inner_group_once) {
    rill_groups g = {0};
    draw_sales(200000, 100, 1, EVEN);
    rill_collector *const inner = rill_grouping_by_concurrent(key_of, NULL, counted(false, false));
    collect(64, rill_grouping_by_concurrent(key_of, NULL, inner), &g);
    CHECK_INT(supplied, sales.count);
    rill_groups_free(&g);
}

static rill_status large_states(int threads) {
    rill_groups g = {0};
    rill_collector *const c = rill_grouping_by_concurrent(key_of, NULL, counted(true, true));
    const rill_status status = collect_sales(threads, c, &g, sizeof g);
    CHECK(status || g.count == sales.count);
    rill_groups_free(&g);
    CHECK_INT(alive, 0);
    return status;
}

TEST(shared_large_states_survive_failed_allocations) {
    draw_sales(3000, 40, 1, EVEN);
    fail_each_allocation(large_states);
}

static _Atomic int64_t heap_bytes;

static void watch_heap(int64_t bytes, bool heap) {
    if (heap && bytes > 0) heap_bytes += bytes;
}

/* The groups' counts take 16 MB. A copy for each worker would take eleven times that. */
TEST(many_histograms_are_not_copied_for_each_worker) {
    rill_groups g = {0};
    draw_sales(MOST_ROWS, 20000, 1, EVEN);
    rill_collector *const bins = rill_binning(rill_uniform_bins(100, 0, 1000));
    rill_memory_fn *const before = atomic_exchange(&rill_memory_watcher, watch_heap);
    bool right =
        collect(16, rill_grouping_by(key_of, NULL, rill_mapping(value_of, NULL, bins)), &g);
    rill_memory_watcher = before;
    CHECK(heap_bytes < 80 << 20);
    for (size_t i = 0; right && i < g.count; i++) {
        uint64_t size = 0;
        for (size_t b = 0; b < 100; b++) size += ((const rill_histogram *)g.values)[i].counts[b];
        right = size == sales.sizes[i];
    }
    CHECK(right);
    rill_groups_free(&g);
}

/* Workers keep four times all the groups between them, and each may add a batch to its share. */
TEST(wide_states_are_spilled_on_a_large_team) {
    draw_sales(MOST_ROWS, 20000, 1, EVEN);
    expect_sizes(32, rill_grouping_by(key_of, NULL, counted(true, true)));
    CHECK(most_alive <= 5 * 20000 + 32 * 1024);
    CHECK_INT(alive, 0);
}

static atomic_bool later_row_failed;

static rill_status refuse_marked(const void *ctx, const void *in, size_t n, void *out) {
    (void)ctx;
    for (size_t i = 0; i < n; i++) {
        const double value = ((double *)out)[i] = ((const sale *)in)[i].value;
        if (value < -1) later_row_failed = true;
        if (value < 0) return rill_fail(RILL_ERR_ARGUMENT, "mark %.0f.", -value);
    }
    return RILL_OK;
}

/* The first marked row waits for the other to fail, unless no second worker comes. */
RILL_KEY(late_key, sale, int64_t, r) {
    const double start = r.value == -1 ? omp_get_wtime() : 0;
    while (r.value == -1 && !later_row_failed && omp_get_wtime() < start + 1) sched_yield();
    return r.key;
}

TEST(a_failure_in_a_shared_state_does_not_hide_an_earlier_one) {
    rill_mapper refusing = *value_of;
    for (size_t i = 0; i < RILL_LENGTH(refusing.batch); i++) refusing.batch[i] = refuse_marked;
    draw_sales(20000, 1, 1, EVEN);
    sales.rows[0].value = -1;
    sales.rows[sales.n - 1].value = -2;
    rill_collector *const bins = rill_binning(rill_uniform_bins(1000, 0, 1000));
    rill_collector *const c =
        rill_grouping_by_concurrent(late_key, NULL, rill_mapping(&refusing, NULL, bins));
    rill_groups g;
    rill_stream s = rill_of(sales.rows, sales.n, RILL_TYPE(sale));
    CHECK_FAILS(rill_collect(rill_grain(on_threads(&s, 3), 1024), c, &g, sizeof g),
                RILL_ERR_ARGUMENT, "mark 1.");
}

/* Brief jobs: what is remembered of their costs, and the blocks that they are cut into. */
#include "exec/costs.h"
#include "exec/leaves.h"
#include "exec/queues.h"
#include "tests/support/scenario.h"

#include <omp.h>

TEST(the_threshold_follows_what_forks_cost) {
    enum { TEAM = 2048 }; /* which no other test has */
    CHECK(rill_fork_threshold(RILL_FORK_DIRECT, TEAM) == 24000);
    for (int i = 0; i < 100; i++) rill_fork_measured(RILL_FORK_DIRECT, TEAM, 40000, 64000);
    CHECK_INT(rill_fork_threshold(RILL_FORK_DIRECT, TEAM) / 1000, 80);
    rill_fork_measured(RILL_FORK_DIRECT, TEAM, 40000, 1000000000);
    CHECK(rill_fork_threshold(RILL_FORK_DIRECT, TEAM) < 88000);
    for (int i = 0; i < 2000; i++) rill_fork_forgone(RILL_FORK_DIRECT, TEAM, 40000);
    const uint64_t sunk = rill_fork_threshold(RILL_FORK_DIRECT, TEAM);
    CHECK(sunk > 39000 && sunk <= 40000);
    for (int i = 0; i < 100; i++) rill_fork_measured(RILL_FORK_DIRECT, TEAM, 40000, 1000);
    CHECK_INT(rill_fork_threshold(RILL_FORK_DIRECT, TEAM), 12000);
    /* A long job's last run is no overhead, but a fork that outlasts all of its work is. */
    rill_fork_measured(RILL_FORK_DIRECT, TEAM, 900000, 800000);
    CHECK_INT(rill_fork_threshold(RILL_FORK_DIRECT, TEAM), 12000);
    for (int i = 0; i < 100; i++) rill_fork_measured(RILL_FORK_DIRECT, TEAM, 900000, 1600000);
    CHECK_INT(rill_fork_threshold(RILL_FORK_DIRECT, TEAM) / 1000, 2000);
}

static bool note_thread(void *context, uint32_t task, uint32_t tasks) {
    ((int *)context)[task] +=
        1000 * omp_get_num_threads() + 100 * (int)tasks + omp_get_thread_num();
    return false;
}

TEST(little_work_takes_few_of_a_team_but_keeps_its_threads) {
    CHECK_INT(rill_fork_workers(128, 1000), 2);
    CHECK_INT(rill_fork_workers(128, 40000), 20);
    CHECK_INT(rill_fork_workers(128, 1000000), 128);
    for (uint32_t tasks = 2; tasks <= 8; tasks++) {
        int seen[8] = {0};
        CHECK_INT(rill_fork((rill_fork_shape){RILL_FORK_DIRECT, 8, tasks}, note_thread, seen),
                  tasks);
        for (uint32_t k = 0; k < 8; k++)
            CHECK_INT(seen[k], k < tasks ? 8000 + 100 * tasks + k * 8 / tasks : 0);
    }
}

static void check_blocks(uint64_t *seed, uint64_t n, uint64_t grain) {
    const uint32_t blocks = 1 + (uint32_t)random_below(seed, 70);
    const uint64_t begin = rill_least(rill_leaf_ceiling(grain, random_below(seed, 2) * n / 3), n);
    const uint64_t start =
        random_below(seed, 2) ? rill_leaf_start(grain, rill_leaf_at(grain, begin) / 2) : 0;
    rill_layout layout = {0};
    for (uint64_t end = 0; end < n && random_below(seed, 8);) {
        end += 1 + random_below(seed, n / 4 + 1);
        CHECK_OK(rill_layout_add(&layout, end, (int32_t)random_below(seed, 4) - 1));
    }
    rill_queues q;
    CHECK_OK(rill_queues_by_block(&q, (rill_cuts){begin, n, grain, &layout, NULL, 0, start, false},
                                  blocks));
    uint64_t next = begin;
    bool right = true;
    for (uint32_t block = 0; block < blocks; block++) {
        right &= next == rill_most(rill_block_start(grain, start, n, blocks, block), begin);
        rill_span span;
        while (
            rill_queues_claim_half(&q, block, random_below(seed, 999), 3000, UINT64_MAX, &span)) {
            size_t i = 0;
            while (i < layout.count && layout.stretches[i].end <= span.begin) i++;
            right &= span.begin == next && span.begin == rill_leaf_ceiling(grain, span.begin);
            right &= span.home == (i < layout.count ? layout.stretches[i].domain : RILL_NO_DOMAIN);
            next = span.end;
        }
    }
    CHECK(right && next == n);
    rill_queues_free(&q);
    rill_layout_free(&layout);
}

TEST(blocks_cover_any_layout_in_whole_leaves) {
    uint64_t seed = 5;
    for (uint64_t round = 0; round < 300; round++)
        check_blocks(&seed, 1 + random_below(&seed, round % 2 ? 20000 : 50), round % 3 * 7 % 13);
}

/* So many always fork. */
enum { N = 3 << 18 | 2, THREADS = 3 };

typedef struct starts {
    const double *array;
    bool paced;
    visits visits;
    int64_t first[THREADS];
} starts;

static rill_status note_start(const void *ctx, const void *in, size_t n) {
    starts *const s = *(starts *const *)ctx;
    const int thread = omp_get_thread_num();
    (void)n;
    if (!s->paced || s->visits.by_thread[thread]) return RILL_OK;
    s->first[thread] = (const double *)in - s->array;
    visit(&s->visits);
    await_visitors(&s->visits, THREADS);
    return RILL_OK;
}

/* A run that is not paced is seen to be brief, unless the system interrupts it. */
static bool starts_at(const double *array, const int64_t want[THREADS]) {
    const rill_consumer f = {
        .struct_size = sizeof f, .input = RILL_TYPE(double), .batch = {note_start}};
    for (int round = 0; round < 100; round++) {
        starts seen = {.array = array, .paced = round % 2};
        starts *context = &seen;
        rill_stream s = rill_of_f64(array, N);
        CHECK_OK(rill_for_each(rill_threads(&s, THREADS), &f, &context));
        int right = 0;
        for (int t = 0; t < THREADS; t++) right += seen.first[t] == want[t];
        if (right == THREADS) return true;
    }
    return false;
}

ISOLATED_TEST(known_work_starts_on_static_blocks) {
    double *const array = rill_alloc(N, sizeof *array, RILL_PLACE_BLOCKED);
    CHECK(starts_at(array, (const int64_t[]){0, N / 3 + 1, 2 * (N / 3 + 1)}));
    rill_run_statistics run = {0};
    CHECK_OK(rill_last_run(&run));
    CHECK(run.workers == THREADS && run.total.elements == N && run.total.placed == N);
    CHECK_INT(run.total.leaves, rill_leaf_at(0, N - 1) + 1);
    CHECK_OK(rill_free(array));
}

ISOLATED_TEST(fewer_threads_than_blocks) {
    for (int round = 0; round < 20; round++) {
        uint64_t count = 0;
        rill_stream s = rill_range(0, 100);
        rill_keep_range(rill_grain(rill_threads(&s, 64), 1), 0, 98);
        CHECK(rill_count(&s, &count) == RILL_OK && count == 99);
    }
}

TEST(each_thread_has_its_own_block_call_after_call) {
    CHECK(run_isolated("known_work_starts_on_static_blocks", "HWLOC_SYNTHETIC=node:1 pu:3", NULL));
    CHECK(run_isolated("known_work_starts_on_static_blocks", "HWLOC_SYNTHETIC=node:3 pu:1", NULL));
    CHECK(run_isolated("fewer_threads_than_blocks", "OMP_DYNAMIC=true", NULL));
}

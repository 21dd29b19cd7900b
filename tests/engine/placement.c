/* Splits at domain boundaries, and the statistics that report them. */
#include "exec/leaves.h"
#include "exec/queues.h"
#include "numa/arena.h"
#include "numa/topology.h"
#include "tests/support/scenario.h"

#include <math.h>
#include <stdlib.h>

static int32_t domain_at(const rill_layout *layout, uint64_t index) {
    for (size_t i = 0; i < layout->count; i++)
        if (index < layout->stretches[i].end) return layout->stretches[i].domain;
    return RILL_NO_DOMAIN;
}

/* Claims from random domains must cover each index once, in whole leaves that start at home. */
static void check_claims(uint64_t *seed, uint64_t n, uint64_t grain) {
    const uint32_t domains = rill_domain_count();
    const uint64_t first = random_below(seed, 50);
    rill_layout layout = {0};
    for (uint64_t end = 0; end < n && random_below(seed, 20);) {
        end += 1 + random_below(seed, n / 4 + 1);
        CHECK_OK(rill_layout_add(&layout, end, (int32_t)random_below(seed, domains + 1) - 1));
    }
    rill_queues q;
    rill_span span;
    uint8_t *claims = calloc(n + 1, 1);
    const bool any_cut = grain == 1 && random_below(seed, 2);
    CHECK_OK(rill_queues_by_domain(&q, (rill_cuts){0, n, grain, &layout, NULL, first, 0, any_cut}));
    while (rill_queues_claim(&q, (uint32_t)random_below(seed, domains), 1 + random_below(seed, 999),
                             2, UINT64_MAX, &span)) {
        CHECK(span.begin == rill_leaf_ceiling(grain, span.begin) && span.begin < span.end);
        for (uint64_t i = span.begin; i < span.end; i++) claims[i]++;
        const uint64_t last_leaf = rill_leaf_start(grain, rill_leaf_at(grain, span.end - 1));
        CHECK_INT(span.home, domain_at(&layout, first + span.begin));
        CHECK_INT(span.home, domain_at(&layout, first + last_leaf));
    }
    uint64_t once = 0;
    for (uint64_t i = 0; i < n; i++) once += claims[i] == 1;
    CHECK_INT(once, n);
    free(claims);
    rill_queues_free(&q);
    rill_layout_free(&layout);
}

ISOLATED_TEST(claims_cover_any_layout) {
    uint64_t seed = 3;
    for (int round = 0; round < 200; round++)
        check_claims(&seed, 1 + random_below(&seed, 20000),
                     round % 2 ? 0 : 1 + random_below(&seed, 64));

    /* A domain starts on its own data, and with none known, on its own block. */
    const uint32_t domains = rill_domain_count();
    for (int known = 0; known < 2; known++) {
        rill_layout reversed = {0};
        for (uint32_t d = 0; known && d < domains; d++)
            CHECK_OK(rill_layout_add(&reversed, 1000 * (d + 1), (int32_t)(domains - 1 - d)));
        rill_queues q;
        rill_span span;
        CHECK_OK(rill_queues_by_domain(
            &q, (rill_cuts){0, 1000 * domains, 10, &reversed, NULL, 0, 0, false}));
        for (uint32_t d = 0; d < domains; d++)
            CHECK(rill_queues_claim(&q, d, 1, 1, UINT64_MAX, &span) &&
                  span.begin == 1000 * (known ? domains - 1 - d : d));
        rill_queues_free(&q);
        rill_layout_free(&reversed);
    }
}

TEST(queues_split_at_domain_boundaries) {
    CHECK(run_isolated("claims_cover_any_layout", "HWLOC_SYNTHETIC=node:2 pu:1", NULL));
    CHECK(run_isolated("claims_cover_any_layout", "HWLOC_SYNTHETIC=node:3 pu:5", NULL));
    CHECK(run_isolated("claims_cover_any_layout", "HWLOC_SYNTHETIC=node:16 pu:16", NULL));
}

/* Passes its input on once four threads are at work, slowly, so that they keep in step. */
static rill_status in_step(const void *ctx, const void *in, size_t n, uint8_t *mask) {
    visits *v = *(visits *const *)ctx;
    (void)in;
    visit(v);
    await_visitors(v, 4);
    sleep_microseconds(300);
    for (size_t i = 0; i < n; i++) mask[i] = 1;
    return RILL_OK;
}

static rill_run_statistics run_in_step(rill_stream s, rill_node **out) {
    const rill_predicate paced = {
        .struct_size = sizeof paced, .input = RILL_TYPE(int64_t), .batch = {in_step}};
    visits v = {0};
    visits *context = &v;
    rill_run_statistics run = {0};
    rill_filter(rill_grain(rill_threads(&s, 4), 512), &paced, &context);
    CHECK_OK(rill_to_node(&s, out));
    CHECK_OK(rill_last_run(&run));
    return run;
}

ISOLATED_TEST(a_node_runs_where_it_was_built) {
    enum { N = 512 * 400 };
    rill_node *built = NULL;
    rill_node *copy = NULL;
    rill_run_statistics run = run_in_step(rill_range(0, N), &built);
    CHECK(run.workers == 4 && run.domains == 4 && !run.placement_applied);
    CHECK(run.total.placed == 0 && isnan(run.home_share));

    run = run_in_step(rill_of_node(built), &copy);
    CHECK(run.total.elements == N && run.total.leaves == 400 && run.total.placed == N);
    /* Blind to placement, the share would be a quarter. */
    CHECK_THAT(run.home_share > 0.5, "the home share is %g", run.home_share);
    uint64_t by_worker = 0;
    for (uint32_t i = 0; i < 4; i++) {
        rill_tally worker = {0};
        rill_tally domain = {0};
        CHECK_OK(rill_last_run_worker(i, &worker));
        CHECK_OK(rill_last_run_domain(i, &domain));
        CHECK(worker.elements > 0 && worker.elements == domain.elements);
        by_worker += worker.elements;
    }
    CHECK_INT(by_worker, N);
    rill_node_free(built);
    rill_node_free(copy);
}

ISOLATED_TEST(statistics_of_a_small_run) {
    rill_run_statistics run;
    rill_tally tally;
    int64_t total;
    CHECK_FAILS(rill_last_run(&run), RILL_ERR_EMPTY, "no terminal");
    rill_stream s = rill_range(0, 32);
    CHECK_OK(rill_sum_i64(&s, &total));
    CHECK_OK(rill_last_run(&run));
    CHECK(run.workers == 1 && run.tasks == 0 && run.total.elements == 32 && run.total.leaves == 24);
    CHECK_BITS(run.home_share, 1.0);
    CHECK(rill_last_run_domain(0, &tally) == RILL_OK && tally.elements == 32);
    CHECK_FAILS(rill_last_run_worker(1, &tally), RILL_ERR_ARGUMENT, "no worker 1");
}

TEST(statistics_describe_the_last_terminal) {
    CHECK(run_isolated("a_node_runs_where_it_was_built", "HWLOC_SYNTHETIC=node:4 pu:2", NULL));
    CHECK(run_isolated("statistics_of_a_small_run", "HWLOC_SYNTHETIC=node:1 pu:2", NULL));
}

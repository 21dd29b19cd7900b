/* Streams among the host's own threads, regions and tasks. */
#include "tests/hosts/pipelines.h"

#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

enum { PTHREADS = 4 };

typedef struct guest {
    pthread_t thread;
    int threads;
    bool right;
} guest;

static void *hold(void *context) {
    guest *const g = context;
    g->right = pipelines_hold(g->threads);
    (void)rill_trim();
    return NULL;
}

static void run_on_pthreads(void *(*body)(void *)) {
    guest guests[PTHREADS];
    int started = 0;
    for (; started < PTHREADS; started++) {
        guests[started] = (guest){.threads = started};
        if (!CHECK(pthread_create(&guests[started].thread, NULL, body, &guests[started]) == 0))
            break;
    }
    for (int i = 0; i < started; i++)
        CHECK(pthread_join(guests[i].thread, NULL) == 0 && guests[i].right);
}

TEST(several_pthreads_at_once) {
    pipelines_prepare();
    run_on_pthreads(hold);
}

RILL_CONSUMER_WITH(fail_at_own_number, int64_t, x, int, number) {
    (void)RILL_REQUIRE(x != 1000 + *number);
}

/* Even threads fail and odd ones succeed, and each must hear only of its own run. */
static void *mind_own_business(void *context) {
    guest *const g = context;
    const bool fails = g->threads % 2 == 0;
    g->right = true;
    for (int round = 0; round < 50; round++) {
        rill_stream s = rill_range(0, fails ? 5000 : 1000);
        const rill_status status =
            rill_for_each(rill_grain(rill_threads(&s, 2), 100), fail_at_own_number, &g->threads);
        const bool named = strstr(rill_last_error(), "fail_at_own_number");
        g->right &= status == (fails ? RILL_ERR_CALLBACK : RILL_OK) && named == fails;
    }
    return NULL;
}

ISOLATED_TEST(first_use) {
    run_on_pthreads(mind_own_business);
}

TEST(pthreads_may_race_to_the_first_use_and_keep_their_failures_apart) {
    CHECK(run_isolated("first_use", NULL));
    CHECK(run_isolated("first_use", "HWLOC_SYNTHETIC=node:3 pu:2", "OMP_CANCELLATION=true", NULL));
}

TEST(in_worksharing_constructs) {
    pipelines_prepare();
    atomic_int right = 0;
#pragma omp parallel num_threads(3)
    {
#pragma omp for schedule(dynamic) nowait
        for (int i = 0; i < 2; i++) right += pipelines_hold(8);
#pragma omp single
        right += pipelines_hold(3);
#pragma omp sections
        { right += pipelines_hold(2); }
#pragma omp master
#pragma omp critical
        right += pipelines_hold(3);
    }
    CHECK_INT(right, 5);
}

TEST(in_nested_regions) {
    pipelines_prepare();
    const int usual = omp_get_max_active_levels();
    for (int levels = 1; levels <= 2; levels++) {
        atomic_int right = 0;
        omp_set_max_active_levels(levels);
#pragma omp parallel num_threads(2)
#pragma omp parallel num_threads(2)
#pragma omp single
        right += pipelines_hold(2);
        CHECK_INT(right, 2);
    }
    omp_set_max_active_levels(usual);
}

static atomic_int tasks_right;

TEST(in_tasks) {
    pipelines_prepare();
#pragma omp parallel num_threads(3)
#pragma omp single
    {
#pragma omp task
        tasks_right += pipelines_hold(3);
#pragma omp task untied
        tasks_right += pipelines_hold(3);
#pragma omp task final(true)
        tasks_right += pipelines_hold(3);
    }
#pragma omp task
    tasks_right += pipelines_hold(3);
#pragma omp taskwait
    CHECK_INT(tasks_right, 4);
}

RILL_PREDICATE(holds_inside, int64_t, x) {
    return pipelines_hold(3);
}

TEST(in_a_kernel) {
    pipelines_prepare();
    for (int t = 0; t <= 2; t += 2) {
        int64_t sum = 0;
        rill_stream s = rill_range(5, 7);
        rill_filter(rill_grain(on_threads(&s, t), 1), holds_inside, NULL);
        CHECK_OK(rill_sum_i64(&s, &sum));
        CHECK_INT(sum, 11);
    }
}

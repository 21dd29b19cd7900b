/* Who runs the leaves, and in what surroundings. */
#include "exec/job.h"
#include "exec/leaves.h"
#include "exec/team.h"
#include "tests/support/scenario.h"

#include <fenv.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

TEST(leaves_follow_their_rule) {
    for (uint64_t leaf = 0, start = 0; leaf < 400; leaf++) {
        uint64_t size = 1;
        while (2 * size <= start / 8 && size < 16384) size *= 2;
        CHECK_INT(rill_leaf_start(0, leaf), start);
        CHECK_INT(rill_leaf_at(0, start), leaf);
        CHECK_INT(rill_leaf_at(0, start + size - 1), leaf);
        CHECK_INT(rill_leaf_length(0, start + size - 1), size);
        CHECK_INT(rill_leaf_ceiling(0, start + 1), start + size);
        start += size;
    }
}

RILL_CONSUMER_WITH(slow_start, int64_t, x, visits *, v) {
    if (x >= 100) return;
    visit(*v);
    if (x < 10)
        sleep_microseconds(200);
    else
        await_visitors(*v, 4);
}

TEST(slow_first_elements_are_shared) {
    visits v = {0};
    visits *context = &v;
    rill_stream s = rill_range(0, 1000);
    CHECK_OK(rill_for_each(rill_threads(&s, 4), slow_start, &context));
    CHECK_INT(visiting_threads(&v), 4);
    CHECK_INT(total_visits(&v), 100);
}

RILL_CONSUMER_WITH(meet, int64_t, x, visits *, v) {
    visit(*v);
    await_visitors(*v, 2);
    sleep_microseconds(100);
}

TEST(two_costly_elements_run_side_by_side_every_time) {
    for (int round = 0; round < 3; round++) {
        visits v = {0};
        visits *context = &v;
        rill_stream s = rill_range(0, 2);
        CHECK_OK(rill_for_each(rill_threads(&s, 2), meet, &context));
        CHECK_INT(visiting_threads(&v), 2);
    }
}

static rill_status note_level(const void *ctx, const void *in, size_t n) {
    (void)in, (void)n;
    if (omp_get_level() > 0) **(atomic_bool *const *)ctx = true;
    return RILL_OK;
}

static bool forks(rill_stream *s) {
    const rill_consumer f = {
        .struct_size = sizeof f, .input = RILL_TYPE(int64_t), .batch = {note_level}};
    atomic_bool forked = false;
    atomic_bool *context = &forked;
    CHECK_OK(rill_for_each(s, &f, &context));
    return forked;
}

TEST(little_work_does_not_fork_and_the_last_setting_governs) {
    for (int64_t n = 4; n <= 100; n *= 25) {
        int alone = 0; /* a run that the system interrupts may look costly */
        for (int round = 0; round < 200; round++) {
            rill_stream s = rill_range(0, n);
            alone += !forks(rill_threads(&s, 2));
        }
        CHECK(alone > 0);
    }
    rill_stream s = rill_range(0, 1 << 20);
    CHECK(!forks(rill_sequential(rill_threads(&s, 2))));
    s = rill_range(0, 1 << 20);
    CHECK(forks(rill_threads(rill_sequential(&s), 2)));
}

static bool sums_right(int threads) {
    int64_t total = 0;
    rill_stream s = rill_range(0, 1000000);
    return !rill_sum_i64(rill_threads(&s, threads), &total) && total == 499999500000;
}

TEST(a_forked_child_runs) {
    CHECK(sums_right(4));
    const pid_t child = fork();
    if (child == 0) {
        alarm(20);
        _exit(!sums_right(4));
    }
    int status = -1;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

ISOLATED_TEST(eight_threads) {
    CHECK(sums_right(8));
}

ISOLATED_TEST(limited_to_three) {
    CHECK(rill_team_limit(0) == 3 && rill_team_limit(8) == 3 && rill_team_limit(2) == 2);
}

TEST(no_team_is_planned_past_the_thread_limit) {
    CHECK(run_isolated("limited_to_three", "OMP_THREAD_LIMIT=3", "OMP_NUM_THREADS=64", NULL));
}

static rill_status do_nothing(rill_job *job, uint32_t worker, uint64_t begin, uint64_t end) {
    (void)job, (void)worker, (void)begin, (void)end;
    return RILL_OK;
}

TEST(a_job_that_is_known_to_pay_forks_without_timing) {
    rill_run run;
    rill_run_begin(&run, &(rill_settings){.parallel = true, .threads = 2});
    CHECK_OK(rill_job_run(&(rill_job){.run = &run, .work = do_nothing, .end = 2, .pays = true}));
    CHECK(run.tallies.tasks > 0);
    rill_run_finish(&run);
}

TEST(the_team_and_the_domains_may_be_anything) {
    CHECK(run_isolated("eight_threads", "OMP_THREAD_LIMIT=3", NULL));
    CHECK(run_isolated("eight_threads", "OMP_DYNAMIC=true", NULL));
    CHECK(run_isolated("eight_threads", "OMP_MAX_ACTIVE_LEVELS=0", NULL));
    CHECK(run_isolated("eight_threads", "HWLOC_SYNTHETIC=node:3 pu:2", NULL));
    CHECK(run_isolated("eight_threads", "HWLOC_SYNTHETIC=node:16 pu:16", NULL));
}

TEST(inside_a_region_the_callers_team_helps) {
    atomic_int right = 0;
    visits v = {0};
    visits *context = &v;
#pragma omp parallel num_threads(3)
    {
        right += sums_right(8);
#pragma omp single
        {
            rill_stream s = rill_range(0, 2);
            right += rill_for_each(rill_parallel(&s), meet, &context) == RILL_OK;
        }
    }
    CHECK_INT(right, 4);
    CHECK_INT(visiting_threads(&v), 2);
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

RILL_CONSUMER(sum_under_lock, int64_t, x) {
    (void)pthread_mutex_lock(&lock);
    (void)RILL_REQUIRE(sums_right(4));
    (void)pthread_mutex_unlock(&lock);
}

TEST(a_kernel_may_run_a_stream_under_a_lock) {
    FOR_THREADS(t) {
        rill_stream s = rill_range(0, 16);
        CHECK_OK(rill_for_each(on_threads(&s, t), sum_under_lock, NULL));
    }
}

RILL_INDEXED(reciprocal, double, i) {
    return 1.0 / (double)i;
}
RILL_PREDICATE(below_two, double, x) {
    return x < 2;
}

static double harmonic(int threads) {
    double total = 0;
    rill_stream s = rill_tabulate(1 << 19, reciprocal, NULL);
    CHECK_OK(rill_sum_f64(rill_filter(on_threads(&s, threads), below_two, NULL), &total));
    return total;
}

TEST(kernels_run_in_the_default_floating_point_environment) {
    const double want = harmonic(0);
    FOR_THREADS(t) {
        (void)feclearexcept(FE_ALL_EXCEPT);
        (void)fesetround(FE_UPWARD);
        (void)feenableexcept(FE_DIVBYZERO);
        const int traps = fegetexcept();
        const double got = harmonic(t);
        const bool restored =
            fegetround() == FE_UPWARD && fegetexcept() == traps && !fetestexcept(FE_DIVBYZERO);
        (void)fesetenv(FE_DFL_ENV);
        CHECK(restored);
        CHECK_BITS(got, want);
    }
}

typedef struct reports {
    uint64_t last;
    int count;
    bool sound;
} reports;

static void record(void *ctx, uint64_t done, uint64_t total) {
    reports *r = ctx;
    r->sound = r->sound && done >= r->last && done <= total && total == 30;
    r->last = done;
    r->count++;
}

RILL_CONSUMER(dawdle, int64_t, x) {
    sleep_microseconds(10000);
}

TEST(a_long_run_reports_progress) {
    for (int t = 0; t <= 2; t += 2) {
        reports r = {.sound = true};
        rill_stream s = rill_range(0, 30);
        CHECK_OK(rill_for_each(rill_on_progress(on_threads(&s, t), record, &r), dawdle, NULL));
        CHECK(r.count > 0 && r.sound);
    }
}

ISOLATED_TEST(in_a_cancelled_region) {
    atomic_bool cancelling = false;
    bool right = false;
#pragma omp parallel num_threads(2)
    {
        if (omp_get_thread_num() == 1) {
            cancelling = true;
#pragma omp cancel parallel
        }
        while (!cancelling) sleep_microseconds(100);
        sleep_microseconds(20000);
        right = sums_right(2);
        /* libomp hangs unless every thread leaves a cancelled region this way. */
#pragma omp cancellation point parallel
    }
    CHECK(right);
}

TEST(the_callers_cancellation_loses_no_work) {
    CHECK(run_isolated("in_a_cancelled_region", "OMP_CANCELLATION=true", NULL));
}

/* Sequentially, because libomp has already forgotten the thread. */
static void sum_at_exit(void *right) {
    int64_t total = 0;
    rill_stream s = rill_range(0, 10);
    *(bool *)right = *(bool *)right && rill_sum_i64(&s, &total) == RILL_OK && total == 45;
}

/* Pins itself to the last CPU that it can, sums, and sums again as it ends. */
static void *pinned_sum(void *right) {
    cpu_set_t before;
    cpu_set_t after;
    for (size_t cpu = CPU_SETSIZE; cpu--;) {
        CPU_ZERO(&before);
        CPU_SET(cpu, &before);
        if (sched_setaffinity(0, sizeof before, &before) == 0) break;
    }
    pthread_key_t key;
    *(bool *)right = sums_right(2) && sched_getaffinity(0, sizeof after, &after) == 0 &&
                     CPU_EQUAL(&before, &after) && pthread_key_create(&key, sum_at_exit) == 0 &&
                     pthread_setspecific(key, right) == 0;
    return NULL;
}

ISOLATED_TEST(on_a_pinned_thread) {
    pthread_t thread;
    bool right = false;
    CHECK(pthread_create(&thread, NULL, pinned_sum, &right) == 0 &&
          pthread_join(thread, NULL) == 0);
    CHECK(right);
}

TEST(a_pthread_keeps_its_binding_and_may_sum_to_its_last_breath) {
    CHECK(run_isolated("on_a_pinned_thread", "OMP_PLACES=threads", NULL));
}

RILL_PREDICATE_WITH(meet_and_keep, int64_t, x, visits *, v) {
    visit(*v);
    await_visitors(*v, 2);
    sleep_microseconds(100);
    return true;
}

TEST(flattening_does_not_make_costly_work_look_cheap) {
    for (int round = 0; round < 3; round++) {
        visits v = {0};
        visits *context = &v;
        rill_array array = {0};
        rill_stream s = rill_range(0, 2);
        CHECK_OK(rill_to_array(rill_filter(rill_threads(&s, 2), meet_and_keep, &context), &array));
        CHECK_INT(visiting_threads(&v), 2);
        rill_array_free(&array);
    }
}

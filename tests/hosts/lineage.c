/* Which children of fork() get a team. */
#include "tests/hosts/child.h"
#include "tests/support/harness.h"

#include <dirent.h>
#include <dlfcn.h>
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

static bool runs_on(uint32_t workers) {
    int64_t sum = 0;
    char *text = NULL;
    rill_run_statistics run;
    rill_stream s = rill_range(0, 1000);
    if (rill_explain(rill_grain(rill_threads(&s, 3), 10), &text)) return false;
    const bool told = strstr(text, "fork()");
    free(text);
    if (rill_sum_i64(&s, &sum) || sum != 499500 || rill_last_run(&run)) return false;
    if (run.workers != workers || run.one_thread_after_fork != (workers == 1)) return false;
    s = rill_range(0, 1000);
    return told == (workers == 1) && !rill_sum_i64(&s, &sum) && !rill_last_run(&run) &&
           !run.one_thread_after_fork;
}

static bool has_a_team(void) {
    return runs_on(3);
}

static bool has_one_thread(void) {
    return runs_on(1);
}

static bool passes_on_one_thread(void) {
    return child_succeeds(start_child(has_one_thread)) && has_one_thread();
}

static bool passes_on_a_team_until_it_has_one(void) {
    return child_succeeds(start_child(has_a_team)) && has_a_team() &&
           child_succeeds(start_child(passes_on_one_thread));
}

/* A sanitizer or an emulator may have a thread of its own, or start one in a child. */
static bool is_alone(void) {
    int entries = 0;
    DIR *const tasks = opendir("/proc/self/task");
    while (tasks && readdir(tasks)) entries++; // NOLINT(concurrency-mt-unsafe): not shared
    if (tasks) (void)closedir(tasks);
    return entries == 3;
}

ISOLATED_TEST(from_one_thread) {
    if (!is_alone() || !child_succeeds(start_child(is_alone))) {
        printf("skipped, as there are other threads ... ");
        return;
    }
    CHECK(prctl(PR_SET_NAME, "a) 1 (b") == 0);
    CHECK(child_succeeds(start_child(passes_on_a_team_until_it_has_one)));
    CHECK(omp_get_max_threads() > 0);
    CHECK(child_succeeds(start_child(has_a_team)));
    CHECK(has_a_team());
}

static void *use_a_team(void *right) {
    *(bool *)right = has_a_team();
    return NULL;
}

/* libgomp ends a team with the thread that led it, in its own time. libomp keeps its threads. */
ISOLATED_TEST(after_a_team_has_ended) {
    pthread_t thread;
    bool right = false;
    CHECK(pthread_create(&thread, NULL, use_a_team, &right) == 0 &&
          pthread_join(thread, NULL) == 0 && right);
    for (int i = 0; i < 200 && !is_alone(); i++) (void)usleep(1000);
    if (is_alone()) CHECK(child_succeeds(start_child(has_a_team)));
}

static struct rlimit files;

static bool has_one_thread_and_its_files(void) {
    return setrlimit(RLIMIT_NOFILE, &files) == 0 && has_one_thread();
}

ISOLATED_TEST(with_an_unknown_count) {
    CHECK(getrlimit(RLIMIT_NOFILE, &files) == 0);
    CHECK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, files.rlim_max}) == 0);
    const pid_t child = start_child(has_one_thread_and_its_files);
    CHECK(setrlimit(RLIMIT_NOFILE, &files) == 0 && child_succeeds(child));
}

TEST(a_child_has_a_team_only_if_no_thread_was_left_behind) {
    CHECK(run_isolated("from_one_thread", NULL));
    CHECK(run_isolated("after_a_team_has_ended", NULL));
    CHECK(run_isolated("with_an_unknown_count", NULL));
}

static const char shared[] = ".libs/librill.so";

/* The workers of a sum by a copy of rill that is loaded now, or 0. */
static uint32_t workers_once_loaded(void) {
    void *const library = dlopen(shared, RTLD_NOW | RTLD_LOCAL);
    if (!library) return 0;
#define LOADED(name) (__extension__(__typeof__(&(name))) dlsym(library, #name))
    int64_t sum = 0;
    rill_run_statistics run;
    rill_stream s = LOADED(rill_range)(0, 1000);
    LOADED(rill_grain)(LOADED(rill_threads)(&s, 3), 10);
    if (LOADED(rill_sum_i64)(&s, &sum) || sum != 499500 || LOADED(rill_last_run)(&run)) return 0;
    return run.workers;
}

static bool loads_with_one_thread(void) {
    return workers_once_loaded() == 1;
}

ISOLATED_TEST(loading_late) {
    CHECK(has_a_team());
    CHECK(child_succeeds(start_child(loads_with_one_thread)));
    CHECK_INT(workers_once_loaded(), 3);
}

TEST(a_child_may_load_rill_after_its_parent_used_a_team) {
    if (access(shared, R_OK) == 0)
        CHECK(run_isolated("loading_late", NULL));
    else
        printf("skipped, as there is no %s ... ", shared);
}

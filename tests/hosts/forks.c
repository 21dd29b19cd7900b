/* Streams in the child of fork(), whatever the parent's threads were doing. */
#include "numa/os.h"
#include "tests/hosts/build.h"
#include "tests/hosts/child.h"
#include "tests/hosts/pipelines.h"
#include "tests/support/scenario.h"

#include <omp.h>
#include <pthread.h>

static bool holds(void) {
    return pipelines_hold(4);
}

static bool holds_for_two_generations(void) {
    return holds() && child_succeeds(start_child(holds));
}

TEST(a_child_and_its_child_run_everything) {
    pipelines_prepare();
    CHECK(holds());
    CHECK(child_succeeds(start_child(holds_for_two_generations)));
}

static bool places_and_sums(void) {
    enum { COUNT = 1 << 18 };
    double *const array = rill_alloc(COUNT, sizeof *array, RILL_PLACE_BLOCKED);
    if (!array) return false;
    for (size_t i = 0; i < COUNT; i++) array[i] = 2;
    double sum = 0;
    rill_stream s = rill_of_f64(array, COUNT);
    return !rill_sum_f64(rill_threads(&s, 2), &sum) && sum == 2 * COUNT && !rill_free(array);
}

TEST(a_fork_while_another_thread_holds_the_pools_lock) {
    CHECK(succeeds_beside_lock(places_and_sums, rill_numa_lock, rill_numa_unlock));
}

/* A sanitizer's malloc can hang in a child that is forked while another thread is in it. */
#ifndef SANITIZED
static atomic_bool begun;
static atomic_bool ended;

static bool sees_the_machine(void) {
    rill_topology t;
    rill_domain_info last;
    return !rill_get_topology(&t) && t.domains == 64 && t.usable_cpus == 256 &&
           !rill_get_domain(63, &last) && last.cpus == 4;
}

static void *read_the_machine(void *right) {
    begun = true;
    *(bool *)right = sees_the_machine();
    ended = true;
    return NULL;
}

ISOLATED_TEST(beside_the_first_reading) {
    enum { MOST_CHILDREN = 40 };
    pid_t children[MOST_CHILDREN];
    pthread_t thread;
    bool right = false;
    int n = 0;
    /* A fork while libomp starts up leaves that runtime's own lock held in the child. */
    CHECK(omp_get_max_threads() > 0);
    if (!CHECK(pthread_create(&thread, NULL, read_the_machine, &right) == 0)) return;
    while (!begun) sleep_microseconds(10);
    do children[n++] = start_child(sees_the_machine);
    while (n < MOST_CHILDREN && !ended);
    while (n--) CHECK(child_succeeds(children[n]));
    CHECK(pthread_join(thread, NULL) == 0 && right);
}

TEST(a_fork_while_another_thread_reads_the_topology) {
    for (int round = 0; round < 3; round++)
        CHECK(run_isolated("beside_the_first_reading", "HWLOC_SYNTHETIC=node:64 pu:4", NULL));
}
#endif

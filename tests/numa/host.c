/* The machine that the tests run on, under masks, places and refusals. */
#include "tests/support/harness.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

enum { COUNT = 1 << 20, MOST_CPUS = 8192 };

typedef struct mask {
    cpu_set_t sets[MOST_CPUS / CPU_SETSIZE];
} mask;

static mask own_mask(void) {
    mask m = {0};
    CHECK(sched_getaffinity(0, sizeof m, m.sets) == 0);
    return m;
}

static uint32_t last_cpu(const mask *m) {
    uint32_t cpu = MOST_CPUS - 1;
    while (cpu > 0 && !CPU_ISSET_S(cpu, sizeof *m, m->sets)) cpu--;
    return cpu;
}

static bool pin(uint32_t cpu) {
    mask m = {0};
    CPU_SET_S(cpu, sizeof m, m.sets);
    return sched_setaffinity(0, sizeof m, m.sets) == 0;
}

/* Places, moves and sums an array. The caller's mask must come through unchanged. */
static rill_topology exercise(void) {
    const mask before = own_mask();
    double *const array = rill_alloc(COUNT, sizeof *array, RILL_PLACE_BLOCKED);
    for (size_t i = 0; i < COUNT; i++) array[i] = (double)i;
    CHECK_OK(rill_place(array, COUNT, sizeof *array, RILL_PLACE_INTERLEAVED));
    rill_stream s = rill_of_f64(array, COUNT);
    double sum = 0;
    CHECK_OK(rill_sum_f64(on_threads(&s, 2), &sum));
    CHECK_BITS(sum, COUNT * (COUNT - 1.0) / 2);
    CHECK_OK(rill_free(array));
    const mask after = own_mask();
    CHECK(CPU_EQUAL_S(sizeof before, before.sets, after.sets));
    rill_topology t;
    CHECK_OK(rill_get_topology(&t));
    return t;
}

ISOLATED_TEST(under_a_mask) {
    const mask all = own_mask();
    const uint32_t cpu = last_cpu(&all);
    CHECK(pin(cpu));
    const rill_topology t = exercise();
    CHECK(t.usable_cpus == 1 && t.domains == 1);
    for (uint32_t i = 0; i <= cpu; i++)
        CHECK_INT(rill_domain_of_cpu(i), i == cpu ? 0 : RILL_NO_DOMAIN);
}

static void *ask_while_pinned(void *cpu) {
    if (!pin(*(uint32_t *)cpu)) return NULL;
    return rill_domain_of_cpu(*(uint32_t *)cpu) == RILL_NO_DOMAIN ? NULL : cpu;
}

ISOLATED_TEST(first_asked_from_a_pinned_thread) {
    const mask all = own_mask();
    uint32_t cpu = last_cpu(&all);
    pthread_t thread;
    void *result = NULL;
    CHECK(pthread_create(&thread, NULL, ask_while_pinned, &cpu) == 0 &&
          pthread_join(thread, &result) == 0 && result != NULL);
    CHECK_INT(exercise().usable_cpus, CPU_COUNT_S(sizeof all, all.sets));
}

ISOLATED_TEST(under_openmp_binding) {
    const char *const text = getenv("CPUS");
    const long cpus = strtol(text ? text : "", NULL, 10);
    rill_topology t;
    CHECK_OK(rill_get_topology(&t));
    CHECK_INT(t.usable_cpus, cpus);
    CHECK_INT(exercise().threads, cpus);
}

TEST(usable_cpus_follow_masks_and_places) {
    CHECK(run_isolated("under_a_mask", NULL));
    CHECK(run_isolated("first_asked_from_a_pinned_thread", NULL));
    const mask all = own_mask();
    char text[64];
    (void)snprintf(text, sizeof text, "CPUS=%d", CPU_COUNT_S(sizeof all, all.sets));
    CHECK(run_isolated("under_openmp_binding", "--unset=OMP_NUM_THREADS", "OMP_PROC_BIND=true",
                       text, NULL));
    (void)snprintf(text, sizeof text, "OMP_PLACES={%u}", last_cpu(&all));
    CHECK(run_isolated("under_openmp_binding", text, "OMP_NUM_THREADS=1", "CPUS=1", NULL));
}

/* As a container's default profile does, for this process alone. */
static bool refuse_placement(void) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mbind, 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_move_pages, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
    };
    const struct sock_fprog program = {sizeof rules / sizeof *rules, rules};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

ISOLATED_TEST(binding_refused) {
    if (!refuse_placement()) {
        (void)puts("skipped: this kernel has no seccomp filters");
        return;
    }
    const rill_topology t = exercise();
    CHECK(t.origin == RILL_TOPOLOGY_DETECTED && !t.placement_applied);
}

ISOLATED_TEST(topology_unreadable) {
    const rill_topology t = exercise();
    CHECK(t.origin == RILL_TOPOLOGY_UNREADABLE && !t.placement_applied && t.domains == 1);
    rill_domain_info info;
    CHECK_OK(rill_get_domain(0, &info));
    CHECK(info.node == -1 && info.cpus == t.usable_cpus);
}

TEST(results_are_right_without_placement) {
    CHECK(run_isolated("binding_refused", NULL));
    CHECK(
        run_isolated("binding_refused", "HWLOC_SYNTHETIC=numa:2 pu:1", "HWLOC_THISSYSTEM=1", NULL));
    CHECK(
        run_isolated("topology_unreadable", "HWLOC_COMPONENTS=stop", "HWLOC_HIDE_ERRORS=2", NULL));
}

TEST(wrong_queries_are_refused) {
    rill_domain_info domain;
    rill_memory_info memory;
    CHECK_FAILS(rill_get_topology(NULL), RILL_ERR_ARGUMENT, "null");
    CHECK_FAILS(rill_get_domain(0, NULL), RILL_ERR_ARGUMENT, "null");
    CHECK_FAILS(rill_get_domain(9999, &domain), RILL_ERR_ARGUMENT, "9999");
    CHECK_FAILS(rill_get_memory(9999, &memory), RILL_ERR_ARGUMENT, "9999");
    CHECK_INT(rill_domain_of_cpu(UINT32_MAX), RILL_NO_DOMAIN);
}

#include "tests/guest/judge.h"

#include <errno.h>
#include <linux/mempolicy.h>
#include <pthread.h>
#include <sched.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static int cpus;
static int homes[MAX_CPUS];
static bool failed;

void give_up(const char *what, const char *why) {
    printf("FAIL %s: %s\n", what, why);
    exit(1);
}

static void must(bool ok, const char *what) {
    if (!ok) give_up(what, strerror(errno));
}

static void *touch_from_each_cpu(void *pages) {
    for (int cpu = 0; cpu < cpus; cpu++) {
        cpu_set_t only;
        CPU_ZERO(&only);
        CPU_SET((size_t)cpu, &only);
        must(sched_setaffinity(0, sizeof only, &only) == 0, "sched_setaffinity");
        char *const page = (char *)pages + (size_t)cpu * PAGE;
        *page = 1;
        homes[cpu] = node_at(page);
        if (homes[cpu] < 0 || homes[cpu] >= MAX_NODES) give_up("survey", "a page has no node");
    }
    return NULL;
}

/* On a thread of its own, to leave the caller's binding as the program found it. */
void survey_machine(void) {
    cpus = (int)sysconf(_SC_NPROCESSORS_CONF);
    if (cpus < 1 || cpus > MAX_CPUS) give_up("survey", "too many CPUs");
    const size_t bytes = (size_t)cpus * PAGE;
    void *const pages = map_aligned(bytes);
    pthread_t thread;
    if (pthread_create(&thread, NULL, touch_from_each_cpu, pages) || pthread_join(thread, NULL))
        give_up("survey", "cannot run a thread");
    must(munmap(pages, bytes) == 0, "munmap");
}

int cpu_count(void) {
    return cpus;
}

int current_cpu(void) {
    unsigned cpu;
    must(syscall(SYS_getcpu, &cpu, NULL, NULL) == 0, "getcpu");
    return (int)cpu;
}

int home_of(int cpu) {
    return homes[cpu];
}

int last_memory_node(void) {
    unsigned long nodes = 0;
    must(syscall(SYS_get_mempolicy, NULL, &nodes, MAX_NODES + 1UL, NULL, MPOL_F_MEMS_ALLOWED) == 0,
         "get_mempolicy");
    return MAX_NODES - 1 - __builtin_clzl(nodes);
}

int node_at(const void *address) {
    int node;
    must(syscall(SYS_move_pages, 0, 1UL, &address, NULL, &node, 0) == 0, "move_pages");
    return node;
}

int *nodes_of(const void *start, size_t pages) {
    const void **const addresses = calloc(pages, sizeof *addresses);
    int *const nodes = calloc(pages, sizeof *nodes);
    if (!addresses || !nodes) give_up("calloc", "out of memory");
    for (size_t p = 0; p < pages; p++) addresses[p] = (const char *)start + p * PAGE;
    must(syscall(SYS_move_pages, 0, pages, addresses, NULL, nodes, 0) == 0, "move_pages");
    free(addresses);
    return nodes;
}

bool is_bound(const void *address) {
    int policy = MPOL_DEFAULT;
    if (syscall(SYS_get_mempolicy, &policy, NULL, 0UL, address, (unsigned long)MPOL_F_ADDR) != 0)
        give_up("a page's policy", "cannot be read");
    return policy != MPOL_DEFAULT;
}

void *map_aligned(size_t bytes) {
    char *const start =
        mmap(NULL, bytes + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    must(start != MAP_FAILED, "mmap");
    const size_t skip = -(uintptr_t)start % HUGE_PAGE;
    must(skip == 0 || munmap(start, skip) == 0, "munmap");
    must(munmap(start + skip + bytes, HUGE_PAGE - skip) == 0, "munmap");
    return start + skip;
}

static void set_policy(void *start, size_t bytes, int mode, unsigned long nodes) {
    must(syscall(SYS_mbind, start, bytes, mode, &nodes, MAX_NODES + 1UL, 0) == 0, "mbind");
}

void bind_to(void *start, size_t bytes, int node) {
    set_policy(start, bytes, MPOL_BIND, 1UL << node);
}

void interleave(void *start, size_t bytes) {
    unsigned long nodes = 0;
    for (int cpu = 0; cpu < cpus; cpu++) nodes |= 1UL << homes[cpu];
    must(madvise(start, bytes, MADV_NOHUGEPAGE) == 0, "madvise");
    set_policy(start, bytes, MPOL_INTERLEAVE, nodes);
}

void verdict(bool passed, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)fputs(passed ? "ok   " : "FAIL ", stdout);
    (void)vprintf(format, arguments);
    (void)putchar('\n');
    va_end(arguments);
    failed |= !passed;
}

bool all_passed(void) {
    return !failed;
}

/* What Linux itself says about CPUs and pages, by raw system calls, and the verdicts. Nothing here
 * uses rill or hwloc. A call that cannot do its job ends the program with status 1. */
#ifndef RILL_TESTS_GUEST_JUDGE_H
#define RILL_TESTS_GUEST_JUDGE_H

#include <stdbool.h>
#include <stddef.h>

enum { PAGE = 4096, HUGE_PAGE = 2 << 20, MAX_CPUS = 64, MAX_NODES = 64 };

/* Finds each CPU's home. Call it first. */
void survey_machine(void);

int cpu_count(void);
int current_cpu(void);

/* The node on which Linux puts a page that this CPU touches first: its own, or the nearest if its
 * own has no memory. */
int home_of(int cpu);

/* The highest node that has memory, whether or not it has CPUs. */
int last_memory_node(void);

/* The node of the page that holds an address, or a negative number if it is not in memory. */
int node_at(const void *address);

/* The same for each of the pages from `start` on. The result is for free(). */
int *nodes_of(const void *start, size_t pages);

/* Whether an address's page has a policy of its own, and so is not where it is merely by first
 * touch. */
bool is_bound(const void *address);

/* Untouched memory on a huge-page boundary, for munmap(). */
void *map_aligned(size_t bytes);

/* Sends the range's future pages to a node, or deals them out one by one to all the homes. */
void bind_to(void *start, size_t bytes, int node);
void interleave(void *start, size_t bytes);

/* Prints one line, and remembers a failure. Main thread only. */
void verdict(bool passed, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool all_passed(void);

void give_up(const char *what, const char *why) __attribute__((noreturn));

#endif

#include "exec/costs.h"

#include "base/arith.h"

#include <rill/stream.h>

#include <string.h>

enum {
    SET_BITS = 4,
    WAYS = 4,
    TEAM_SIZES = 13, /* powers of two */
    /* However dear forks seem, this much work for each thread is shared. */
    HIGHEST_THRESHOLD = 50000,
    /* A worker with less to do costs more to start and to join than it saves. */
    LEAST_SHARE = 2000
};
_Static_assert(1 << (TEAM_SIZES - 1) == RILL_MAX_THREADS, "every team has a size");

static _Thread_local rill_cost costs[1 << SET_BITS][WAYS]; /* the newest of a set first */
static _Thread_local uint32_t thresholds[RILL_FORK_KINDS][TEAM_SIZES];

static rill_cost *set_of(uint64_t key) {
    return costs[key * 0x9e3779b97f4a7c15U >> (64 - SET_BITS)];
}

static rill_cost *find(rill_cost *set, uint64_t key) {
    for (rill_cost *c = set; c < set + WAYS; c++)
        if (c->key == key) return c;
    return NULL;
}

bool rill_cost_recall(rill_cost *cost) {
    const rill_cost *const known = find(set_of(cost->key), cost->key);
    if (known) *cost = *known;
    return known != NULL;
}

void rill_cost_note(rill_cost cost) {
    rill_cost *const set = set_of(cost.key);
    rill_cost *const known = find(set, cost.key);
    if (!known) memmove(set + 1, set, (WAYS - 1) * sizeof *set);
    *(known ? known : set) = cost;
}

/* What a quick machine would measure: each doubling of the team adds a step to its barriers. A
 * guess that was too high would never be put to the test. */
static uint32_t first_guess(rill_fork_kind kind, uint32_t team) {
    return (kind == RILL_FORK_DIRECT ? 2000 : 7500) * (1 + rill_floor_log2(team));
}

static uint32_t *threshold_of(rill_fork_kind kind, uint32_t team) {
    uint32_t *const threshold = &thresholds[kind][rill_floor_log2(team)];
    if (!*threshold) *threshold = first_guess(kind, team);
    return threshold;
}

uint64_t rill_fork_threshold(rill_fork_kind kind, uint32_t team) {
    return *threshold_of(kind, team);
}

uint32_t rill_fork_workers(uint32_t team, uint64_t work) {
    return (uint32_t)rill_least(rill_most(work / LEAST_SHARE, 2), team);
}

/* A team of n breaks even at n / (n - 1) times the overhead, and a quarter is added for the data
 * that moves. Small steps towards each sample settle below the median, whatever the outliers. */
void rill_fork_measured(rill_fork_kind kind, uint32_t team, uint64_t busy, uint64_t overhead) {
    uint32_t *const threshold = threshold_of(kind, team);
    const uint64_t old = *threshold;
    /* In a long job, what looks like overhead is mostly the wait for its last run. That wait cannot
     * outlast all the work, though. */
    if (busy > 4 * old && overhead < busy) return;
    const uint64_t sample = overhead * 5 * team / (4 * rill_most(team - 1, 1));
    const uint64_t moved = rill_least(rill_most(sample, old - old / 8), old + old / 16);
    *threshold = (uint32_t)rill_least(rill_most(moved, first_guess(kind, team) / 2),
                                      (uint64_t)HIGHEST_THRESHOLD * team);
}

void rill_fork_forgone(rill_fork_kind kind, uint32_t team, uint64_t busy) {
    if (busy < first_guess(kind, team)) return;
    uint32_t *const threshold = threshold_of(kind, team);
    if (*threshold > busy) *threshold -= *threshold / 1024;
}

/* How the states of a fork's workers come together. */
#include "base/arith.h"
#include "exec/climb.h"
#include "tests/support/scenario.h"

#include <omp.h>

enum { TASKS = 200, DOMAINS = 8 };

/* What a climber stands for. */
typedef struct party {
    uint32_t tasks;
    uint32_t domains; /* a bit for each */
    uint32_t depth;
} party;

static void meet(void *context, void *later, void *earlier, bool before) {
    const uint32_t *const enrolled = context;
    party *const own = later;
    const party *const other = earlier;
    if (own->domains != other->domains) {
        uint32_t whole = 0;
        for (int d = 0; d < DOMAINS; d++)
            whole += (own->domains | other->domains) >> d & 1 ? enrolled[d] : 0;
        CHECK_INT(own->tasks + other->tasks, whole);
        CHECK_INT(before, other->domains < own->domains);
    }
    *own = (party){own->tasks + other->tasks, own->domains | other->domains,
                   (uint32_t)rill_most(own->depth, other->depth) + 1};
}

TEST(a_domains_tasks_meet_before_they_cross_domains) {
    for (uint64_t round = 0; round < 100; round++) {
        uint64_t seed = round;
        const uint32_t tasks = 1 + (uint32_t)random_below(&seed, TASKS);
        const uint32_t used = 1 + (uint32_t)random_below(&seed, 255);
        uint32_t enrolled[DOMAINS] = {0}, order[TASKS] = {0}, largest = 0;
        rill_ticket tickets[TASKS], late;
        party parties[TASKS] = {0};
        rill_roster r;
        if (!CHECK(rill_roster_open(&r, TASKS, DOMAINS))) return;
        for (uint32_t t = 0; t < tasks; t++) {
            uint32_t d;
            do d = (uint32_t)random_below(&seed, DOMAINS);
            while (!(used >> d & 1));
            CHECK(rill_roster_enrol(&r, d, &tickets[t]));
            largest = (uint32_t)rill_most(largest, ++enrolled[d]);
            parties[t] = (party){1, 1U << d, 0};
            const uint32_t swap = (uint32_t)random_below(&seed, t + 1);
            order[t] = t;
            order[t] = order[swap];
            order[swap] = t;
        }
        for (uint32_t i = 0; i < tasks; i++) {
            rill_roster_climb(&r, tickets[order[i]],
                              &(rill_climber){&parties[order[i]], meet, enrolled});
            CHECK(!rill_roster_enrol(&r, i % DOMAINS, &late));
        }
        CHECK_INT(parties[order[tasks - 1]].tasks, tasks);
        CHECK(parties[order[tasks - 1]].depth <= rill_floor_log2(2 * largest - 1) + 3);
        rill_roster_close(&r);
    }
}

/* `depth` is the most combiner calls that had to follow one another. */
typedef struct tally {
    int64_t sum;
    int64_t states;
    int64_t depth;
} tally;

typedef struct gate {
    visits *visits;
    int threads;
    int64_t failing; /* the number of states at which combining fails */
} gate;

/* No worker goes on until all have an element, so that each has a state. */
RILL_ACCUMULATOR_WITH(add, tally, t, int64_t, x, gate, g) {
    if (!t->states) {
        visit(g->visits);
        await_visitors(g->visits, g->threads);
    }
    t->states = 1;
    t->sum += x;
}

static rill_status combine(const void *context, void *left, void *right) {
    tally *const a = left;
    const tally *const b = right;
    *a = (tally){a->sum + b->sum, a->states + b->states,
                 (a->depth > b->depth ? a->depth : b->depth) + 1};
    return a->states == ((const gate *)context)->failing ? rill_fail(RILL_ERR_CALLBACK, "no sum")
                                                         : RILL_OK;
}

static rill_status tally_of(rill_stream *s, uint32_t traits, gate g, tally *out) {
    const rill_combiner combiner = {.struct_size = sizeof combiner,
                                    .input = RILL_TYPE(tally),
                                    .output = RILL_TYPE(tally),
                                    .batch = {combine}};
    visits seen = {0};
    g.visits = &seen;
    const rill_collector_def def = {.struct_size = sizeof def,
                                    .characteristics = traits,
                                    .accumulator = add,
                                    .combiner = &combiner};
    return rill_collect(s, rill_collector_of(&def, &g), out, sizeof *out);
}

/* It sleeps now and then, so that other workers get a processor. */
RILL_MAPPER(slowly, int64_t, int64_t, x) {
    if (x % 64 == 0) sleep_microseconds(50);
    return x;
}

RILL_STEP(successor, int64_t, x) {
    return x + 1;
}

ISOLATED_TEST(joins_of_64) {
    enum { TEAM = 64, N = 20000 };
    tally t;
    rill_stream s = rill_range(0, N);
    CHECK_OK(tally_of(rill_grain(rill_threads(&s, TEAM), 1), RILL_UNORDERED,
                      (gate){.threads = TEAM}, &t));
    CHECK(t.sum == N * (N - 1) / 2 && t.states == TEAM);
    CHECK_INT(t.depth, 6);

    /* A source that is pulled takes many forks, and its states last through all of them. */
    s = rill_iterate(&(int64_t){0}, successor, NULL);
    rill_limit(rill_grain(rill_threads(&s, TEAM), 1), N);
    CHECK_OK(tally_of(rill_map(&s, slowly, NULL), RILL_UNORDERED, (gate){0}, &t));
    CHECK(t.sum == N * (N - 1) / 2 && t.depth <= 6);

    for (int64_t failing = 2; failing <= TEAM; failing *= 2) {
        s = rill_range(0, N);
        rill_grain(rill_threads(&s, TEAM), 1);
        CHECK_FAILS(tally_of(&s, RILL_UNORDERED, (gate){.threads = TEAM, .failing = failing}, &t),
                    RILL_ERR_CALLBACK, "no sum");
        s = rill_range(0, N);
        rill_grain(rill_threads(&s, TEAM), 1);
        CHECK_FAILS(tally_of(&s, 0, (gate){.failing = failing * 256}, &t), RILL_ERR_CALLBACK,
                    "no sum");
    }
}

TEST(states_are_joined_in_a_tree) {
    CHECK(run_isolated("joins_of_64", "OMP_WAIT_POLICY=passive", NULL));
    CHECK(run_isolated("joins_of_64", "OMP_WAIT_POLICY=passive", "HWLOC_SYNTHETIC=node:8 pu:8",
                       NULL));
}

RILL_MAPPER(same, int64_t, int64_t, x) {
    return x;
}

RILL_REDUCER(blend, int64_t, a, b) {
    return (int64_t)((uint64_t)a * 31 + (uint64_t)b * 17);
}

/* The second run of each kind is known, and so may be a brief one. */
ISOLATED_TEST(ordered_joins) {
    static const int teams[] = {3, 64, 200};
    enum { N = 30000 };
    int64_t want;
    rill_stream s = rill_range(0, N);
    CHECK_OK(rill_reduce(rill_grain(&s, 7), blend, NULL, NULL, &want, sizeof want));
    for (size_t i = 0; i < 4 * RILL_LENGTH(teams); i++) {
        int64_t got = 0;
        s = rill_range(0, N);
        rill_grain(rill_threads(&s, teams[i / 4]), 7);
        if (i % 2) rill_map(&s, slowly, NULL);
        CHECK_OK(rill_reduce(&s, blend, NULL, NULL, &got, sizeof got));
        CHECK_INT(got, want);

        rill_array list = {0};
        size_t right = 0;
        s = rill_range(0, N);
        rill_grain(rill_threads(&s, teams[i / 4]), 7);
        if (i % 2) rill_map(&s, slowly, NULL);
        CHECK_OK(rill_collect(&s, rill_mapping(same, NULL, rill_to_list()), &list, sizeof list));
        for (size_t k = 0; k < list.count; k++) right += ((int64_t *)list.data)[k] == (int64_t)k;
        CHECK(right == N && list.count == N);
        rill_array_free(&list);
    }
}

TEST(ordered_joins_keep_their_order_and_their_tree_on_any_team) {
    CHECK(run_isolated("ordered_joins", "OMP_WAIT_POLICY=passive", "HWLOC_SYNTHETIC=node:8 pu:8",
                       NULL));
}

typedef struct readers {
    atomic_int opened, closed;
} readers;

static rill_status open_reader(void *context, bool any_order, void **state) {
    (void)any_order, (void)state;
    ((readers *)context)->opened++;
    return RILL_OK;
}

static rill_status read_ones(void *context, void *state, uint64_t first, size_t *count, void *out,
                             uint64_t *positions) {
    (void)context, (void)state, (void)first, (void)positions;
    sleep_microseconds(100);
    for (size_t i = 0; i < *count; i++) ((int64_t *)out)[i] = 1;
    return RILL_OK;
}

static void close_reader(void *context, void *state) {
    (void)state;
    ((readers *)context)->closed++;
}

RILL_ACCUMULATOR(count_in, int64_t, n, int64_t, x) {
    *n += x;
}

RILL_COMBINER(add_counts, int64_t, left, right) {
    *left += *right;
}

static rill_status finish_while_open(const void *context, void *state, void *result) {
    *(int64_t *)result = ((const readers *)context)->closed ? -1 : *(int64_t *)state;
    return RILL_OK;
}

/* Its elements may point into what a worker's reader holds. */
TEST(no_reader_is_closed_before_the_result_is_finished) {
    for (uint32_t traits = 0; traits <= RILL_UNORDERED; traits++) FOR_THREADS(t) {
            readers r = {0};
            int64_t n = 0;
            const rill_reader_def reader = {.struct_size = sizeof reader,
                                            .type = RILL_TYPE(int64_t),
                                            .count = 400,
                                            .open = open_reader,
                                            .read = read_ones,
                                            .close = close_reader};
            const rill_collector_def def = {.struct_size = sizeof def,
                                            .characteristics = traits,
                                            .accumulator = count_in,
                                            .combiner = add_counts,
                                            .finish = finish_while_open,
                                            .result = RILL_TYPE_INIT(int64_t)};
            rill_stream s = rill_of_reader(&reader, &r);
            CHECK_OK(rill_collect(rill_grain(on_threads(&s, t), 10), rill_collector_of(&def, &r),
                                  &n, sizeof n));
            CHECK_INT(n, 400);
            CHECK(r.opened > 0 && r.closed == r.opened);
        }
}

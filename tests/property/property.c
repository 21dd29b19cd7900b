/* Random pipelines must give in rill what they give in the model, however they are run.
 *
 * RILL_PROPERTY_SEED=n runs that one pipeline in every mode. With RILL_PROPERTY_COUNT=m it runs m
 * pipelines from there, which makes a longer search. */
#include "base/arith.h"
#include "tests/property/model.h"
#include "tests/property/runner.h"
#include "tests/support/scenario.h"

#include <inttypes.h>
#include <omp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PIPELINES = 600, SECONDS_TO_HANG = 120 };

/* The case in hand. It is static for fail_each_allocation, whose scenario takes no context. */
static struct {
    uint64_t seed;
    recipe recipe;
    list elements;
    outcome want;
    char rerun[64];
    size_t rerun_length;
} now;

static uint64_t setting(const char *name, uint64_t otherwise) {
    const char *const text = getenv(name);
    return text ? strtoull(text, NULL, 10) : otherwise;
}

static void name_the_seed(int number) {
    (void)!write(STDOUT_FILENO, now.rerun, now.rerun_length);
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

/* Or the alarm would end a later test, and blame this one's last seed. */
static void stand_down(void) {
    (void)alarm(0);
    (void)signal(SIGABRT, SIG_DFL);
}

static int64_t size_for(uint64_t seed) {
    return seed % 32 == 0 ? 9000 : seed % 2 ? 20 : 300;
}

static bool take_up(uint64_t seed) {
    free(now.elements.items);
    now.seed = seed;
    now.rerun_length = (size_t)snprintf(now.rerun, sizeof now.rerun,
                                        "\nRerun with RILL_PROPERTY_SEED=%" PRIu64 "\n", seed);
    (void)signal(SIGALRM, name_the_seed);
    (void)signal(SIGABRT, name_the_seed);
    (void)alarm(SECONDS_TO_HANG);
    recipe_generate(&now.recipe, seed, 0, size_for(seed));
    now.elements = model_elements(&now.recipe);
    return model_outcome(&now.recipe, &now.elements, &now.want);
}

static bool verdict(bool ok, const char *what, run_mode mode, outcome got, outcome want) {
    if (!ok) {
        printf("%s", now.rerun);
        recipe_print(&now.recipe, stdout);
        printf("\n%s %d, grain %" PRIu64 ", batch cap %zu: %s: got %" PRIu64 " %" PRId64
               ", not %" PRIu64 " %" PRId64 "\n",
               mode.team ? "a team of" : "threads", mode.threads, mode.grain, mode.batch_cap, what,
               got.count, (int64_t)got.value, want.count, (int64_t)want.value);
    }
    return CHECK_THAT(ok, "seed %" PRIu64 ": %s", now.seed, what);
}

static bool judge(rill_status status, run_mode mode, outcome got) {
    return verdict(!status, rill_last_error(), mode, got, now.want) &&
           verdict(model_allows(&now.recipe, &now.elements, now.want, got), "the model differs",
                   mode, got, now.want) &&
           verdict(!open_sources(), "a source was not closed once", mode, got, now.want);
}

/* Each thread makes arrays of its own, which a team takes for unequal streams. */
static bool has_own_array(const flow *f) {
    if (f->source == CONCAT) return has_own_array(f->parts[0]) || has_own_array(f->parts[1]);
    return f->source == ARRAY;
}

static bool team_refuses(const recipe *r) {
    const terminal_kind t = r->terminal;
    return has_own_array(r->flows) || t == TO_ARRAY || t == TO_NODE || t == COPY_INTO ||
           t == TO_ITERATOR || t == TO_SPLITERATOR;
}

/* The threads must agree, but for the tallies that each keeps of its own consumer's calls. */
static rill_status run_as_team(run_mode mode, outcome *out) {
    enum { MOST = 200 };
    rill_status status[MOST];
    outcome got[MOST];
#pragma omp parallel num_threads(mode.threads)
    status[omp_get_thread_num()] = run_recipe(&now.recipe, mode, &got[omp_get_thread_num()]);
    const bool tallied = now.recipe.terminal == FOR_EACH || now.recipe.terminal == FOR_EACH_ORDERED;
    *out = got[0];
    for (int t = 1; t < mode.threads; t++) {
        const bool agree = tallied || memcmp(&got[t], got, sizeof *got) == 0;
        (void)verdict(status[t] == status[0] && agree, "the threads differ", mode, got[t], got[0]);
        if (tallied) *out = (outcome){out->count + got[t].count, out->value + got[t].value};
    }
    return status[0];
}

static bool holds_for_a_team(uint64_t grain, outcome sequential) {
    const run_mode mode = {(int)setting("THREADS", 2 + (now.seed + grain) % 4), grain, 0, true};
    outcome got;
    const rill_status status = run_as_team(mode, &got);
    if (team_refuses(&now.recipe))
        return verdict(status == RILL_ERR_ARGUMENT && !open_sources(), "it was not refused", mode,
                       got, now.want);
    return judge(status, mode, got) &&
           verdict(now.recipe.terminal != INEXACT_REDUCE || got.value == sequential.value,
                   "the bits differ", mode, got, sequential);
}

/* Every thread count, each with one batch cap in turn or with all three. Tiny batches and leaves
 * make large inputs slow, and show nothing there that they do not on small ones. A large team is
 * the only one in its process, since libgomp would end and start its threads at each change. */
static bool holds_with_grain(uint64_t grain, bool thorough) {
    static const size_t caps[] = {0, 1, 3};
    uint64_t turn = now.seed + grain;
    outcome first = {0};
    bool begun = false;
    const int large = (int)setting("THREADS", 0);
    FOR_THREADS(small) {
        if (large && small > 1) break;
        const int threads = large && small ? large : small;
        for (size_t i = 0; i < (thorough ? RILL_LENGTH(caps) : 1); i++) {
            const size_t cap = caps[turn++ % RILL_LENGTH(caps)];
            const run_mode mode = {threads, grain, size_for(now.seed) > 1000 ? cap * 50 : cap,
                                   false};
            outcome got;
            const rill_status status = run_recipe(&now.recipe, mode, &got);
            if (!judge(status, mode, got)) return false;
            if (!begun) first = got;
            begun = true;
            if (now.recipe.terminal == INEXACT_REDUCE &&
                !verdict(got.value == first.value, "the bits differ", mode, got, first))
                return false;
        }
    }
    return holds_for_a_team(grain, first);
}

static void search(uint64_t first, uint64_t count) {
    const bool chosen = getenv("RILL_PROPERTY_SEED");
    first = setting("RILL_PROPERTY_SEED", first);
    count = setting("RILL_PROPERTY_COUNT", chosen ? 1 : count);
    uint64_t ran = 0;
    for (uint64_t seed = first; seed < first + count; seed++) {
        if (!take_up(seed)) continue;
        ran++;
        if (count == 1) recipe_print(&now.recipe, stdout);
        const uint64_t grain = 1 + seed / 2 % 7 + (uint64_t)size_for(seed) / 40;
        if (holds_with_grain(0, count == 1)) (void)holds_with_grain(grain, count == 1);
    }
    stand_down();
    CHECK(chosen || ran > count * 3 / 4);
}

TEST(pipelines_agree_with_the_model) {
    search(0, PIPELINES);
}

ISOLATED_TEST(more_pipelines) {
    search(setting("FIRST_SEED", 0), 60);
}

TEST(on_other_machines_and_with_cancellation) {
    CHECK(run_isolated("more_pipelines", "FIRST_SEED=1000000", "OMP_CANCELLATION=true", NULL));
    CHECK(run_isolated("more_pipelines", "FIRST_SEED=2000000", "OMP_CANCELLATION=false",
                       "HWLOC_SYNTHETIC=node:2 pu:2", NULL));
    CHECK(run_isolated("more_pipelines", "FIRST_SEED=3000000", "OMP_CANCELLATION=true",
                       "HWLOC_SYNTHETIC=node:3 pu:5", NULL));
    CHECK(run_isolated("more_pipelines", "FIRST_SEED=4000000", "OMP_CANCELLATION=false",
                       "HWLOC_SYNTHETIC=node:16 pu:16", "RILL_ISA=portable", NULL));
}

TEST(on_large_teams) {
    CHECK(run_isolated("more_pipelines", "FIRST_SEED=5000000", "THREADS=64",
                       "OMP_WAIT_POLICY=passive", "HWLOC_SYNTHETIC=node:8 pu:8", NULL));
    CHECK(run_isolated("more_pipelines", "FIRST_SEED=6000000", "THREADS=200",
                       "OMP_WAIT_POLICY=passive", NULL));
}

static rill_status cope(run_mode mode) {
    outcome got;
    (void)alarm(SECONDS_TO_HANG); /* one recipe may have thousands of allocations to fail */
    const rill_status status =
        mode.team ? run_as_team(mode, &got) : run_recipe(&now.recipe, mode, &got);
    if (status == RILL_ERR_NO_MEMORY)
        (void)verdict(!open_sources(), "a source was not closed once", mode, got, now.want);
    else
        (void)judge(status, mode, got);
    return status;
}

static rill_status short_of_memory(int threads) {
    return cope((run_mode){threads, threads ? 3 : 0, 0, false});
}

static rill_status team_short_of_memory(int threads) {
    return cope((run_mode){threads ? 2 : 1, 0, 0, true});
}

TEST(any_allocation_may_fail) {
    const uint64_t first = setting("RILL_PROPERTY_SEED", 1);
    const uint64_t count = setting("RILL_PROPERTY_COUNT", getenv("RILL_PROPERTY_SEED") ? 1 : 60);
    for (uint64_t seed = first; seed < first + count; seed++) {
        if (size_for(seed) >= 100 || !take_up(seed)) continue;
        fail_each_allocation(short_of_memory);
        /* Each thread allocates all that one would, so a team has four times the work. */
        if (seed % 8 == first % 8 && !team_refuses(&now.recipe))
            fail_each_allocation(team_short_of_memory);
    }
    stand_down();
}

TEST(the_search_reaches_every_operation) {
    bool source[SOURCE_KINDS] = {0}, stage[STAGE_KINDS] = {0}, terminal[TERMINAL_KINDS] = {0};
    for (uint64_t seed = 0; seed < PIPELINES; seed++) {
        if (!take_up(seed) || now.elements.count < 2) continue;
        terminal[now.recipe.terminal] = true;
        for (const flow *f = now.recipe.flows; f < now.recipe.flows + now.recipe.flow_count; f++) {
            source[f->source] = true;
            for (size_t i = 0; i < f->step_count; i++) stage[f->steps[i].kind] = true;
        }
    }
    stand_down();
    for (int i = 0; i < SOURCE_KINDS; i++) CHECK_THAT(source[i], "no %s", sources[i].name);
    for (int i = 0; i < STAGE_KINDS; i++) CHECK_THAT(stage[i], "no %s", stages[i].name);
    for (int i = 0; i < TERMINAL_KINDS; i++) CHECK_THAT(terminal[i], "no %s", terminals[i].name);
}

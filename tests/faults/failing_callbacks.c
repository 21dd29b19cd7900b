/* Each kind of callback, and each allocation, fails in pipelines of every shape. */
#include "tests/faults/catalogue.h"
#include "tests/support/scenario.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum { SEEDS = 500, SECONDS_TO_HANG = 300 };

/* Returns whether that call was reached. */
static bool strike(const pipeline *p, callback victim, int64_t call) {
    witness w = {.victim = victim, .strike = call};
    int64_t digest;
    const rill_status status = run_pipeline(p, &w, &digest);
    const bool struck = w.calls[victim] >= call;
    const bool reported = status == RILL_ERR_CALLBACK && strstr(rill_last_error(), "struck");
    /* A zip may read past its last pair, and what fails there is of no account. */
    const bool needless = p->source == PULLED_ZIP && victim == PULL && call > 1 && !status;
    CHECK_THAT((struck ? reported || needless : !status) && !w.alive,
               "%s: call %" PRId64 " of callback %d gave %s (%s), and left %" PRId64, describe(p),
               call, victim, rill_status_name(status), rill_last_error(), (int64_t)w.alive);
    return struck;
}

TEST(a_failed_callback_is_reported_and_everything_is_destroyed_once) {
    int strikes[CALLBACKS] = {0};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        uint64_t bits = seed;
        const int threads = random_below(&bits, 3) ? 3 : 0;
        const pipeline p = draw_pipeline(seed, threads, random_below(&bits, 8) ? 60 : 3000, false);
        witness clean = {0};
        int64_t digest;
        if (!CHECK_THAT(!run_pipeline(&p, &clean, &digest) && !clean.alive, "%s: %s", describe(&p),
                        rill_last_error()))
            continue;
        for (callback victim = 0; victim < CALLBACKS; victim++) {
            const int64_t n = clean.calls[victim];
            if (n > 0) strikes[victim] += strike(&p, victim, 1);
            if (n > 1) strikes[victim] += strike(&p, victim, n);
            if (n > 2) strike(&p, victim, 2 + (int64_t)random_below(&bits, (uint64_t)n - 2));
        }
    }
    for (callback victim = 0; victim < CALLBACKS; victim++)
        CHECK_THAT(strikes[victim] > 0, "callback %d never failed", victim);
}

/* None of these could be run to its end. */
ISOLATED_TEST(failures_in_vast_streams) {
    (void)alarm(SECONDS_TO_HANG);
    for (uint64_t seed = 0; seed < 150; seed++) {
        pipeline p = draw_pipeline(seed, seed % 4 ? 3 : 0, 50, true);
        /* The pieces before a failed one do run to their ends, in case they fail too. */
        if (p.source == SPLITTING_SOURCE) p.threads = 0;
        witness clean = {0};
        int64_t digest;
        CHECK_OK(run_pipeline(&p, &clean, &digest));
        p.size = (int64_t)1 << 44;
        for (callback victim = 0; victim < CALLBACKS; victim++) {
            const bool comes_last = victim == COMBINER || victim == FINISH || victim == FINISHER;
            if (!clean.calls[victim] || comes_last) continue;
            const bool drops = p.stages[0] == DROP_WHILE_STAGE || p.stages[1] == DROP_WHILE_STAGE;
            const bool rare = victim == SUPPLY || victim == OPEN || (victim == PREDICATE && drops);
            CHECK(strike(&p, victim, rare ? 1 : 20));
        }
    }
}

/* With several domains, the part of an earlier one would be run to its end. */
TEST(a_failed_callback_stops_the_run) {
    CHECK(run_isolated("failures_in_vast_streams", "HWLOC_SYNTHETIC=core:4 pu:1", NULL));
}

static pipeline now;
static int64_t wanted;

static rill_status run_now(int threads) {
    witness w = {0};
    int64_t digest;
    now.threads = threads;
    const rill_status status = run_pipeline(&now, &w, &digest);
    CHECK_THAT(!w.alive && (status || digest == wanted), "%s: %" PRId64 " alive, digest %" PRId64,
               describe(&now), (int64_t)w.alive, digest);
    return status;
}

TEST(everything_is_destroyed_once_when_an_allocation_fails) {
    for (uint64_t seed = 0; seed < SEEDS / 4; seed++) {
        witness w = {0};
        now = draw_pipeline(seed, 0, 20, false);
        if (CHECK_OK(run_pipeline(&now, &w, &wanted))) fail_each_allocation(run_now);
    }
}

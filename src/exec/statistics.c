#include "exec/statistics.h"

#include "base/arith.h"
#include "base/fpenv.h"
#include "base/spare.h"
#include "numa/policy.h"
#include "numa/topology.h"

#include <math.h>

static _Thread_local rill_tallies last;
static _Thread_local bool has_run;

/* A terminal can still run from another key's destructor, after this thread's counts are freed. */
static void forget_if_freed(void) {
    if (!last.counts || rill_spare_held() == last.counts) return;
    last = (rill_tallies){0};
    has_run = false;
}

rill_status rill_tallies_open(rill_tallies *t, uint32_t team) {
    if (t->counts) return RILL_OK;
    t->domains = rill_domain_count();
    t->counts = rill_spare_zeroed(((size_t)t->domains + team) * sizeof *t->counts);
    return t->counts ? RILL_OK : RILL_ERR_NO_MEMORY;
}

static void add(rill_counts *counts, rill_counts run) {
    counts->leaves += run.leaves;
    counts->elements += run.elements;
    counts->placed += run.placed;
    counts->home += run.home;
}

void rill_tallies_add(rill_tallies *t, uint32_t worker, uint32_t domain, rill_counts run) {
    add(&t->counts[domain], run);
    add(&t->counts[t->domains + worker], run);
}

bool rill_tallies_home_share(const rill_tallies *t, double *out) {
    uint64_t placed = 0;
    uint64_t home = 0;
    if (!t->counts) return false;
    for (uint32_t d = 0; d < t->domains; d++) {
        placed += t->counts[d].placed;
        home += t->counts[d].home;
    }
    *out = placed && t->domains > 1 ? (double)home / (double)placed : 1;
    return placed || t->domains == 1;
}

void rill_statistics_keep(rill_tallies *t) {
    if (last.counts || t->counts) rill_spare_hold(t->counts);
    last = *t;
    t->counts = NULL;
    has_run = true;
}

/* Work done alone never looked at the topology, so it is put down to where the caller is now. */
static rill_tally read_slot(uint32_t slot, bool with_work_alone) {
    rill_tally tally = {0};
    if (last.counts) {
        const rill_counts *const c = &last.counts[slot];
        tally = (rill_tally){
            .leaves = c->leaves, .elements = c->elements, .placed = c->placed, .home = c->home};
    }
    tally.leaves += with_work_alone ? last.leaves_alone : 0;
    tally.elements += with_work_alone ? last.elements_alone : 0;
    if (rill_domain_count() == 1) tally.placed = tally.home = tally.elements;
    return tally;
}

static rill_status check(const void *out, const char *what, uint32_t index, uint32_t count) {
    if (!out) return rill_fail(RILL_ERR_ARGUMENT, "the place for the statistics is null");
    forget_if_freed();
    if (!has_run) return rill_fail(RILL_ERR_EMPTY, "this thread has run no terminal");
    if (index >= count)
        return rill_fail(RILL_ERR_ARGUMENT, "there is no %s %u among %u", what, index, count);
    return RILL_OK;
}

static uint32_t workers(void) {
    return (uint32_t)rill_most(last.workers, 1);
}

rill_status rill_last_run_worker(uint32_t worker, rill_tally *out) {
    const rill_status status = check(out, "worker", worker, workers());
    if (!status) *out = read_slot(last.domains + worker, worker == 0);
    return status;
}

rill_status rill_last_run_domain(uint32_t domain, rill_tally *out) {
    const rill_status status = check(out, "domain", domain, rill_domain_count());
    if (!status) *out = read_slot(domain, domain == rill_domain_here(0, workers()));
    return status;
}

static void set_home_share(rill_run_statistics *s) {
    s->home_share = (double)s->total.home / (double)s->total.placed;
}

rill_status rill_last_run(rill_run_statistics *out) {
    const rill_status status = check(out, "worker", 0, workers());
    if (status) return status;
    rill_tally total = {0};
    for (uint32_t w = 0; w < workers(); w++) {
        const rill_tally tally = read_slot(last.domains + w, w == 0);
        total.leaves += tally.leaves;
        total.elements += tally.elements;
        total.placed += tally.placed;
        total.home += tally.home;
    }
    *out = (rill_run_statistics){.total = total,
                                 .home_share = (double)NAN,
                                 .workers = workers(),
                                 .domains = rill_domain_count(),
                                 .tasks = last.tasks,
                                 .cancelled_tasks = last.tasks - last.tasks_started,
                                 .placement_applied = rill_placement_applied()};
    out->one_thread_after_fork = last.one_thread_after_fork;
    if (total.placed) RILL_IN_DEFAULT_FPENV(set_home_share(out));
    return RILL_OK;
}

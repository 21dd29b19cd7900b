#include "exec/run.h"

#include "base/spare.h"
#include "base/zero.h"
#include "exec/lineage.h"
#include "exec/team.h"

void rill_run_begin(rill_run *run, const rill_settings *settings) {
    rill_zero(run, sizeof *run);
    run->caller.worker.arena.domain = RILL_NO_DOMAIN;
    run->caller.worker.run = run;
    run->settings = *settings;
    run->team = settings->parallel ? rill_team_limit(settings->threads) : 1;
    run->tallies.one_thread_after_fork = settings->parallel && rill_threads_lost();
}

rill_status rill_run_hire(rill_run *run) {
    const rill_status status = rill_tallies_open(&run->tallies, run->team);
    if (status || run->others) return status;
    run->others = rill_spare_zeroed((run->team - 1) * sizeof(rill_seat));
    if (!run->others) return RILL_ERR_NO_MEMORY;
    for (uint32_t i = 1; i < run->team; i++) {
        rill_worker *const worker = rill_run_worker(run, i);
        worker->arena.domain = RILL_NO_DOMAIN;
        worker->run = run;
        worker->number = i;
    }
    return RILL_OK;
}

void rill_run_finish(rill_run *run) {
    const uint32_t workers = run->others ? run->team : 1;
    for (uint32_t i = 0; i < workers; i++) rill_arena_release(&rill_run_worker(run, i)->arena);
    rill_spare_give(run->others);
    rill_spare_give(run->tallies.counts);
}

#include "exec/run.h"

#include "base/spare.h"
#include "exec/team.h"

static rill_seat empty_seat(void) {
    return (rill_seat){.worker.arena = rill_arena_on(RILL_NO_DOMAIN)};
}

void rill_run_begin(rill_run *run, const rill_settings *settings) {
    *run = (rill_run){.caller = empty_seat(),
                      .settings = *settings,
                      .team = settings->parallel ? rill_team_limit(settings->threads) : 1};
}

rill_status rill_run_hire(rill_run *run) {
    const rill_status status = rill_tallies_open(&run->tallies, run->team);
    if (status || run->others) return status;
    run->others = rill_spare_take((run->team - 1) * sizeof(rill_seat), _Alignof(rill_seat));
    if (!run->others) return RILL_ERR_NO_MEMORY;
    for (uint32_t i = 1; i < run->team; i++) run->others[i - 1] = empty_seat();
    return RILL_OK;
}

void rill_run_finish(rill_run *run) {
    const uint32_t workers = run->others ? run->team : 1;
    for (uint32_t i = 0; i < workers; i++) rill_arena_release(&rill_run_worker(run, i)->arena);
    rill_spare_give(run->others);
    rill_spare_give(run->tallies.counts);
}

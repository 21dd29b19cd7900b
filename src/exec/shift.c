#include "exec/shift.h"

#include "exec/leaves.h"
#include "exec/pace.h"
#include "exec/profile.h"

static void hand_in_tally(rill_job *job, uint32_t worker) {
    rill_shift *const shift = &rill_run_seat(job->run, worker)->shift;
    rill_tallies_add(&job->run->tallies, worker, shift->domain, shift->counts);
    shift->counts = (rill_counts){0};
}

/* Counts stay in the worker's seat until the fork is over, unless it moves to another domain. */
void rill_shift_count(rill_job *job, uint32_t worker, uint32_t domain, rill_span span) {
    rill_seat *const seat = rill_run_seat(job->run, worker);
    rill_counts *const counts = &seat->shift.counts;
    const uint64_t n = seat->worker.run_end - span.begin;
    if (!rill_job_visible(job)) return;
    if (counts->elements && domain != seat->shift.domain) {
        (void)pthread_mutex_lock(&job->lock);
        hand_in_tally(job, worker);
        (void)pthread_mutex_unlock(&job->lock);
    }
    seat->shift.domain = domain;
    counts->leaves += rill_leaves_starting(job->grain, span.begin, span.begin + n);
    counts->elements += n;
    counts->placed += span.home == RILL_NO_DOMAIN ? 0 : n;
    counts->home += span.home == (int32_t)domain ? n : 0;
}

/* A run could have been cut into its leaves, so just one of those lies on the critical path. */
void rill_shift_time(rill_job *job, uint32_t worker, uint64_t begin, uint64_t time) {
    rill_seat *const seat = rill_run_seat(job->run, worker);
    const uint64_t leaves = rill_leaves_starting(rill_job_cuts(job), begin, seat->worker.run_end);
    seat->shift.longest_leaf = rill_most(seat->shift.longest_leaf, time / rill_most(leaves, 1));
}

uint64_t rill_shifts_end(rill_job *job, uint32_t tasks) {
    rill_tallies *const tallies = &job->run->tallies;
    uint64_t busy = 0;
    uint64_t longest_leaf = 0;
    uint64_t joining = 0;
    for (uint32_t worker = 0; worker < tasks; worker++) {
        rill_shift *const shift = &rill_run_seat(job->run, worker)->shift;
        hand_in_tally(job, worker);
        tallies->tasks_started += shift->started;
        busy += shift->busy;
        longest_leaf = rill_most(longest_leaf, shift->longest_leaf);
        joining = rill_most(joining, shift->joining);
        *shift = (rill_shift){0};
    }
    tallies->tasks += tasks;
    tallies->workers = (uint32_t)rill_most(tallies->workers, tasks);
    if (longest_leaf + joining) rill_profile_path(longest_leaf + joining);
    return busy;
}

#include "exec/forked.h"

#include "exec/costs.h"
#include "exec/leaves.h"
#include "exec/pace.h"
#include "exec/profile.h"
#include "exec/queues.h"
#include "numa/topology.h"

enum {
    /* In nanoseconds. Less work than this is done sooner than its data reaches another core. */
    LEAST_CLAIM = 2000,
    /* The greatest claim over that one, so that a costly stretch can still be shared. */
    CLAIM_RANGE = 25,
    /* A look at another's block is a cache miss. A worker may waste one for each so much work. */
    WORK_PER_LOOK = 2000
};

typedef struct crew {
    rill_job *job;
    rill_queues queues;
    bool placed; /* there are several domains */
    /* For a direct fork. */
    uint64_t least;      /* indexes in a claim */
    uint32_t vain_looks; /* after so many, a worker stops helping */
} crew;

static void hand_in_tally(rill_job *job, uint32_t worker) {
    rill_shift *const shift = &rill_run_seat(job->run, worker)->shift;
    rill_tallies_add(&job->run->tallies, worker, shift->domain, shift->counts);
    shift->counts = (rill_counts){0};
}

/* Counts stay in the worker's seat until the fork is over, unless it moves to another domain. */
static void count_run(rill_job *job, uint32_t worker, uint32_t domain, rill_span span) {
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

static bool work_in_domains(void *context, uint32_t worker, uint32_t team) {
    crew *const c = context;
    rill_job *const job = c->job;
    rill_seat *const seat = rill_run_seat(job->run, worker);
    rill_pace p = rill_pace_start();
    for (;;) {
        /* Asked afresh for each run, as an unbound thread may have moved. */
        const uint32_t domain = c->placed ? rill_domain_here(worker, team) : 0;
        rill_span span;
        if (!rill_queues_claim(&c->queues, domain, p.span, team, job->bound, &span)) break;
        if (c->placed) rill_arena_move(&seat->worker.arena, (int32_t)domain);
        rill_job_do_timed(job, worker, span.begin, span.end, &p);
        count_run(job, worker, domain, span);
    }
    seat->shift.started = true;
    seat->shift.busy = p.now - p.started;
    return job->cancelled;
}

/* False if the block had nothing left. */
static bool drain(crew *c, uint32_t worker, uint32_t domain, uint32_t block) {
    rill_job *const job = c->job;
    bool found = false;
    for (rill_span span; rill_queues_claim_half(&c->queues, block, c->least, c->least * CLAIM_RANGE,
                                                job->bound, &span);) {
        rill_job_do(job, worker, span.begin, span.end);
        count_run(job, worker, domain, span);
        found = true;
    }
    return found;
}

static bool is_near(const crew *c, uint32_t block, uint32_t domain) {
    const int32_t home = !c->placed ? RILL_NO_DOMAIN : c->queues.queues[block].home;
    return home == RILL_NO_DOMAIN || home == (int32_t)domain;
}

/* Every block is its owner's duty, so helping may stop at any time. */
static void help(crew *c, uint32_t worker, uint32_t domain, bool near, uint32_t vain_looks) {
    const uint32_t blocks = c->queues.count;
    for (uint32_t k = 1; k < blocks && vain_looks; k++) {
        const uint32_t block = worker + k < blocks ? worker + k : worker + k - blocks;
        if (is_near(c, block, domain) == near && !drain(c, worker, domain, block)) vain_looks--;
    }
}

static bool work_in_blocks(void *context, uint32_t worker, uint32_t team) {
    crew *const c = context;
    rill_seat *const seat = rill_run_seat(c->job->run, worker);
    const uint32_t blocks = c->queues.count;
    const uint32_t domain = c->placed ? rill_domain_here(worker, team) : 0;
    const uint64_t started = rill_now();
    if (c->placed) rill_arena_visit(&seat->worker.arena, (int32_t)domain);
    if (!is_near(c, worker, domain)) help(c, worker, domain, true, blocks);
    /* OpenMP may have granted fewer threads than there are blocks. */
    for (uint32_t block = worker; block < blocks; block += team)
        (void)drain(c, worker, domain, block);
    help(c, worker, domain, true, c->vain_looks);
    if (c->placed) help(c, worker, domain, false, c->vain_looks);
    seat->shift.started = true;
    seat->shift.busy = rill_now() - started;
    return false;
}

static rill_status fill_queues(crew *c, uint64_t begin, rill_fork_kind kind) {
    const rill_job *const job = c->job;
    const rill_segment *const segment = job->segment;
    const bool split = c->placed && !job->in_order;
    rill_layout layout = {0};
    rill_status status = split && segment ? rill_source_layout(segment->source, &layout) : RILL_OK;
    const rill_cuts cuts = {.begin = begin,
                            .end = job->end,
                            .grain = kind == RILL_FORK_DIRECT && job->any_cut ? 1 : job->grain,
                            .layout = split ? &layout : NULL,
                            .first = segment ? segment->first : 0,
                            .start = job->begin};
    if (!status)
        status = kind == RILL_FORK_DIRECT ? rill_queues_by_block(&c->queues, cuts, job->run->team)
                                          : rill_queues_by_domain(&c->queues, cuts);
    rill_layout_free(&layout);
    return status;
}

/* Returns the time that the workers spent. */
static uint64_t end_shifts(rill_job *job, uint32_t tasks) {
    rill_tallies *const tallies = &job->run->tallies;
    uint64_t busy = 0;
    for (uint32_t worker = 0; worker < tasks; worker++) {
        rill_shift *const shift = &rill_run_seat(job->run, worker)->shift;
        hand_in_tally(job, worker);
        tallies->tasks_started += shift->started;
        busy += shift->busy;
        *shift = (rill_shift){0};
    }
    tallies->tasks += tasks;
    tallies->workers = (uint32_t)rill_most(tallies->workers, tasks);
    return busy;
}

uint64_t rill_job_fork(rill_job *job, uint64_t begin, rill_fork_kind kind, uint64_t expected) {
    rill_run *const run = job->run;
    const uint64_t started = rill_now();
    const double claims = (double)rill_most(expected, LEAST_CLAIM) / LEAST_CLAIM;
    crew c = {.job = job,
              .least = (uint64_t)((double)(job->end - begin) / claims) + 1,
              .vain_looks = 2 + (uint32_t)(expected / WORK_PER_LOOK) / run->team};
    uint64_t busy = 0;
    rill_status status = rill_run_hire(run);
    c.placed = run->tallies.domains > 1;
    if (!status) status = fill_queues(&c, begin, kind);
    if (status) {
        rill_job_fail(job, begin, status);
    } else {
        rill_task_fn *const body = kind == RILL_FORK_DIRECT ? work_in_blocks : work_in_domains;
        const uint32_t tasks = rill_profile_fork(run->team, kind, body, &c);
        busy = end_shifts(job, tasks);
        rill_fork_measured(kind, run->team, busy, rill_now() - started - busy / tasks);
    }
    rill_queues_free(&c.queues);
    return busy;
}

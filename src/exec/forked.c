#include "exec/forked.h"

#include "exec/climb.h"
#include "exec/costs.h"
#include "exec/pace.h"
#include "exec/profile.h"
#include "exec/shift.h"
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
    rill_roster roster;
    bool placed;   /* there are several domains */
    bool profiled; /* so the shifts keep their paths */
    /* For a direct fork. */
    uint64_t least;      /* indexes in a claim */
    uint32_t vain_looks; /* after so many, a worker stops helping */
} crew;

static uint64_t path_clock(const crew *c) {
    return c->profiled ? rill_cpu_now() : 0;
}

/* `started` is from path_clock. */
static void note_run(const crew *c, uint32_t worker, uint32_t domain, rill_span span,
                     uint64_t started) {
    if (c->profiled) rill_shift_time(c->job, worker, span.begin, rill_cpu_now() - started);
    rill_shift_count(c->job, worker, domain, span);
}

static void meet(void *context, void *own, void *other, bool before) {
    const rill_job *const job = context;
    (void)before;
    job->joining->absorb(job->context, ((const rill_worker *)own)->number,
                         ((const rill_worker *)other)->number);
}

/* Retires a worker and climbs: by its ticket, or if it has none by its number among `team`. */
static void join_up(const crew *c, uint32_t worker, uint32_t team, const rill_ticket *ticket) {
    rill_job *const job = c->job;
    if (!job->joining || !job->joining->retire) return;
    rill_seat *const seat = rill_run_seat(job->run, worker);
    const rill_climber climber = {&seat->worker, meet, job};
    const uint64_t started = path_clock(c);
    job->joining->retire(job->context, worker);
    if (ticket)
        rill_roster_climb(&c->roster, *ticket, &climber);
    else
        (void)rill_climb(c->roster.ledges, worker, team, &climber);
    seat->shift.joining = path_clock(c) - started;
}

static uint32_t domain_of(const crew *c, uint32_t worker, uint32_t team) {
    return c->placed ? rill_domain_here(worker, team) : 0;
}

static bool work_in_domains(void *context, uint32_t worker, uint32_t team) {
    crew *const c = context;
    rill_job *const job = c->job;
    rill_seat *const seat = rill_run_seat(job->run, worker);
    rill_ticket ticket;
    seat->shift.started = true;
    if (!rill_roster_enrol(&c->roster, domain_of(c, worker, team), &ticket)) return job->cancelled;
    rill_pace p = rill_pace_start();
    for (;;) {
        /* Asked afresh for each run, as an unbound thread may have moved. */
        const uint32_t domain = domain_of(c, worker, team);
        rill_span span;
        if (!rill_queues_claim(&c->queues, domain, p.span, team, job->bound, &span)) break;
        if (c->placed) rill_arena_move(&seat->worker.arena, (int32_t)domain);
        const uint64_t started = path_clock(c);
        rill_job_do_timed(job, worker, span.begin, span.end, &p);
        note_run(c, worker, domain, span, started);
    }
    seat->shift.busy = p.now - p.started;
    join_up(c, worker, team, &ticket);
    return job->cancelled;
}

/* False if the block had nothing left. */
static bool drain(crew *c, uint32_t worker, uint32_t domain, uint32_t block) {
    rill_job *const job = c->job;
    bool found = false;
    for (rill_span span; rill_queues_claim_half(&c->queues, block, c->least, c->least * CLAIM_RANGE,
                                                job->bound, &span);) {
        const uint64_t started = path_clock(c);
        rill_job_do(job, worker, span.begin, span.end);
        note_run(c, worker, domain, span, started);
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
    const uint32_t domain = domain_of(c, worker, team);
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
    join_up(c, worker, team, NULL);
    return false;
}

static rill_status fill_queues(crew *c, uint64_t begin, rill_fork_shape shape) {
    const rill_job *const job = c->job;
    const rill_segment *const segment = job->segment;
    const bool split = c->placed && !job->in_order;
    rill_layout layout = {0};
    rill_status status = split && segment ? rill_source_layout(segment->source, &layout) : RILL_OK;
    const rill_cuts cuts = {.begin = begin,
                            .end = job->end,
                            .grain = rill_job_cuts(job),
                            .layout = split ? &layout : NULL,
                            .seamed =
                                segment && segment->source->ops->seam ? segment->source : NULL,
                            .first = segment ? segment->first : 0,
                            .start = job->begin,
                            .any_cut = job->any_cut};
    if (!status)
        status = shape.kind == RILL_FORK_DIRECT
                     ? rill_queues_by_block(&c->queues, cuts, shape.tasks)
                     : rill_queues_by_domain(&c->queues, cuts);
    rill_layout_free(&layout);
    return status;
}

static rill_status prepare(crew *c, uint64_t begin, rill_fork_shape shape) {
    rill_job *const job = c->job;
    rill_status status = rill_run_hire(job->run);
    const uint32_t domains = job->run->tallies.domains;
    const bool brief = shape.kind == RILL_FORK_DIRECT;
    c->placed = domains > 1;
    if (!status && !rill_roster_open(&c->roster, shape.tasks, brief ? 0 : domains))
        status = RILL_ERR_NO_MEMORY;
    if (!status && job->joining) status = job->joining->prepare(job, brief);
    return status ? status : fill_queues(c, begin, shape);
}

uint64_t rill_job_fork(rill_job *job, uint64_t begin, rill_fork_shape shape, uint64_t expected) {
    const uint64_t started = rill_now();
    const double claims = (double)rill_most(expected, LEAST_CLAIM) / LEAST_CLAIM;
    crew c = {.job = job,
              .profiled = rill_gauge_current() != NULL,
              .least = (uint64_t)((double)(job->end - begin) / claims) + 1,
              .vain_looks = 2 + (uint32_t)(expected / WORK_PER_LOOK) / shape.tasks};
    uint64_t busy = 0;
    const rill_status status = prepare(&c, begin, shape);
    if (status) {
        rill_job_fail(job, begin, status);
    } else {
        rill_task_fn *const body =
            shape.kind == RILL_FORK_DIRECT ? work_in_blocks : work_in_domains;
        const uint32_t tasks = rill_profile_fork(shape, body, &c);
        busy = rill_shifts_end(job, tasks);
        rill_fork_measured(shape.kind, shape.team, busy, rill_now() - started - busy / tasks);
    }
    rill_roster_close(&c.roster);
    rill_queues_free(&c.queues);
    return busy;
}

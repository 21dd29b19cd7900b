#include "exec/job.h"

#include "base/clock.h"
#include "exec/leaves.h"
#include "exec/profile.h"
#include "numa/topology.h"

enum {
    /* In nanoseconds. A warm fork costs 1 to 5 microseconds, and a claim about 0.1. */
    WORTH_A_FORK = 20000,
    RUN_TIME = 200000,
    REPORT_EVERY = 100000000,
    /* Even the cheapest elements are worth a fork in this number. */
    SURELY_WORTH_A_FORK = 1 << 18,
    /* A rate measured on fewer elements is mostly the cost of starting. */
    SOUND_SAMPLE = 1024,
    /* Work that was cheap the last time is timed on this fraction of it, and not from 1 up. */
    KNOWN_SAMPLE = 16
};

/* Work that this thread has seen to be too cheap for a fork, by signature and rough length. */
static _Thread_local uintptr_t known_cheap[16];

static uintptr_t *cheap_entry(uintptr_t signature) {
    return &known_cheap[signature * 0x9e3779b97f4a7c15U >> 60];
}

static void lower_bound(rill_job *job, uint64_t bound) {
    uint64_t old = atomic_load(&job->bound);
    while (bound < old && !atomic_compare_exchange_weak(&job->bound, &old, bound)) {
    }
}

void rill_job_stop_after(rill_job *job, uint64_t begin) {
    lower_bound(job, begin + 1);
}

void rill_job_cancel(rill_job *job) {
    job->cancelled = true;
    job->bound = 0;
}

static void fail(rill_job *job, uint64_t begin, rill_status status) {
    (void)pthread_mutex_lock(&job->lock);
    if (!job->failure.status || begin < job->failed_at) {
        rill_failure_keep(&job->failure, status);
        job->failed_at = begin;
    }
    (void)pthread_mutex_unlock(&job->lock);
    rill_job_stop_after(job, begin);
}

static bool visible(const rill_job *job) {
    return job->segment && !job->segment->internal;
}

static uint64_t leaves_in(const rill_job *job, uint64_t begin, uint64_t end) {
    return rill_leaf_at(job->grain, end - 1) - rill_leaf_at(job->grain, begin) + 1;
}

static void count_alone(const rill_job *job) {
    const uint64_t end = rill_run_worker(job->run, 0)->run_end;
    if (!visible(job) || end == job->begin) return;
    job->run->tallies.leaves_alone += leaves_in(job, job->begin, end);
    job->run->tallies.elements_alone += end - job->begin;
}

static void count_run(const rill_job *job, uint32_t worker, uint32_t domain, rill_span span) {
    span.end = rill_run_worker(job->run, worker)->run_end;
    const uint64_t n = span.end - span.begin;
    if (!visible(job) || !n) return;
    rill_tallies_add(&job->run->tallies, worker, domain,
                     (rill_tally){.leaves = leaves_in(job, span.begin, span.end),
                                  .elements = n,
                                  .placed = span.home == RILL_NO_DOMAIN ? 0 : n,
                                  .home = span.home == (int32_t)domain ? n : 0});
}

static void report_progress(rill_job *job, uint64_t indexes, uint64_t now) {
    const rill_settings *const settings = &job->run->settings;
    if (!settings->progress || !visible(job)) return;
    job->done += indexes;
    if (pthread_mutex_trylock(&job->lock) != 0) return;
    if (now >= job->report_due) {
        const bool known = job->segment->source->flags & (RILL_FLAG_INDEXED | RILL_FLAG_SIZED);
        settings->progress(settings->progress_context, job->begin + job->done,
                           known ? job->end : 0);
        job->report_due = now + REPORT_EVERY;
    }
    (void)pthread_mutex_unlock(&job->lock);
}

static void do_run(rill_job *job, uint32_t worker, rill_span range) {
    rill_worker *const w = rill_run_worker(job->run, worker);
    w->origin = range.begin;
    w->run_end = range.end;
    w->delivered = 0;
    const rill_status status = job->work(job, worker, range.begin, range.end);
    if (status) fail(job, range.begin, status);
}

/* A worker's clock, and the length that its next run should have to last about RUN_TIME. */
typedef struct pace {
    uint64_t started;
    uint64_t now;
    uint64_t span;
} pace;

static pace start_pace(void) {
    const uint64_t now = rill_now();
    return (pace){now, now, 1};
}

static void do_timed_run(rill_job *job, uint32_t worker, rill_span range, pace *p) {
    do_run(job, worker, range);
    const uint64_t length = range.end - range.begin;
    const uint64_t now = rill_now();
    const uint64_t took = now - p->now;
    p->now = now;
    if (took > RUN_TIME)
        p->span = length / rill_divide_up(took, RUN_TIME) + 1;
    else
        p->span = rill_mul_saturating(length, took < RUN_TIME / 8   ? 4
                                              : took < RUN_TIME / 2 ? 2
                                                                    : 1);
    report_progress(job, rill_run_worker(job->run, worker)->run_end - range.begin, now);
}

static bool claim_and_work(void *context, uint32_t worker, uint32_t team) {
    rill_job *const job = context;
    pace p = start_pace();
    job->run->tallies.tasks_started++;
    for (;;) {
        /* Asked afresh for each run, as an unbound thread may have moved. */
        const uint32_t domain = rill_domain_here(worker, team);
        rill_span span;
        if (!rill_queues_claim(&job->queues, domain, p.span, team, job->bound, &span)) break;
        /* With one domain there is nothing to bind to. */
        if (job->run->tallies.domains > 1)
            rill_arena_move(&rill_run_worker(job->run, worker)->arena, (int32_t)domain);
        do_timed_run(job, worker, span, &p);
        count_run(job, worker, domain, span);
    }
    job->busy += p.now - p.started;
    return job->cancelled;
}

static rill_status fill_queues(rill_job *job, uint64_t begin) {
    const rill_segment *const segment = job->segment;
    const bool split = !job->in_order && rill_domain_count() > 1;
    rill_layout layout = {0};
    rill_status status = split && segment ? rill_source_layout(segment->source, &layout) : RILL_OK;
    if (!status)
        status = rill_queues_fill(&job->queues, begin, job->end, job->grain, split ? &layout : NULL,
                                  segment ? segment->first : 0);
    rill_layout_free(&layout);
    return status;
}

static void fork_from(rill_job *job, uint64_t begin) {
    rill_run *const run = job->run;
    rill_status status = rill_run_hire(run);
    if (!status) status = fill_queues(job, begin);
    if (status) {
        fail(job, begin, status);
    } else {
        const uint32_t tasks = rill_profile_fork(run->team, claim_and_work, job);
        run->tallies.tasks += tasks;
        run->tallies.workers = (uint32_t)rill_most(run->tallies.workers, tasks);
    }
    rill_queues_free(&job->queues);
}

static bool worth_a_fork(const rill_job *job, uint64_t next, uint64_t elapsed) {
    const uint64_t done = next - job->begin;
    const uint64_t left = job->end - next;
    if (job->alone || left < 2) return false;
    if (elapsed < WORTH_A_FORK && (job->searching || done < SOUND_SAMPLE)) return false;
    return (rill_uint128)elapsed * left >= (rill_uint128)WORTH_A_FORK * done;
}

/* Works alone until the rest looks worth a fork. Returns the first index that is left. */
static uint64_t work_alone(rill_job *job, bool was_cheap) {
    pace p = start_pace();
    uint64_t next = job->begin;
    if (was_cheap) p.span += (job->end - next) / KNOWN_SAMPLE;
    while (next < job->end && rill_job_needs(job, next)) {
        const uint64_t end = rill_run_end(job->grain, next, p.span, job->end);
        do_timed_run(job, 0, (rill_span){next, end, RILL_NO_DOMAIN}, &p);
        next = end;
        if (worth_a_fork(job, next, p.now - p.started)) break;
        if (was_cheap && p.now - p.started < WORTH_A_FORK / KNOWN_SAMPLE) p.span = UINT64_MAX;
    }
    job->busy = p.now - p.started;
    count_alone(job);
    return next;
}

/* Timing one of very few costly elements would give up much of the speed-up, so a few elements of
 * the caller's own code fork at once unless they were cheap the last time. */
static void schedule(rill_job *job) {
    const rill_run *const run = job->run;
    const uint64_t extent = job->end - job->begin;
    job->alone |= run->team == 1 || rill_run_end(job->grain, job->begin, 1, job->end) == job->end;
    const bool alone = job->alone;
    if (alone && !(run->settings.progress && visible(job))) {
        do_run(job, 0, (rill_span){job->begin, job->end, RILL_NO_DOMAIN});
        count_alone(job);
        return;
    }
    const uintptr_t signature = run->signature + ((uintptr_t)rill_floor_log2(extent) << 56) + 1;
    uintptr_t *const cheap = cheap_entry(signature);
    const bool memorable = !alone && visible(job);
    const bool was_cheap = memorable && *cheap == signature;
    const bool few = memorable && run->signature && extent <= 2 * (uint64_t)run->team;
    const bool at_once =
        !alone &&
        (job->grain || (extent >= SURELY_WORTH_A_FORK && !job->searching) || (few && !was_cheap));
    const uint64_t next = at_once ? job->begin : work_alone(job, was_cheap && !job->searching);
    if (next < job->end && rill_job_needs(job, next)) fork_from(job, next);
    if (memorable) *cheap = job->busy < WORTH_A_FORK && job->bound == UINT64_MAX ? signature : 0;
}

rill_status rill_job_run(rill_job *job) {
    /* A relay runs jobs from inside the calling worker's run of another. */
    rill_worker *const caller = rill_run_worker(job->run, 0);
    const rill_worker outer = *caller;
    job->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    atomic_init(&job->bound, UINT64_MAX);
    if (job->run->settings.progress) job->report_due = rill_now() + REPORT_EVERY;
    if (job->begin < job->end) schedule(job);
    caller->origin = outer.origin;
    caller->run_end = outer.run_end;
    caller->delivered = outer.delivered;
    const rill_status status =
        job->failed_at < job->bound ? rill_failure_report(&job->failure) : RILL_OK;
    rill_failure_clear(&job->failure);
    return status;
}

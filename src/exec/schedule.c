/* Whether a job forks, and when. */
#include "exec/costs.h"
#include "exec/forked.h"
#include "exec/leaves.h"
#include "exec/pace.h"
#include "exec/profile.h"

enum {
    /* Even the cheapest elements are worth a fork in this number, if its threshold is at most so
     * many nanoseconds. */
    SURELY_WORTH_A_FORK = 1 << 18,
    ORDINARY_FORK = 100000,
    /* A rate measured on fewer elements is mostly the cost of starting. */
    SOUND_SAMPLE = 1024,
    /* The caller's code that was cheap the last time is timed on this fraction of its elements. */
    KNOWN_SAMPLE = 16,
    /* Nanoseconds a worker. In a longer job, tasks and their growing claims cost next to nothing.
     */
    BRIEF = 500000,
    SLOW_START = 10000, /* likewise: the most that starting should take */
    RETIME_EVERY = 256,
    TIME_CHEAP_EVERY = 17 /* a prime, so as not to keep step with a solver's loop */
};

/* What is known of a job as it starts. */
typedef struct outlook {
    bool known;
    uint64_t expected; /* if it is known: its nanoseconds on one thread */
    rill_fork_kind kind;
    uint64_t threshold;
} outlook;

static outlook look_ahead(const rill_job *job, rill_cost *cost) {
    const uint32_t team = job->run->team;
    outlook o = {.known = cost->key && rill_cost_recall(cost), .kind = RILL_FORK_TREE};
    o.expected = (uint64_t)(int64_t)(cost->rate * (float)(int64_t)(job->end - job->begin));
    if (o.known && o.expected < (uint64_t)BRIEF * team && !job->searching &&
        !rill_job_reports(job) && rill_may_fork_directly())
        o.kind = RILL_FORK_DIRECT;
    o.threshold = rill_fork_threshold(o.kind, team);
    return o;
}

/* Each worker's start counts as work, so a job that is shared can look worth sharing for that
 * reason alone. If its shares are that small, it is now and then timed afresh. */
static bool in_doubt(const rill_job *job, const outlook *o, uint32_t forks) {
    return forks % RETIME_EVERY == 2 && o->expected < (uint64_t)SLOW_START * job->run->team;
}

static bool is_surely_long(const rill_job *job, const outlook *o) {
    return (job->end - job->begin) / SURELY_WORTH_A_FORK >=
           rill_divide_up(o->threshold, ORDINARY_FORK);
}

static bool forks_at_once(const rill_job *job, const outlook *o, rill_cost cost) {
    const uint64_t extent = job->end - job->begin;
    if (job->alone) return false;
    if (job->grain || job->pays || (is_surely_long(job, o) && !job->searching)) return true;
    if (o->known && (o->expected < o->threshold || in_doubt(job, o, cost.forks))) return false;
    /* Timing one of very few costly elements would give up much of the speed-up. */
    const bool few = cost.key && job->run->signature && extent <= 2 * (uint64_t)job->run->team;
    return few || (o->known && !job->searching);
}

static void count_alone(const rill_job *job) {
    const uint64_t end = rill_run_worker(job->run, 0)->run_end;
    if (!rill_job_visible(job)) return;
    job->run->tallies.leaves_alone += rill_leaves_starting(job->grain, job->begin, end);
    job->run->tallies.elements_alone += end - job->begin;
}

/* Judges by the run [begin, next), which has just taken `took`. */
static bool rest_is_worth_a_fork(const rill_job *job, const outlook *o, const rill_pace *p,
                                 uint64_t begin, uint64_t next, uint64_t took) {
    const uint64_t left = job->end - next;
    const bool unsound = job->searching || next - job->begin < SOUND_SAMPLE;
    if (job->alone || left < 2 || (unsound && p->now - p->started < o->threshold)) return false;
    return (rill_uint128)took * left >= (rill_uint128)o->threshold * (next - begin);
}

/* Where a run of about `span` ends. A job that cannot fork has no use for runs under a leaf. */
static uint64_t run_end(const rill_job *job, uint64_t begin, uint64_t span) {
    return job->any_cut && !job->alone ? rill_free_run_end(begin, span, job->end)
                                       : rill_run_end(job->grain, begin, span, job->end);
}

/* Works alone until the rest looks worth a fork. Returns the first index that is left. */
static uint64_t work_alone(rill_job *job, const outlook *o, uint64_t *busy) {
    const bool was_cheap = o->known && o->expected < o->threshold && !job->searching;
    uint64_t next = job->begin;
    rill_pace p = rill_pace_start();
    /* The caller's code may cost anything with another context, but rill's own does not. */
    if (was_cheap) p.span += (job->end - next) / (job->run->signature ? KNOWN_SAMPLE : 1);
    while (next < job->end && rill_job_needs(job, next)) {
        const uint64_t begin = next;
        const uint64_t before = p.now;
        next = run_end(job, begin, p.span);
        rill_job_do_timed(job, 0, begin, next, &p);
        if (was_cheap && p.now - p.started < o->threshold / 4)
            p.span = UINT64_MAX;
        else if (rest_is_worth_a_fork(job, o, &p, begin, next, p.now - before))
            break;
    }
    *busy = p.now - p.started;
    count_alone(job);
    return next;
}

/* Work is known by its signature and its rough length. */
static uint64_t key_of(const rill_job *job) {
    if (job->alone || !rill_job_visible(job)) return 0;
    return (job->signature + rill_floor_log2(job->end - job->begin)) << 1 | 1;
}

static void work_untimed(rill_job *job) {
    rill_job_do(job, 0, job->begin, job->end);
    count_alone(job);
}

/* Reading the clock costs as much as hundreds of the cheapest elements. */
static bool needs_no_timing(const rill_job *job, const outlook *o) {
    static _Thread_local uint32_t calls;
    return o->known && o->expected < o->threshold / 2 && !job->run->signature && !job->grain &&
           !is_surely_long(job, o) && !job->searching && !rill_job_reports(job) &&
           ++calls % TIME_CHEAP_EVERY;
}

/* Under a grain the caller has asked for the fork, and a new job may cost anything. */
static rill_fork_shape shape_of(const rill_job *job, const outlook *o, uint64_t busy) {
    const uint32_t team = job->run->team;
    const bool trusted = o->kind == RILL_FORK_DIRECT && !job->grain && busy < o->expected;
    return (rill_fork_shape){o->kind, team, trusted ? rill_fork_workers(team, o->expected) : team};
}

static void schedule(rill_job *job) {
    rill_cost cost = {.key = key_of(job)};
    const outlook o = look_ahead(job, &cost);
    if (needs_no_timing(job, &o)) {
        work_untimed(job);
        return;
    }
    uint64_t busy = 0;
    const uint64_t next = forks_at_once(job, &o, cost) ? job->begin : work_alone(job, &o, &busy);
    const bool forks = next < job->end && rill_job_needs(job, next);
    if (forks)
        busy += rill_job_fork(job, next, shape_of(job, &o, busy), o.expected);
    else if (!job->alone)
        rill_fork_forgone(o.kind, job->run->team, busy);
    /* A job that stopped early says nothing of what all of it costs. */
    if (!cost.key || job->bound != UINT64_MAX) return;
    cost.rate = (float)(int64_t)busy / (float)(int64_t)(job->end - job->begin);
    cost.forks = forks ? cost.forks + 1 : 0;
    rill_cost_note(cost);
}

static void tell_profile(const rill_job *job) {
    if (job->any_cut || job->alone || job->run->team == 1 || !rill_gauge_current()) return;
    rill_profile_leaves(job->end - job->begin, rill_largest_leaf(job->grain, job->begin, job->end));
}

static void start(rill_job *job) {
    if (job->run->consumer && rill_job_visible(job)) tell_profile(job);
    job->alone |= job->run->team == 1 || run_end(job, job->begin, 1) == job->end;
    if (job->alone && !rill_job_reports(job))
        work_untimed(job);
    else
        schedule(job);
}

rill_status rill_job_run(rill_job *job) {
    /* A relay runs jobs from inside the calling worker's run of another. */
    rill_worker *const caller = rill_run_worker(job->run, 0);
    const uint64_t origin = caller->origin;
    const uint64_t run_end = caller->run_end;
    const uint64_t delivered = caller->delivered;
    job->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    atomic_init(&job->bound, UINT64_MAX);
    if (job->run->settings.progress && !job->report_due)
        job->report_due = rill_now() + RILL_REPORT_EVERY;
    if (job->begin < job->end) start(job);
    caller->origin = origin;
    caller->run_end = run_end;
    caller->delivered = delivered;
    if (!job->failure.status) return RILL_OK;
    const rill_status status =
        job->failed_at < job->bound ? rill_failure_report(&job->failure) : RILL_OK;
    rill_failure_clear(&job->failure);
    return status;
}

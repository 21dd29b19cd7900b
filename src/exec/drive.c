#include "exec/drive.h"

#include "base/mix.h"
#include "base/zero.h"
#include "exec/climb.h"
#include "exec/feed.h"
#include "exec/leaves.h"
#include "exec/share.h"

typedef struct driver {
    rill_venture venture;
    rill_share **shares; /* by worker; null until it has work, and once it has been absorbed */
    uint32_t team;
    rill_meter *meter;   /* of what the collector works for, if that is profiled */
    bool several;        /* jobs may be needed, so the shares outlast each */
    _Atomic bool failed; /* a run has, so that combining is likely to be in vain */
    rill_ledge *ledges;  /* for the shares of several jobs */
} driver;

static rill_status work(rill_job *job, uint32_t number, uint64_t begin, uint64_t end) {
    driver *const d = job->context;
    rill_worker *const worker = rill_run_worker(job->run, number);
    rill_share **const s = &d->shares[number];
    rill_status status = *s ? RILL_OK : rill_share_open(&d->venture, worker, s);
    if (!status) status = rill_share_pour(&d->venture, *s, job, begin, end);
    if (status) d->failed = true;
    if (d->meter) d->meter->in += worker->delivered;
    return status;
}

/* The workers of a single brief job have their neighbours' subtotals next to them in the tree. */
static rill_status prepare(rill_job *job, bool brief) {
    driver *const d = job->context;
    rill_venture *const v = &d->venture;
    if (v->collector->merging < RILL_MERGE_IN_ORDER || (brief && !d->several)) return RILL_OK;
    return rill_junction_open(&v->junction, v->collector, job->run->team);
}

static void retire(void *context, uint32_t worker) {
    driver *const d = context;
    if (d->shares[worker] && !d->failed) rill_share_retire(&d->venture, d->shares[worker]);
}

static void absorb(void *context, uint32_t worker, uint32_t other) {
    driver *const d = context;
    rill_share *const s = d->shares[other];
    if (!s || d->failed) return;
    d->shares[other] = NULL;
    if (d->shares[worker])
        rill_share_absorb(d->shares[worker], s);
    else
        d->shares[worker] = s;
}

static const rill_job_joining last_job = {prepare, retire, absorb};
static const rill_job_joining one_of_several = {.prepare = prepare};

/* rill's own stages and collectors count too, as they differ in cost no less than the caller's. */
static uint64_t signature_of(const rill_run *run, const driver *d) {
    const rill_segment *const segment = d->venture.segment;
    uint64_t signature = rill_mix(run->signature, (uintptr_t)segment->source->ops);
    signature = rill_mix(signature, rill_collector_digest(d->venture.collector));
    for (size_t i = 0; i < segment->stage_count; i++)
        signature = rill_mix(signature, (uintptr_t)segment->stages[i]->ops);
    return signature;
}

static uint64_t grain_of(const rill_run *run, const rill_segment *segment) {
    return segment->source->flags & RILL_FLAG_COARSE ? 1 : run->settings.grain;
}

static bool cuts_anywhere(const rill_run *run, const rill_segment *segment,
                          const rill_collector *c) {
    return c->merging != RILL_MERGE_BY_LEAF && !segment->source->ops->whole_leaves &&
           !run->settings.grain;
}

static void describe_job(rill_job *job, rill_run *run, driver *d, uint64_t begin, uint64_t end) {
    const rill_segment *const segment = d->venture.segment;
    const rill_stopping stopping = d->venture.collector->stopping;
    /* Without data to be near, a search is promptest from the start. */
    const bool has_data = segment->source->followed_count || segment->source->ops->layout;
    rill_zero(job, sizeof *job);
    job->run = run;
    job->work = work;
    job->context = d;
    job->joining = d->several ? &one_of_several : &last_job;
    job->segment = segment;
    job->begin = begin;
    /* Over no elements a chain in order still runs, for its sinks to end. */
    job->end = segment->in_order ? rill_most(end, 1) : end;
    job->grain = grain_of(run, segment);
    job->signature = run->team > 1 ? signature_of(run, d) : 0;
    job->any_cut = cuts_anywhere(run, segment, d->venture.collector);
    job->alone = segment->in_order;
    job->searching = stopping != RILL_STOP_NEVER;
    job->in_order = stopping == RILL_STOP_AT_FIRST || (stopping && !has_data);
}

/* Sets *end for the job that starts at `begin`. */
static rill_status start_round(const driver *d, const rill_feed *feed, uint64_t grain,
                               uint64_t begin, uint64_t *end) {
    const rill_collector *const c = d->venture.collector;
    uint64_t length = 1;
    *end = feed->end;
    if (!c->ops->start_round) return RILL_OK;
    const rill_status status = c->ops->start_round(c, d->venture.state, begin, &length);
    if (!feed->windowed) *end = rill_run_end(grain, begin, length, feed->end);
    return status ? rill_fail_within(status, "%s", c->name) : RILL_OK;
}

static rill_status run_jobs(rill_run *run, driver *d, rill_feed *feed) {
    uint64_t report_due = 0;
    for (uint64_t begin = 0, end;; begin = end) {
        rill_status status = begin == feed->end ? rill_feed_next(feed) : RILL_OK;
        if (status || (feed->windowed && feed->begin == feed->end)) return status;
        status = start_round(d, feed, grain_of(run, d->venture.segment), begin, &end);
        if (status) return status;
        rill_job job;
        describe_job(&job, run, d, begin, end);
        job.pays = feed->windowed && feed->turns.shared;
        job.report_due = report_due;
        status = rill_job_run(&job);
        if (status || (!feed->windowed && end == feed->end) || job.bound != UINT64_MAX)
            return status;
        report_due = job.report_due;
        end = rill_least(end, feed->end);
    }
}

static void meet(void *context, void *own, void *other, bool before) {
    const driver *const d = context;
    (void)before;
    absorb(context, (uint32_t)((rill_share **)own - d->shares),
           (uint32_t)((rill_share **)other - d->shares));
}

static rill_status climb_for(void *context, uint32_t worker, uint64_t index) {
    driver *const d = context;
    (void)worker;
    retire(d, (uint32_t)index);
    (void)rill_climb(d->ledges, (uint32_t)index, d->team,
                     &(rill_climber){(void *)&d->shares[index], meet, d});
    return RILL_OK;
}

/* No job knew that it was the last, so the shares of several meet in a fork of their own. */
static rill_status meet_afterwards(rill_run *run, driver *d) {
    uint32_t shares = 0;
    for (uint32_t i = 0; i < d->team; i++) shares += d->shares[i] != NULL;
    if (shares <= 2) return RILL_OK;
    d->ledges = rill_arena_zeroed(&run->caller.worker.arena, d->team * sizeof(rill_ledge), 1);
    return d->ledges ? rill_parallel_for(run, d->team, climb_for, d) : RILL_ERR_NO_MEMORY;
}

/* Gives the one state of all the elements. As a rule the tasks have left just one share. */
static rill_status final_state(rill_run *run, driver *d, void **state) {
    /* Any failure was in a run that proved needless. */
    atomic_store_explicit(&d->failed, false, memory_order_relaxed);
    rill_status status = d->several ? meet_afterwards(run, d) : RILL_OK;
    if (status) return status;
    retire(d, 0);
    for (uint32_t i = 1; i < d->team; i++) {
        retire(d, i);
        absorb(d, 0, i);
    }
    rill_share *const all = d->shares[0];
    if (!all) return RILL_OK;
    if (all->failure.status) return rill_failure_report(&all->failure);
    if (d->venture.collector->merging == RILL_MERGE_ANY_ORDER)
        return rill_state_absorb(d->venture.collector, state, &all->subtotal.state);
    status = rill_junction_close(&d->venture.junction, &all->kept);
    return status ? status : rill_join_finish(&all->kept, state);
}

/* Finishes *state, which is null if no element arrived. */
static rill_status finish(const rill_collector *c, void **state, void *result) {
    rill_status status = *state ? RILL_OK : rill_state_new(c, state);
    if (status) return status;
    status = c->ops->finish(c, *state, result);
    return status ? rill_fail_within(status, "%s", c->name) : RILL_OK;
}

static void clean_up(driver *d) {
    for (uint32_t i = 0; i < d->team; i++)
        if (d->shares[i]) rill_share_close(d->shares[i]);
    (void)rill_junction_close(&d->venture.junction, NULL);
    rill_state_free(d->venture.collector, d->venture.state);
}

static void open_driver(driver *d, const rill_run *run, const rill_segment *segment,
                        const rill_collector *c, rill_share **only) {
    rill_zero(d, sizeof *d);
    d->venture.segment = segment;
    d->venture.collector = c;
    d->shares = only;
    d->team = 1;
    d->meter = segment->internal ? NULL : run->consumer;
    if (d->meter) d->meter->passes++;
}

rill_status rill_drive(rill_run *run, const rill_segment *segment, const rill_collector *c,
                       void *result) {
    rill_feed feed;
    driver d;
    rill_share *only = NULL;
    open_driver(&d, run, segment, c, &only);
    d.venture.segment = &feed.segment;
    d.team = run->team;
    if (d.team > 1)
        d.shares = rill_arena_zeroed(&run->caller.worker.arena, d.team * sizeof(rill_share *), 1);
    if (!d.shares) return RILL_ERR_NO_MEMORY;

    void **const state = &d.venture.state;
    rill_status status = rill_feed_open(&feed, run, segment, c->merging == RILL_MERGE_BY_LEAF);
    d.several = feed.windowed || c->ops->start_round;
    if (!status && c->merging == RILL_MERGE_SHARED) status = rill_state_new(c, state);
    if (!status) status = run_jobs(run, &d, &feed);
    if (!status) status = final_state(run, &d, state);
    if (!status) status = finish(c, state, result);
    clean_up(&d);
    rill_feed_close(&feed);
    return status;
}

rill_status rill_drive_block(rill_run *run, const rill_segment *segment, uint32_t blocks,
                             uint32_t block, rill_join *join) {
    const rill_collector *const c = join->collector;
    const uint64_t grain = cuts_anywhere(run, segment, c) ? 1 : grain_of(run, segment);
    rill_share *only = NULL;
    driver d;
    rill_job job;
    open_driver(&d, run, segment, c, &only);
    describe_job(&job, run, &d, rill_block_start(grain, 0, segment->extent, blocks, block),
                 rill_block_start(grain, 0, segment->extent, blocks, block + 1));
    rill_status status = rill_job_run(&job);
    if (!status && only && c->merging == RILL_MERGE_ANY_ORDER)
        only->subtotal = (rill_subtotal){job.begin, job.end, only->subtotal.state};
    if (!status && only) status = rill_share_hand_in(&d.venture, only);
    if (!status && only) status = rill_join_take(join, &only->kept);
    clean_up(&d);
    return status;
}

rill_status rill_drive_finish(rill_join *join, void *result) {
    void *state = NULL;
    rill_status status = rill_join_finish(join, &state);
    if (!status) status = finish(join->collector, &state, result);
    rill_state_free(join->collector, state);
    return status;
}

rill_status rill_drive_count(rill_run *run, uint64_t count, const rill_collector *c, void *result) {
    const rill_batch all = {.count = count};
    void *state = NULL;
    rill_status status = rill_state_new(c, &state);
    if (!status) status = c->ops->accumulate(c, state, &all, rill_run_worker(run, 0));
    if (!status) status = finish(c, &state, result);
    rill_state_free(c, state);
    return status;
}

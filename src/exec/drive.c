#include "exec/drive.h"

#include "base/mix.h"
#include "base/zero.h"
#include "exec/feed.h"
#include "exec/job.h"
#include "exec/join.h"
#include "exec/leaves.h"

/* One worker's share of the work. It lives in that worker's arena. */
typedef struct share {
    rill_chain chain;
    rill_worker *worker;
    rill_job *job;
    void **state;   /* where the elements go now */
    rill_part part; /* what it is filling now */
    rill_join done; /* under RILL_MERGE_BY_LEAF, the leaves just before that */
} share;

typedef struct driver {
    const rill_segment *segment;
    const rill_collector *collector;
    share **shares; /* by worker; null until that worker has work */
    void *state;    /* the shared state, and at the end the final one */
    rill_join join;
    rill_meter *meter; /* of what the collector works for, if that is profiled */
} driver;

/* Adds a batch to the share's state, which is made when the first element arrives. */
static inline rill_status deliver(void *context, const rill_batch *batch, bool *enough) {
    share *const s = context;
    rill_worker *const worker = s->worker;
    const rill_collector *const c = ((const driver *)s->job->context)->collector;
    *enough = !rill_job_needs(s->job, worker->origin);
    if (!batch->count) return RILL_OK;
    rill_status status = *s->state ? RILL_OK : rill_join_new_state(&s->done, s->state);
    if (status) return status;
    const size_t kept = rill_kept(worker, batch);
    status = c->ops->accumulate(c, *s->state, batch, worker);
    if (status) return rill_fail_within(status, "%s", c->name);
    worker->delivered += kept;
    if (worker->satisfied && c->stopping == RILL_STOP_AT_ANY) rill_job_cancel(s->job);
    if (worker->satisfied) rill_job_stop_after(s->job, worker->origin);
    *enough |= worker->satisfied;
    return RILL_OK;
}

static rill_status open_share(driver *d, rill_worker *worker, share **out) {
    share *const s = rill_arena_zeroed(&worker->arena, sizeof *s, _Alignof(share));
    if (!s) return RILL_ERR_NO_MEMORY;
    s->worker = worker;
    s->done.collector = d->collector;
    const rill_status status = rill_chain_open(&s->chain, d->segment, worker, deliver, s);
    if (status)
        rill_chain_close(&s->chain);
    else
        *out = s;
    return status;
}

static bool goes_on(const share *s) {
    return !s->worker->satisfied && rill_job_needs(s->job, s->worker->origin);
}

static inline __attribute__((always_inline)) rill_status pour(share *s, void **state,
                                                              uint64_t begin, uint64_t end) {
    rill_status status = RILL_OK;
    s->state = state;
    rill_chain_seek(&s->chain, begin, end);
    while (!status && !rill_chain_idle(&s->chain) && goes_on(s)) {
        rill_batch batch;
        bool enough;
        status = rill_chain_step(&s->chain, &batch);
        if (!status && batch.count) status = deliver(s, &batch, &enough);
    }
    return status;
}

/* Returns the share's finished part, and starts an empty one after it. */
static rill_part next_part(share *s) {
    const rill_part part = s->part;
    s->part = (rill_part){part.end, part.end, NULL};
    return part;
}

static rill_status hand_in_all(share *s, rill_join *join) {
    const rill_part part = next_part(s);
    const rill_status status = part.first < part.end ? rill_join_add(join, part) : RILL_OK;
    return status ? status : rill_join_take(join, &s->done);
}

static rill_status pour_in_order(driver *d, share *s, uint64_t begin, uint64_t end) {
    const uint64_t grain = s->job->grain;
    const bool by_leaf = d->collector->merging == RILL_MERGE_BY_LEAF;
    const uint64_t first = by_leaf ? rill_leaf_at(grain, begin) : begin;
    rill_status status = RILL_OK;
    if (first != s->part.end) {
        status = hand_in_all(s, &d->join);
        s->part.first = s->part.end = first;
    }
    if (!status && !by_leaf) {
        s->part.end = end;
        return pour(s, &s->part.state, begin, end);
    }
    while (!status && begin < end && goes_on(s)) {
        const uint64_t cut = rill_least(begin + rill_leaf_length(grain, begin), end);
        s->part.end++;
        status = pour(s, &s->part.state, begin, cut);
        if (!status) status = rill_join_append(&s->done, next_part(s));
        begin = rill_chain_over(&s->chain) ? end : cut;
    }
    return status;
}

static rill_status work(rill_job *job, uint32_t number, uint64_t begin, uint64_t end) {
    driver *const d = job->context;
    rill_worker *const worker = rill_run_worker(job->run, number);
    rill_status status = d->shares[number] ? RILL_OK : open_share(d, worker, &d->shares[number]);
    if (status) return status;
    share *const s = d->shares[number];
    s->job = job;
    switch (d->collector->merging) {
    case RILL_MERGE_SHARED: status = pour(s, &d->state, begin, end); break;
    case RILL_MERGE_ANY_ORDER: status = pour(s, &s->part.state, begin, end); break;
    default: status = pour_in_order(d, s, begin, end); break;
    }
    if (status && !worker->satisfied) {
        /* The worker may go on to earlier runs, and a failure can leave a state fit only to free.
         */
        rill_state_free(d->collector, s->part.state);
        s->part.state = NULL;
    }
    if (d->meter) d->meter->in += worker->delivered;
    worker->satisfied = false;
    worker->run_end = rill_most(s->chain.reader->next - s->chain.first, begin);
    if (s->chain.stopped || s->chain.reader->exhausted) rill_job_stop_after(job, begin);
    return status;
}

/* rill's own stages and collectors count too, as they differ in cost no less than the caller's. */
static uint64_t signature_of(const rill_run *run, const driver *d) {
    const rill_segment *const segment = d->segment;
    uint64_t signature = rill_mix(run->signature, (uintptr_t)segment->source->ops);
    signature = rill_mix(signature, rill_collector_digest(d->collector));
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
    const rill_source *const source = d->segment->source;
    const rill_stopping stopping = d->collector->stopping;
    /* Without data to be near, a search is promptest from the start. */
    const bool has_data = source->followed_count || source->ops->layout;
    rill_zero(job, sizeof *job);
    job->run = run;
    job->work = work;
    job->context = d;
    job->segment = d->segment;
    job->begin = begin;
    /* Over no elements a chain in order still runs, for its sinks to end. */
    job->end = d->segment->in_order ? rill_most(end, 1) : end;
    job->grain = grain_of(run, d->segment);
    job->signature = run->team > 1 ? signature_of(run, d) : 0;
    job->any_cut = cuts_anywhere(run, d->segment, d->collector);
    job->alone = d->segment->in_order;
    job->searching = stopping != RILL_STOP_NEVER;
    job->in_order = stopping == RILL_STOP_AT_FIRST || (stopping && !has_data);
}

/* Sets *end for the job that starts at `begin`. */
static rill_status start_round(const driver *d, const rill_feed *feed, uint64_t grain,
                               uint64_t begin, uint64_t *end) {
    const rill_collector *const c = d->collector;
    uint64_t length = 1;
    *end = feed->end;
    if (!c->ops->start_round) return RILL_OK;
    const rill_status status = c->ops->start_round(c, d->state, begin, &length);
    if (!feed->windowed) *end = rill_run_end(grain, begin, length, feed->end);
    return status ? rill_fail_within(status, "%s", c->name) : RILL_OK;
}

static rill_status run_jobs(rill_run *run, driver *d, rill_feed *feed) {
    uint64_t report_due = 0;
    for (uint64_t begin = 0, end;; begin = end) {
        rill_status status = begin == feed->end ? rill_feed_next(feed) : RILL_OK;
        if (status || (feed->windowed && feed->begin == feed->end)) return status;
        status = start_round(d, feed, grain_of(run, d->segment), begin, &end);
        if (status) return status;
        rill_job job;
        describe_job(&job, run, d, begin, end);
        job.report_due = report_due;
        status = rill_job_run(&job);
        if (status || (!feed->windowed && end == feed->end) || job.bound != UINT64_MAX)
            return status;
        report_due = job.report_due;
    }
}

/* Leaves the one state of all the elements in d->state. */
static rill_status merge_shares(driver *d, uint32_t workers) {
    rill_status status = RILL_OK;
    for (uint32_t i = 0; i < workers && !status; i++) {
        share *const s = d->shares[i];
        if (!s) continue;
        status = d->collector->merging == RILL_MERGE_ANY_ORDER
                     ? rill_state_absorb(d->collector, &d->state, &s->part.state)
                     : hand_in_all(s, &d->join);
    }
    return status ? status : rill_join_finish(&d->join, &d->state);
}

/* Finishes *state, which is null if no element arrived. */
static rill_status finish(const rill_collector *c, void **state, void *result) {
    rill_status status = *state ? RILL_OK : rill_state_new(c, state);
    if (status) return status;
    status = c->ops->finish(c, *state, result);
    return status ? rill_fail_within(status, "%s", c->name) : RILL_OK;
}

static void clean_up(driver *d, uint32_t workers) {
    for (uint32_t i = 0; i < workers; i++) {
        share *const s = d->shares[i];
        if (!s) continue;
        rill_chain_close(&s->chain);
        rill_state_free(d->collector, s->part.state);
        rill_join_free(&s->done);
    }
    rill_join_free(&d->join);
    rill_state_free(d->collector, d->state);
}

static void open_driver(driver *d, const rill_run *run, const rill_segment *segment,
                        const rill_collector *c, share **shares) {
    rill_zero(d, sizeof *d);
    d->segment = segment;
    d->collector = d->join.collector = c;
    d->shares = shares;
    d->meter = segment->internal ? NULL : run->consumer;
    if (d->meter) d->meter->passes++;
}

rill_status rill_drive(rill_run *run, const rill_segment *segment, const rill_collector *c,
                       void *result) {
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    rill_feed feed;
    driver d;
    share *only = NULL;
    open_driver(&d, run, segment, c, &only);
    d.segment = &feed.segment;
    d.join.lock = &lock;
    if (run->team > 1)
        d.shares = rill_arena_zeroed(&run->caller.worker.arena, run->team * sizeof(share *), 1);
    if (!d.shares) return RILL_ERR_NO_MEMORY;

    rill_status status = rill_feed_open(&feed, run, segment, c->merging == RILL_MERGE_BY_LEAF);
    if (!status && c->merging == RILL_MERGE_SHARED) status = rill_state_new(c, &d.state);
    if (!status) status = run_jobs(run, &d, &feed);
    if (!status) status = merge_shares(&d, run->team);
    if (!status) status = finish(c, &d.state, result);
    clean_up(&d, run->team);
    rill_feed_close(&feed);
    return status;
}

rill_status rill_drive_block(rill_run *run, const rill_segment *segment, uint32_t blocks,
                             uint32_t block, rill_join *join) {
    const rill_collector *const c = join->collector;
    const uint64_t grain = cuts_anywhere(run, segment, c) ? 1 : grain_of(run, segment);
    share *only = NULL;
    driver d;
    rill_job job;
    open_driver(&d, run, segment, c, &only);
    describe_job(&job, run, &d, rill_block_start(grain, 0, segment->extent, blocks, block),
                 rill_block_start(grain, 0, segment->extent, blocks, block + 1));
    rill_status status = rill_job_run(&job);
    if (!status && only && c->merging == RILL_MERGE_ANY_ORDER)
        only->part = (rill_part){job.begin, job.end, only->part.state};
    if (!status && only) status = hand_in_all(only, join);
    clean_up(&d, 1);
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

#include "exec/drive.h"

#include "base/memory.h"
#include "exec/job.h"
#include "exec/join.h"
#include "exec/leaves.h"

/* One worker's share of the work. It lives in that worker's arena. */
typedef struct share {
    rill_chain chain;
    rill_worker *worker;
    rill_part part; /* what it is filling now */
    rill_join done; /* under RILL_MERGE_BY_LEAF, the leaves just before that */
} share;

typedef struct driver {
    const rill_segment *segment;
    const rill_collector *collector;
    share **shares; /* by worker; null until that worker has work */
    void *state;    /* the shared state, and at the end the final one */
    rill_join join;
} driver;

static rill_status open_share(driver *d, rill_worker *worker, share **out) {
    share *const s = rill_arena_zeroed(&worker->arena, sizeof *s, _Alignof(share));
    if (!s) return RILL_ERR_NO_MEMORY;
    s->worker = worker;
    s->done.collector = d->collector;
    const rill_status status = rill_chain_open(&s->chain, d->segment, worker);
    if (status)
        rill_chain_close(&s->chain);
    else
        *out = s;
    return status;
}

/* Runs a range into a state, which is made when the first element arrives. */
static rill_status pour(rill_job *job, share *s, void **state, uint64_t begin, uint64_t end) {
    const rill_collector *const c = ((const driver *)job->context)->collector;
    rill_chain_seek(&s->chain, begin, end);
    while (!rill_chain_idle(&s->chain) && rill_job_needs(job, s->worker->origin)) {
        rill_batch batch;
        rill_status status = rill_chain_step(&s->chain, &batch);
        if (!status && batch.count && !*state) status = rill_state_new(c, state);
        if (status) return status;
        if (!batch.count) continue;
        status = c->ops->accumulate(c, *state, &batch, s->worker);
        if (status) return rill_fail_within(status, "%s", c->name);
        s->worker->delivered += batch.count;
    }
    return RILL_OK;
}

/* Gives the share's finished part to `join`, and starts an empty one after it. */
static rill_status hand_in(share *s, rill_join *join) {
    const rill_part part = s->part;
    s->part = (rill_part){part.end, part.end, NULL};
    return part.first < part.end ? rill_join_add(join, part) : RILL_OK;
}

static rill_status hand_in_all(driver *d, share *s) {
    const rill_status status = hand_in(s, &d->join);
    return status ? status : rill_join_take(&d->join, &s->done);
}

static rill_status pour_in_order(rill_job *job, share *s, uint64_t begin, uint64_t end) {
    driver *const d = job->context;
    const uint64_t first = rill_leaf_at(job->grain, begin);
    rill_status status = RILL_OK;
    if (first != s->part.end) {
        status = hand_in_all(d, s);
        s->part.first = s->part.end = first;
    }
    if (!status && d->collector->merging == RILL_MERGE_IN_ORDER) {
        s->part.end = rill_leaf_at(job->grain, end - 1) + 1;
        return pour(job, s, &s->part.state, begin, end);
    }
    while (!status && begin < end && rill_job_needs(job, s->worker->origin)) {
        const uint64_t cut = rill_least(rill_leaf_start(job->grain, ++s->part.end), end);
        status = pour(job, s, &s->part.state, begin, cut);
        if (!status) status = hand_in(s, &s->done);
        begin = cut;
    }
    return status;
}

static rill_status work(rill_job *job, uint32_t worker, uint64_t begin, uint64_t end) {
    driver *const d = job->context;
    if (!d->shares[worker]) {
        const rill_status status =
            open_share(d, rill_run_worker(job->run, worker), &d->shares[worker]);
        if (status) return status;
    }
    share *const s = d->shares[worker];
    switch (d->collector->merging) {
    case RILL_MERGE_SHARED: return pour(job, s, &d->state, begin, end);
    case RILL_MERGE_ANY_ORDER: return pour(job, s, &s->part.state, begin, end);
    default: return pour_in_order(job, s, begin, end);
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
                     : hand_in_all(d, s);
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

rill_status rill_drive(rill_run *run, const rill_segment *segment, const rill_collector *c,
                       void *result) {
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    driver d = {.segment = segment, .collector = c, .join = {.collector = c, .lock = &lock}};
    d.shares = rill_arena_zeroed(&rill_run_worker(run, 0)->arena, run->team * sizeof(share *), 1);
    if (!d.shares) return RILL_ERR_NO_MEMORY;

    rill_job job = {.run = run,
                    .work = work,
                    .context = &d,
                    .segment = segment,
                    .end = segment->extent,
                    .grain = run->settings.grain};
    rill_status status = c->merging == RILL_MERGE_SHARED ? rill_state_new(c, &d.state) : RILL_OK;
    if (!status) status = rill_job_run(&job);
    if (!status) status = merge_shares(&d, run->team);
    if (!status) status = finish(c, &d.state, result);
    clean_up(&d, run->team);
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

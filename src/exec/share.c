#include "exec/share.h"

#include "exec/leaves.h"

/* Adds a batch to the share's state, which is made when the first element arrives. */
static inline rill_status deliver(void *context, const rill_batch *batch, bool *enough) {
    rill_share *const s = context;
    rill_worker *const worker = s->worker;
    const rill_collector *const c = s->done.collector;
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

rill_status rill_share_open(const rill_venture *v, rill_worker *worker, rill_share **out) {
    rill_share *const s = rill_arena_zeroed(&worker->arena, sizeof *s, _Alignof(rill_share));
    if (!s) return RILL_ERR_NO_MEMORY;
    s->worker = worker;
    s->done.collector = s->kept.collector = v->collector;
    const rill_status status = rill_chain_open(&s->chain, v->segment, worker, deliver, s);
    if (status)
        rill_chain_close(&s->chain);
    else
        *out = s;
    return status;
}

static bool goes_on(const rill_share *s) {
    return !s->worker->satisfied && rill_job_needs(s->job, s->worker->origin);
}

static inline __attribute__((always_inline)) rill_status pour(rill_share *s, void **state,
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

/* Returns the share's finished subtotal, and starts an empty one after it. */
static rill_subtotal next_subtotal(rill_share *s) {
    const rill_subtotal subtotal = s->subtotal;
    s->subtotal = (rill_subtotal){subtotal.end, subtotal.end, NULL};
    return subtotal;
}

rill_status rill_share_hand_in(const rill_venture *v, rill_share *s) {
    const rill_subtotal subtotal = next_subtotal(s);
    const rill_status status =
        subtotal.first < subtotal.end ? rill_join_append(&s->done, subtotal) : RILL_OK;
    if (status) return status;
    return v->junction.posts ? rill_junction_take(&v->junction, &s->done)
                             : rill_join_take(&s->kept, &s->done);
}

static rill_status pour_in_order(const rill_venture *v, rill_share *s, uint64_t begin,
                                 uint64_t end) {
    const uint64_t grain = s->job->grain;
    const bool by_leaf = v->collector->merging == RILL_MERGE_BY_LEAF;
    const uint64_t first = by_leaf ? rill_leaf_at(grain, begin) : begin;
    rill_status status = RILL_OK;
    if (first != s->subtotal.end) {
        status = rill_share_hand_in(v, s);
        s->subtotal.first = s->subtotal.end = first;
    }
    if (!status && !by_leaf) {
        status = pour(s, &s->subtotal.state, begin, end);
        /* A feed may have cut the range short. */
        s->subtotal.end = s->chain.reader->end - s->chain.first;
        return status;
    }
    while (!status && begin < end && goes_on(s)) {
        const uint64_t cut = rill_least(begin + rill_leaf_length(grain, begin), end);
        s->subtotal.end++;
        status = pour(s, &s->subtotal.state, begin, cut);
        if (!status) status = rill_join_append(&s->done, next_subtotal(s));
        begin = rill_chain_over(&s->chain) ? end : cut;
    }
    return status;
}

rill_status rill_share_pour(rill_venture *v, rill_share *s, rill_job *job, uint64_t begin,
                            uint64_t end) {
    rill_worker *const worker = s->worker;
    rill_status status;
    s->job = job;
    switch (v->collector->merging) {
    case RILL_MERGE_SHARED: status = pour(s, &v->state, begin, end); break;
    case RILL_MERGE_ANY_ORDER: status = pour(s, &s->subtotal.state, begin, end); break;
    default: status = pour_in_order(v, s, begin, end); break;
    }
    if (status && !worker->satisfied) {
        /* The worker may go on to earlier runs, and a failed state is fit only to be freed. */
        rill_state_free(v->collector, s->subtotal.state);
        s->subtotal.state = NULL;
    }
    worker->satisfied = false;
    worker->run_end = rill_most(s->chain.reader->next - s->chain.first, begin);
    if (s->chain.stopped || s->chain.reader->exhausted) rill_job_stop_after(job, begin);
    return status;
}

void rill_share_retire(const rill_venture *v, rill_share *s) {
    if (v->collector->merging < RILL_MERGE_IN_ORDER || s->failure.status) return;
    const rill_status status = rill_share_hand_in(v, s);
    if (status) rill_failure_keep(&s->failure, status);
}

static rill_status take_states(rill_share *s, rill_share *other) {
    const rill_collector *const c = s->kept.collector;
    if (other->failure.status) return rill_failure_report(&other->failure);
    return c->merging < RILL_MERGE_IN_ORDER
               ? rill_state_absorb(c, &s->subtotal.state, &other->subtotal.state)
               : rill_join_take(&s->kept, &other->kept);
}

static void free_states(rill_share *s) {
    rill_state_free(s->kept.collector, s->subtotal.state);
    rill_join_free(&s->done);
    rill_join_free(&s->kept);
    if (s->failure.status) rill_failure_clear(&s->failure);
}

void rill_share_absorb(rill_share *s, rill_share *other) {
    const rill_status status = s->failure.status ? RILL_OK : take_states(s, other);
    if (status) rill_failure_keep(&s->failure, status);
    free_states(other);
    rill_share **end = &s->absorbed;
    while (*end) end = &(*end)->absorbed;
    *end = rill_chain_must_close(&other->chain) ? other : other->absorbed;
}

void rill_share_close(rill_share *s) {
    rill_chain_close(&s->chain);
    for (rill_share *open = s->absorbed; open; open = open->absorbed)
        rill_chain_close(&open->chain);
    free_states(s);
}

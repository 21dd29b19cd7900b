#include "ops/distinct/screen.h"

#include "kernels/kernels.h"
#include "pipeline/scratch.h"

enum {
    OVERFLOW = 2, /* quotas */
    REST = 15,    /* batches */
    LEAST_LOT = RILL_BATCH_MAX
};

static void forget_seen(rill_screen *s) {
    rill_hash_index_free(&s->seen);
    s->seen = rill_hash_index_of(rill_distinct_key_type(s->intake->sieve.stage), false);
}

rill_screen *rill_screen_new(rill_intake *intake, rill_worker *worker) {
    rill_screen *const s = rill_arena_alloc(&worker->arena, 1, sizeof *s, _Alignof(rill_screen));
    if (!s) return NULL;
    *s = (rill_screen){.intake = intake, .worker = worker};
    forget_seen(s);
    return rill_recent_open(&s->recent, s->seen.type, &worker->arena) ? NULL : s;
}

/* A worker may take a run that comes before those it has had. Their keys then prove nothing. */
static void start_run(rill_screen *s, uint64_t origin) {
    if (origin < s->origin) {
        rill_recent_forget(&s->recent);
        forget_seen(s);
    }
    s->origin = origin;
    s->run_before = s->in_run;
    s->in_run = 0;
}

/* Even a lot that is nearly empty takes memory. */
static void count_latest(const rill_screen *s) {
    if (s->lots) s->intake->waiting += rill_most(s->lots->count, s->lots->room / 4);
}

static bool can_take(const rill_screen *s, size_t n, const void *lent) {
    const rill_lot *const lot = s->lots;
    if (!lot || lot->origin != s->origin || lot->count + n > lot->room) return false;
    if (lot->own_elements) return !lent;
    return lent == lot->elements + lot->count * s->intake->sieve.stage->input.size;
}

/* Lots are as large as runs have been needing, in a few sizes so that their memory is reused. */
static rill_status start_lot(rill_screen *s, const void *lent) {
    const rill_sieve *const sieve = &s->intake->sieve;
    const rill_status status =
        s->lots ? rill_sieve_prepare(sieve, s->lots, s->worker->number) : RILL_OK;
    if (status) return status;
    const size_t need = rill_most(rill_most(s->in_run, s->run_before), LEAST_LOT / 2);
    const size_t room = rill_least((size_t)2 << rill_floor_log2(need), s->intake->lot_limit);
    rill_lot *const lot = rill_lot_new(sieve->stage, room, lent, s->worker->arena.domain);
    if (!lot) return RILL_ERR_NO_MEMORY;
    count_latest(s);
    lot->next = s->lots;
    lot->origin = s->origin;
    lot->serial = s->serial++;
    s->lots = lot;
    return RILL_OK;
}

/* A round cannot be cut short, and a few indexes may become any number of elements. Once far too
 * many wait, each screen must remember all of its keys, so that it adds no more than those. */
static bool overflows(rill_intake *intake) {
    /* Relaxed: a stale value only costs one more batch. */
    return atomic_load_explicit(&intake->waiting, memory_order_relaxed) > OVERFLOW * intake->quota;
}

/* Fills the mask, with 0 for each key known to be a repeat, and takes those off *n. */
static rill_status drop_repeats(rill_screen *s, const void *keys, size_t *n, uint8_t *unseen) {
    uint64_t hashes[RILL_BATCH_MAX];
    const rill_hashed_keys hashed = {.hashes = hashes, .count = *n, .keys = keys};
    rill_hash_keys(s->seen.type, keys, *n, hashes);
    if (overflows(s->intake)) {
        s->seen.domain = s->worker->arena.domain;
        const rill_status status = rill_hash_index_add(&s->seen, &hashed, unseen, NULL);
        if (status) return status;
    } else {
        rill_recent_note(&s->recent, &hashed, unseen);
    }
    *n = rill_kernels()->count_kept(unseen, *n);
    /* If no key is frequent enough to hold up its partition, looking is not worth its cost. */
    s->rest = (hashed.count - *n) * 2 * s->intake->sieve.run->team < hashed.count ? REST : 0;
    return RILL_OK;
}

static rill_status add_keyed(rill_screen *s, const void *elements, const void *keys, size_t n) {
    uint8_t unseen[RILL_BATCH_MAX + RILL_ARENA_SLACK];
    size_t left = n;
    rill_status status = RILL_OK;
    if (s->rest && !overflows(s->intake))
        s->rest--;
    else
        status = drop_repeats(s, keys, &left, unseen);
    if (status || !left) return status;
    const void *const lent = s->intake->lends && (left == n || s->rest) ? elements : NULL;
    if (lent) left = n;
    status = can_take(s, n, lent) ? RILL_OK : start_lot(s, lent);
    if (status) return status;
    rill_lot_add(s->lots, s->intake->sieve.stage, elements, keys, n, left < n ? unseen : NULL,
                 s->worker);
    s->in_run += left;
    return RILL_OK;
}

rill_status rill_screen_add(rill_screen *s, const rill_batch *batch) {
    const rill_stage *const stage = s->intake->sieve.stage;
    const rill_kernel *const k = &stage->kernel;
    const size_t step = rill_least(batch->count, s->intake->lot_limit);
    rill_scratch *const keys = k->batch ? rill_scratch_borrow(s->worker, step, k->output) : NULL;
    if (k->batch && !keys) return RILL_ERR_NO_MEMORY;
    if (s->worker->origin != s->origin) start_run(s, s->worker->origin);
    rill_status status = RILL_OK;
    for (size_t at = 0; at < batch->count && !status; at += step) {
        const void *const elements = (const char *)batch->data + at * stage->input.size;
        const size_t n = rill_least(step, batch->count - at);
        if (keys) status = ((rill_mapper_fn *)k->batch)(k->context, elements, n, keys->data);
        if (!status) status = add_keyed(s, elements, keys ? keys->data : elements, n);
    }
    rill_scratch_return(s->worker, keys);
    return status;
}

rill_lot *rill_screen_hand_in(rill_screen *s) {
    rill_lot *const lots = s->lots;
    count_latest(s);
    forget_seen(s);
    s->lots = NULL;
    return lots;
}

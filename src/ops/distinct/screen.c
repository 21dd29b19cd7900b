#include "ops/distinct/screen.h"

#include "base/memory.h"
#include "containers/scratch.h"
#include "kernels/kernels.h"

#include <string.h>

enum {
    OVERFLOW = 2,         /* quotas */
    REST = 15,            /* batches */
    COUNT_EVERY = 1 << 12 /* elements */
};

static void forget_seen(rill_screen *s) {
    rill_hash_index_free(&s->seen);
    s->seen = rill_hash_index_of(rill_distinct_key_type(s->intake->sieve.stage), false);
}

rill_screen *rill_screen_new(rill_intake *intake, rill_worker *worker) {
    rill_screen *const s = rill_arena_alloc(&worker->arena, 1, sizeof *s, _Alignof(rill_screen));
    if (!s) return NULL;
    *s = (rill_screen){.intake = intake, .worker = worker, .store = rill_arena_on(RILL_NO_DOMAIN)};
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
}

/* Blocks double, in a few sizes so that their memory is reused. */
static rill_status new_block(rill_screen *s) {
    const rill_intake *const in = s->intake;
    const rill_stage *const stage = in->sieve.stage;
    const size_t wanted = (size_t)1 << rill_floor_log2(s->held | RILL_BATCH_MAX);
    const size_t room = rill_least(wanted, rill_lot_limit(stage));
    rill_arena_move(&s->store, s->worker->arena.domain);
    s->next_element = rill_arena_alloc(&s->store, room, stage->input.size, 1);
    s->next_key = rill_arena_alloc(&s->store, room, stage->kernel.output.size, 1);
    s->room = s->next_element && s->next_key ? room : 0;
    return s->room ? RILL_OK : RILL_ERR_NO_MEMORY;
}

/* Lists more candidates, as part of the last ones if they go on from those. */
static rill_status list(rill_screen *s, rill_candidates more) {
    const rill_stage *const stage = s->intake->sieve.stage;
    rill_candidates *const last = s->count ? &s->candidates[s->count - 1] : NULL;
    if (last && last->start == more.start &&
        last->elements + last->count * stage->input.size == more.elements &&
        last->keys + last->count * s->seen.type.size == more.keys)
        last->count += more.count;
    else if (rill_reserve(&s->candidates, &s->capacity, s->count + 1, sizeof more))
        s->candidates[s->count++] = more;
    else
        return RILL_ERR_NO_MEMORY;
    s->held += more.count;
    s->uncounted += more.count;
    if (s->uncounted < COUNT_EVERY) return RILL_OK;
    s->intake->waiting += s->uncounted;
    s->uncounted = 0;
    return RILL_OK;
}

/* Copies what the mask keeps, or all if it is null, to *next, and moves that on. */
static const char *copy(rill_screen *s, char **next, const void *from, size_t size, size_t n,
                        const uint8_t *mask) {
    char *const to = *next;
    if (mask)
        n = rill_kernels()->compress(from, size, mask, n, to, &s->worker->ahead);
    else
        memcpy(to, from, n * size);
    *next += n * size;
    return to;
}

/* Holds the `left` elements that the mask keeps of n. It is not read if that is all of them. */
static rill_status hold(rill_screen *s, const void *elements, const void *keys, size_t n,
                        size_t left, const uint8_t *mask) {
    const rill_stage *const stage = s->intake->sieve.stage;
    const bool lent = s->intake->lends && left == n, made = stage->kernel.batch != NULL;
    if (!lent || made) {
        const rill_status status = s->room < n ? new_block(s) : RILL_OK;
        if (status) return status;
        s->room -= left;
    }
    if (left == n) mask = NULL;
    if (!lent) elements = copy(s, &s->next_element, elements, stage->input.size, n, mask);
    keys = made ? copy(s, &s->next_key, keys, s->seen.type.size, n, mask) : elements;
    return list(s, (rill_candidates){s->origin, left, elements, keys});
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
    /* A copy would cost more than the few repeats. */
    return hold(s, elements, keys, n, s->intake->lends && s->rest ? n : left, unseen);
}

rill_status rill_screen_add(rill_screen *s, const rill_batch *batch) {
    const rill_stage *const stage = s->intake->sieve.stage;
    const rill_kernel *const k = &stage->kernel;
    const size_t step = rill_least(batch->count, s->intake->step);
    rill_scratch *const keys = k->batch ? rill_scratch_borrow(s->worker, step, k->output) : NULL;
    if (k->batch && !keys) return RILL_ERR_NO_MEMORY;
    if (s->worker->origin != s->origin) start_run(s, s->worker->origin);
    rill_status status = RILL_OK;
    for (size_t at = 0; at < batch->count && !status; at += step) {
        const void *const elements = (const char *)batch->data + at * stage->input.size;
        const size_t n = rill_least(step, batch->count - at);
        if (keys) status = RILL_CALL(rill_mapper_fn, k, elements, n, keys->data);
        if (!status) status = add_keyed(s, elements, keys ? keys->data : elements, n);
    }
    rill_scratch_return(s->worker, keys);
    return status;
}

void rill_screen_clear(rill_screen *s) {
    forget_seen(s);
    rill_arena_release(&s->store);
    free(s->candidates);
    s->candidates = NULL;
    s->count = s->capacity = s->room = s->held = s->uncounted = 0;
}

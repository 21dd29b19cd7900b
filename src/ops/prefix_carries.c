#include "ops/prefix_carries.h"

#include "base/memory.h"
#include "exec/job.h"
#include "pipeline/array.h"

#include <string.h>

enum {
    PART = 1 << RILL_LEAF_SHIFT_MAX, /* indexes: a whole number of blocks */
    PARTS_A_TASK = 4,
    MOST_AHEAD = 32 /* parts that a reader totals before it scans them */
};

/* The lock is held while the part is totalled or carried, which never waits for another lock. */
typedef struct rill_carry_part {
    pthread_mutex_t lock;
    bool totalled;
} part;

static uint64_t part_count(const rill_carries *c) {
    return rill_divide_up(c->count, PART);
}

static uint64_t part_end(const rill_carries *c, uint64_t k) {
    return rill_least((k + 1) * PART, c->count);
}

rill_status rill_carries_open(rill_carries *c) {
    const rill_prefix *const p = c->prefix;
    const rill_status status =
        rill_array_new(&c->states, rill_leaf_at(0, c->count - 1) + 3, p->state);
    if (status) return status;
    c->parts = rill_malloc(part_count(c), sizeof *c->parts);
    if (!c->parts) return RILL_ERR_NO_MEMORY;
    for (uint64_t k = 0; k < part_count(c); k++)
        c->parts[k] = (part){.lock = PTHREAD_MUTEX_INITIALIZER};
    void *const first = memset(rill_carry_of(c, 0), 0, p->state.size);
    if (p->seeded) p->arithmetic->seed(p, first);
    return RILL_OK;
}

void rill_carries_free(rill_carries *c) {
    rill_array_free(&c->states);
    free(c->parts);
}

/* Leaves each block's total in the place of the next block's carry. */
static rill_status total_part(const rill_carries *c, uint64_t k) {
    const rill_prefix *const p = c->prefix;
    const uint64_t end = part_end(c, k);
    rill_status status = RILL_OK;
    if (c->parts[k].totalled) return RILL_OK;
    for (uint64_t at = k * PART; at < end && !status;) {
        void *const total = memset(rill_carry_of(c, rill_leaf_at(0, at) + 1), 0, p->state.size);
        const uint64_t block_end = rill_least(rill_prefix_block_end(at), end);
        while (at < block_end && !status) {
            const size_t n = rill_least(block_end - at, RILL_BATCH_MAX);
            const void *const in = rill_carries_input(c, at);
            rill_ahead ahead = {0};
            rill_ahead_note(&ahead, (uintptr_t)in, n * p->base.input.size);
            status = p->arithmetic->add(p, total, in, n, &ahead);
            at += n;
        }
    }
    c->parts[k].totalled = !status;
    return status;
}

/* Turns the totals of the first part that is not ready into carries. The last block's is not used.
 */
static rill_status carry_part(rill_carries *c, uint64_t k) {
    const rill_prefix *const p = c->prefix;
    const uint64_t last = rill_leaf_at(0, c->count - 1);
    const uint64_t end = rill_least(rill_leaf_at(0, (k + 1) * PART), last);
    void *const sum = rill_carry_of(c, last + 2);
    rill_status status = total_part(c, k);
    for (uint64_t block = rill_leaf_at(0, k * PART); block < end && !status; block++) {
        memcpy(sum, rill_carry_of(c, block), p->state.size);
        status = p->arithmetic->merge(p, sum, rill_carry_of(c, block + 1));
        memcpy(rill_carry_of(c, block + 1), sum, p->state.size);
    }
    if (!status) c->ready = k + 1;
    return status;
}

static rill_status carry_up_to(rill_carries *c, uint64_t end) {
    rill_status status = RILL_OK;
    for (uint64_t k; !status && (k = c->ready) < end;) {
        (void)pthread_mutex_lock(&c->parts[k].lock);
        if (k == c->ready) status = carry_part(c, k);
        (void)pthread_mutex_unlock(&c->parts[k].lock);
    }
    return status;
}

static rill_status total_parts(rill_job *job, uint32_t worker, uint64_t begin, uint64_t end) {
    rill_status status = RILL_OK;
    (void)worker;
    for (uint64_t at = begin; at < end && !status && rill_job_needs(job, begin); at += PART)
        status = total_part(job->context, at / PART);
    return status;
}

rill_status rill_carries_find_all(rill_carries *c, rill_run *run, const rill_segment *segment) {
    rill_job job = {.run = run,
                    .work = total_parts,
                    .context = c,
                    .segment = segment,
                    .end = c->count,
                    .grain = (uint64_t)PARTS_A_TASK * PART};
    const rill_status status = rill_job_run(&job);
    return status ? status : carry_up_to(c, part_count(c));
}

/* Passes over those that another thread is at. */
static rill_status total_free_parts(const rill_carries *c, uint64_t begin, uint64_t end) {
    rill_status status = RILL_OK;
    for (uint64_t k = begin; k < end && !status; k++) {
        if (pthread_mutex_trylock(&c->parts[k].lock) != 0) continue;
        status = total_part(c, k);
        (void)pthread_mutex_unlock(&c->parts[k].lock);
    }
    return status;
}

/* A reader totals its own parts first. Those before it have usually done theirs by then. */
rill_status rill_carries_reach(rill_carries *c, uint64_t begin, uint64_t end) {
    const uint64_t first = begin / PART;
    if (first < c->ready) return RILL_OK;
    const uint64_t last = rill_least(rill_divide_up(end, PART), first + MOST_AHEAD);
    rill_status status = total_free_parts(c, first, rill_least(last, part_count(c)));
    if (!status) status = total_free_parts(c, c->ready, first);
    return status ? status : carry_up_to(c, first + 1);
}

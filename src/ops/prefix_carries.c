#include "ops/prefix_carries.h"

#include "base/memory.h"
#include "containers/array.h"
#include "exec/job.h"

#include <string.h>

enum {
    ZONE = 1 << RILL_LEAF_SHIFT_MAX, /* indexes: a whole number of blocks */
    ZONES_A_TASK = 4,
    MOST_AHEAD = 32 /* zones that a reader totals before it scans them */
};

/* The lock is held while the zone is totalled or carried, which never waits for another lock. */
typedef struct rill_carry_zone {
    pthread_mutex_t lock;
    bool totalled;
} zone;

static uint64_t zone_count(const rill_carries *c) {
    return rill_divide_up(c->count, ZONE);
}

static uint64_t zone_end(const rill_carries *c, uint64_t k) {
    return rill_least((k + 1) * ZONE, c->count);
}

rill_status rill_carries_open(rill_carries *c) {
    const rill_prefix *const p = c->prefix;
    const rill_status status =
        rill_array_new(&c->states, rill_leaf_at(0, c->count - 1) + 3, p->state);
    if (status) return status;
    c->zones = rill_malloc(zone_count(c), sizeof *c->zones);
    if (!c->zones) return RILL_ERR_NO_MEMORY;
    for (uint64_t k = 0; k < zone_count(c); k++)
        c->zones[k] = (zone){.lock = PTHREAD_MUTEX_INITIALIZER};
    void *const first = memset(rill_carry_of(c, 0), 0, p->state.size);
    if (p->seeded) p->arithmetic->seed(p, first);
    return RILL_OK;
}

void rill_carries_free(rill_carries *c) {
    rill_array_free(&c->states);
    free(c->zones);
}

/* Leaves each block's total in the place of the next block's carry. */
static rill_status total_zone(const rill_carries *c, uint64_t k) {
    const rill_prefix *const p = c->prefix;
    const uint64_t end = zone_end(c, k);
    rill_status status = RILL_OK;
    if (c->zones[k].totalled) return RILL_OK;
    for (uint64_t at = k * ZONE; at < end && !status;) {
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
    c->zones[k].totalled = !status;
    return status;
}

/* Turns the totals of the first zone that is not ready into carries. The last block's is not used.
 */
static rill_status carry_zone(rill_carries *c, uint64_t k) {
    const rill_prefix *const p = c->prefix;
    const uint64_t last = rill_leaf_at(0, c->count - 1);
    const uint64_t end = rill_least(rill_leaf_at(0, (k + 1) * ZONE), last);
    void *const sum = rill_carry_of(c, last + 2);
    rill_status status = total_zone(c, k);
    for (uint64_t block = rill_leaf_at(0, k * ZONE); block < end && !status; block++) {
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
        (void)pthread_mutex_lock(&c->zones[k].lock);
        if (k == c->ready) status = carry_zone(c, k);
        (void)pthread_mutex_unlock(&c->zones[k].lock);
    }
    return status;
}

static rill_status total_zones(rill_job *job, uint32_t worker, uint64_t begin, uint64_t end) {
    rill_status status = RILL_OK;
    (void)worker;
    for (uint64_t at = begin; at < end && !status && rill_job_needs(job, begin); at += ZONE)
        status = total_zone(job->context, at / ZONE);
    return status;
}

rill_status rill_carries_find_all(rill_carries *c, rill_run *run, const rill_segment *segment) {
    rill_job job = {.run = run,
                    .work = total_zones,
                    .context = c,
                    .segment = segment,
                    .end = c->count,
                    .grain = (uint64_t)ZONES_A_TASK * ZONE};
    const rill_status status = rill_job_run(&job);
    return status ? status : carry_up_to(c, zone_count(c));
}

/* Passes over those that another thread is at. */
static rill_status total_free_zones(const rill_carries *c, uint64_t begin, uint64_t end) {
    rill_status status = RILL_OK;
    for (uint64_t k = begin; k < end && !status; k++) {
        if (pthread_mutex_trylock(&c->zones[k].lock) != 0) continue;
        status = total_zone(c, k);
        (void)pthread_mutex_unlock(&c->zones[k].lock);
    }
    return status;
}

/* A reader totals its own zones first. Those before it have usually done theirs by then. */
rill_status rill_carries_reach(rill_carries *c, uint64_t begin, uint64_t end) {
    const uint64_t first = begin / ZONE;
    if (first < c->ready) return RILL_OK;
    const uint64_t last = rill_least(rill_divide_up(end, ZONE), first + MOST_AHEAD);
    rill_status status = total_free_zones(c, first, rill_least(last, zone_count(c)));
    if (!status) status = total_free_zones(c, c->ready, first);
    return status ? status : carry_up_to(c, first + 1);
}

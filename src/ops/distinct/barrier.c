/* distinct as a barrier. Workers read the input in rounds, each through its screen. Between rounds,
 * once enough elements wait, they go through the sieve. So memory follows the keys, not the input.
 */
#include "base/memory.h"
#include "containers/array.h"
#include "exec/drive.h"
#include "exec/job.h"
#include "ops/distinct/screen.h"

/* The quota is so many elements a worker, or so many a key, within bounds. */
enum { WORKER_QUOTA = 1 << 14, KEY_QUOTA = 8, LEAST_QUOTA = 1 << 20, MOST_QUOTA = 1 << 22 };

enum {
    USUAL_BYTES = 16,         /* of an element and its key; a wider one counts as several */
    GROWTH = 8,               /* a round is at most so many times as long as all before it */
    CLEARED_ALONE = 16 << 20, /* bytes */
    LEAST_SHARE = 4           /* indexes a worker in a round */
};

typedef struct rounds {
    rill_intake intake;
    rill_screen **screens; /* by worker; null until that worker has work */
    bool expands;          /* an index may yield many elements */
    uint64_t begin;        /* the latest round's first index */
    uint64_t waited;       /* the elements that waited as it began */
} rounds;

typedef struct reading {
    rill_collector base;
    rounds *rounds;
} reading;

static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    (void)state;
    rounds *const r = ((const reading *)c)->rounds;
    rill_screen **const screen = &r->screens[worker->number];
    if (!*screen) *screen = rill_screen_new(&r->intake, worker);
    return *screen ? rill_screen_add(*screen, batch) : RILL_ERR_NO_MEMORY;
}

typedef struct backlog {
    uint64_t elements;
    size_t lists; /* of candidates */
    size_t bytes; /* of copies */
} backlog;

static backlog backlog_of(const rounds *r) {
    backlog b = {0};
    for (uint32_t i = 0; i < r->intake.sieve.run->team; i++) {
        const rill_screen *const s = r->screens[i];
        if (s) b = (backlog){b.elements + s->held, b.lists + s->count, b.bytes + s->store.held};
    }
    return b;
}

static rill_status clear_screen(void *context, uint32_t worker, uint64_t i) {
    (void)worker;
    const rounds *const r = context;
    if (r->screens[i]) rill_screen_clear(r->screens[i]);
    return RILL_OK;
}

static void clear_screens(rounds *r) {
    for (uint32_t i = 0; i < r->intake.sieve.run->team; i++) (void)clear_screen(r, 0, i);
}

static rill_status sift(rounds *r, backlog b, bool last) {
    rill_run *const run = r->intake.sieve.run;
    if (!b.lists) return RILL_OK;
    rill_candidates *const all = rill_malloc(b.lists, sizeof *all);
    if (!all) return RILL_ERR_NO_MEMORY;
    for (size_t i = 0, at = 0; i < run->team; i++)
        for (size_t k = 0; r->screens[i] && k < r->screens[i]->count; k++)
            all[at++] = r->screens[i]->candidates[k];
    const rill_status status = rill_sieve_sift(&r->intake.sieve, all, b.lists, last);
    free(all);
    r->intake.waiting = 0;
    if (!status && b.bytes > CLEARED_ALONE)
        return rill_parallel_for(run, run->team, clear_screen, r);
    clear_screens(r);
    return status;
}

static uint64_t quota_of(const rill_sieve *s) {
    const uint64_t for_team = rill_most((uint64_t)s->run->team * WORKER_QUOTA, LEAST_QUOTA);
    const uint64_t quota = rill_least(rill_most(for_team, s->total * KEY_QUOTA), MOST_QUOTA);
    const size_t bytes = rill_add_saturating(s->stage->input.size, s->stage->kernel.output.size);
    return rill_divide_up(quota, rill_divide_up(bytes, USUAL_BYTES));
}

/* A round should fill the quota, if it yields as the last one did. */
static rill_status start_round(const rill_collector *c, void *state, uint64_t done,
                               uint64_t *length) {
    (void)state;
    rounds *const r = ((const reading *)c)->rounds;
    rill_intake *const in = &r->intake;
    const backlog b = backlog_of(r);
    const double indexes_each = (double)(done - r->begin) / (double)(b.elements - r->waited + 1);
    const bool due = b.elements >= in->quota / 2;
    const rill_status status = due ? sift(r, b, false) : RILL_OK;
    in->quota = quota_of(&in->sieve);
    r->begin = done;
    r->waited = due ? 0 : b.elements;
    const double filling = indexes_each * (double)(in->quota - r->waited);
    const double longest = (double)rill_least(rill_mul_saturating(done, GROWTH), RILL_MAX_EXTENT);
    const uint64_t shortest =
        rill_most((uint64_t)LEAST_SHARE * in->sieve.run->team, r->expands ? 0 : in->quota / 2);
    *length = rill_most((uint64_t)(filling < longest ? filling : longest), shortest);
    return status;
}

static rill_status finish(const rill_collector *c, void *state, void *result) {
    (void)state;
    rounds *const r = ((const reading *)c)->rounds;
    const rill_status status = sift(r, backlog_of(r), true);
    return status ? status : rill_sieve_finish(&r->intake.sieve, result);
}

static bool may_expand(const rill_segment *segment) {
    const rill_flags flags = segment->source->flags;
    bool expands = (flags & RILL_FLAG_INDEXED) && !(flags & RILL_FLAG_SUBSIZED);
    for (size_t i = 0; i < segment->stage_count; i++)
        expands |= (segment->stages[i]->traits & RILL_STAGE_RENUMBERS) != 0;
    return expands;
}

rill_status rill_distinct_barrier(const rill_stage *stage, rill_run *run,
                                  const rill_segment *upstream, rill_source **out) {
    static const rill_collector_ops ops = {
        .name = "distinct", .accumulate = accumulate, .start_round = start_round, .finish = finish};
    const rill_stage_label label = rill_stage_label_of(stage);
    rounds r = {.intake = {.sieve = {.stage = stage, .run = run},
                           .lends = rill_segment_elements(upstream) != NULL,
                           .step = rill_lot_limit(stage)},
                .expands = may_expand(upstream)};
    const reading c = {.base = {.ops = &ops,
                                .name = label.text,
                                .input = stage->input,
                                .state = RILL_TYPE(uint8_t),
                                .merging = RILL_MERGE_SHARED},
                       .rounds = &r};
    r.screens = rill_arena_zeroed(&run->caller.worker.arena, run->team * sizeof(rill_screen *), 1);
    if (!r.screens) return RILL_ERR_NO_MEMORY;
    rill_array result;
    const rill_status status = rill_drive(run, upstream, &c.base, &result);
    clear_screens(&r);
    rill_sieve_free(&r.intake.sieve);
    if (status) return status;
    *out = rill_array_source(&result);
    return *out ? RILL_OK : RILL_ERR_NO_MEMORY;
}

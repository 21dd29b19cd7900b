/* distinct as a barrier. Workers read the input in rounds, each through its screen. Between rounds,
 * once enough elements wait, they go through the sieve. So memory follows the keys, not the input.
 */
#include "exec/drive.h"
#include "ops/distinct/screen.h"
#include "pipeline/array.h"

/* The quota is so many elements a worker, or so many a key, within bounds. */
enum { WORKER_QUOTA = 1 << 14, KEY_QUOTA = 8, LEAST_QUOTA = 1 << 20, MOST_QUOTA = 1 << 22 };

enum {
    USUAL_BYTES = 16, /* of an element and its key; a wider one counts as several */
    GROWTH = 8,       /* a round is at most so many times as long as all before it */
    LEAST_SHARE = 4   /* indexes a worker in a round */
};

typedef struct rounds {
    rill_intake intake;
    rill_screen **screens; /* by worker; null until that worker has work */
    rill_lot *lots;        /* those that the screens have handed in */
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

static void take_lots(rounds *r) {
    for (uint32_t i = 0; i < r->intake.sieve.run->team; i++) {
        rill_lot *rest = r->screens[i] ? rill_screen_hand_in(r->screens[i]) : NULL;
        while (rest) {
            rill_lot *const lot = rest;
            rest = lot->next;
            lot->next = r->lots;
            r->lots = lot;
        }
    }
}

static rill_status sift(rounds *r, bool last) {
    rill_lot *const lots = r->lots;
    r->lots = NULL;
    r->intake.waiting = 0;
    return rill_sieve_sift(&r->intake.sieve, lots, last);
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
    take_lots(r);
    const double indexes_each = (double)(done - r->begin) / (double)(in->waiting - r->waited + 1);
    const rill_status status = in->waiting >= in->quota / 2 ? sift(r, false) : RILL_OK;
    in->quota = quota_of(&in->sieve);
    r->begin = done;
    r->waited = in->waiting;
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
    take_lots(r);
    const rill_status status = sift(r, true);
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
                           .lot_limit = rill_lot_limit(stage)},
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
    take_lots(&r);
    rill_lots_free(r.lots);
    rill_sieve_free(&r.intake.sieve);
    if (status) return status;
    *out = rill_array_source(&result);
    return *out ? RILL_OK : RILL_ERR_NO_MEMORY;
}

#include "exec/relay.h"

#include "base/clock.h"
#include "exec/feed.h"
#include "exec/job.h"

enum {
    LANES_A_WORKER = 4,
    LANE_BYTES = 128 << 10,
    LONGEST_SPAN = 1 << 18,
    TIME_ALONE = 50000 /* nanoseconds before the first fork */
};

typedef struct relay {
    rill_source base;
    rill_run *run;
    rill_segment segment;
} relay;

typedef struct lane {
    rill_seat seat; /* unused by a lone lane, which shares the reader's worker */
    rill_chain chain;
    rill_spool spool;
    rill_failure failure; /* comes after the spool's elements */
    uint64_t steps;
    bool served; /* the spool has been handed on */
} lane;

typedef struct relay_reader {
    rill_reader base;
    rill_feed feed;
    rill_batch rest; /* what is being handed on */
    lane *lanes;
    uint32_t lane_count;
    uint32_t opened;
    uint32_t in_wave;
    uint32_t head; /* the lane whose turn it is */
    uint64_t next; /* the first index that no lane has been given */
    uint64_t longest;
    uint64_t step_budget;
    uint64_t started;
} relay_reader;

static const relay *relay_of(const relay_reader *r) {
    return (const relay *)r->base.source;
}

static size_t spooled_bytes(const lane *l) {
    return l->spool.count * l->spool.type.size;
}

static rill_status spool_pushed(void *context, const rill_batch *batch, bool *enough) {
    lane *const l = context;
    *enough = false;
    return rill_chain_keep_pushed(&l->chain, &l->spool, batch);
}

static rill_status open_lanes(relay_reader *r, uint32_t count) {
    rill_status status = RILL_OK;
    while (r->opened < count && !status) {
        lane *const l = &r->lanes[r->opened];
        *l = (lane){.seat.worker.arena = rill_arena_on(RILL_NO_DOMAIN),
                    .spool = {.type = r->base.source->type,
                              .keeps_positions = r->base.source->demand.positions}};
        rill_worker *const worker = r->lane_count > 1 ? &l->seat.worker : r->base.worker;
        r->opened++;
        status = rill_chain_open(&l->chain, &r->feed.segment, worker, spool_pushed, l);
    }
    return status;
}

static rill_status open_relay(rill_reader *reader) {
    relay_reader *const r = (relay_reader *)reader;
    const relay *const source = relay_of(r);
    const uint32_t team = source->segment.in_order ? 1 : source->run->team;
    r->lane_count = team > 1 ? team * LANES_A_WORKER : 1;
    r->longest = rill_most(LANE_BYTES / source->base.type.size, 1);
    r->started = team > 1 ? rill_now() : 0;
    r->lanes =
        rill_arena_alloc(&reader->worker->arena, r->lane_count, sizeof(lane), _Alignof(lane));
    return r->lanes ? rill_feed_open(&r->feed, source->run, &source->segment, false)
                    : RILL_ERR_NO_MEMORY;
}

/* One step of a lane. Its output is left in *batch if it need not be kept and nothing waits before
 * it, and goes to the spool otherwise. */
static void step(lane *l, bool keep, rill_batch *batch) {
    rill_status status = rill_chain_step(&l->chain, batch);
    l->steps++;
    if (!status && !keep && !l->spool.count) return;
    if (!status) status = rill_spool_add(&l->spool, batch);
    if (status) rill_failure_keep(&l->failure, status);
    batch->count = 0;
}

static rill_status fill_lane(void *context, uint32_t worker, uint64_t index) {
    const relay_reader *const r = context;
    lane *const l = &r->lanes[index];
    rill_batch batch;
    (void)worker;
    for (uint64_t n = 0; n < r->step_budget && spooled_bytes(l) < LANE_BYTES; n++) {
        if (l->failure.status || rill_chain_idle(&l->chain)) break;
        step(l, true, &batch);
    }
    return RILL_OK;
}

/* Fills the wave's lanes, and sizes the next wave's so that their output will fit. Ahead of a short
 * circuit a lane takes only about as many steps as its share of all so far. */
static rill_status fill_lanes(relay_reader *r, uint64_t span) {
    uint64_t steps = 0;
    for (uint32_t i = 0; i < r->opened; i++) steps += r->lanes[i].steps;
    r->step_budget = r->feed.segment.gradual ? 16 + 2 * steps / r->lane_count : UINT64_MAX;
    const rill_status status = rill_parallel_for(relay_of(r)->run, r->in_wave, fill_lane, r);
    size_t fullest = 0;
    for (uint32_t i = 0; i < r->in_wave; i++)
        fullest = rill_most(fullest, spooled_bytes(&r->lanes[i]));
    if (fullest >= LANE_BYTES)
        r->longest = rill_most(span / 2, 1);
    else if (fullest < LANE_BYTES / 2)
        r->longest = rill_least(rill_most(r->longest, 2 * span), LONGEST_SPAN);
    return status;
}

static uint32_t lanes_for_wave(const relay_reader *r) {
    if (r->lane_count == 1) return 1;
    return relay_of(r)->run->settings.grain || rill_now() - r->started > TIME_ALONE ? r->lane_count
                                                                                    : 1;
}

static rill_status start_wave(relay_reader *r) {
    /* Over no elements the first lane still runs, as its sinks may have something to end with. */
    const bool first = !r->opened;
    rill_status status = r->next == r->feed.end ? rill_feed_next(&r->feed) : RILL_OK;
    const uint64_t left = r->feed.end - r->next;
    r->base.exhausted = !status && !left && !first;
    if (status || r->base.exhausted) return status;

    const uint32_t lanes = lanes_for_wave(r);
    const uint64_t share =
        rill_least(rill_least(r->next / lanes, r->longest), rill_divide_up(left, lanes));
    const uint64_t span = rill_most(r->lane_count == 1 ? left : share, 1);
    r->head = 0;
    r->in_wave = (uint32_t)rill_most(rill_least(lanes, rill_divide_up(left, span)), 1);
    status = open_lanes(r, r->in_wave);
    for (uint32_t i = 0; i < r->in_wave && !status; i++) {
        const uint64_t begin = r->next;
        r->next = rill_least(begin + span, r->feed.end);
        rill_chain_seek(&r->lanes[i].chain, begin, r->next);
    }
    return status || r->in_wave == 1 ? status : fill_lanes(r, span);
}

/* Does one piece of work towards refilling `rest`. */
static rill_status fetch(relay_reader *r) {
    if (r->head == r->in_wave) return start_wave(r);
    lane *const l = &r->lanes[r->head];
    if (l->served) l->spool.count = 0;
    l->served = l->spool.count != 0;
    if (l->served)
        r->rest = rill_spool_all(&l->spool);
    else if (l->failure.status)
        return rill_failure_report(&l->failure);
    else if (!rill_chain_idle(&l->chain))
        step(l, false, &r->rest);
    else if (rill_chain_over(&l->chain))
        r->base.exhausted = true;
    else
        r->head++;
    return RILL_OK;
}

static rill_status advance(rill_reader *reader, size_t most, rill_batch *batch) {
    relay_reader *const r = (relay_reader *)reader;
    const rill_status status = r->rest.count ? RILL_OK : fetch(r);
    *batch = rill_batch_take(&r->rest, most, reader->source->type.size);
    reader->next += batch->count;
    return status;
}

static void close_relay(rill_reader *reader) {
    relay_reader *const r = (relay_reader *)reader;
    for (uint32_t i = 0; i < r->opened; i++) {
        lane *const l = &r->lanes[i];
        rill_chain_close(&l->chain);
        rill_spool_free(&l->spool);
        rill_failure_clear(&l->failure);
        rill_arena_release(&l->seat.worker.arena);
    }
    rill_feed_close(&r->feed);
}

static const rill_source_ops ops = {.name = "relay",
                                    .reader_size = sizeof(relay_reader),
                                    .open = open_relay,
                                    .advance = advance,
                                    .close = close_relay};

rill_source *rill_relay_source(rill_run *run, const rill_segment *segment, rill_demand demand) {
    /* Not sized: it must be read until it says that it is over, or a sink's `end` would be missed.
     */
    const rill_flags flags = segment->flags & ~(rill_flags)(RILL_FLAG_INDEXED | RILL_FLAGS_SIZE);
    relay *const r = rill_source_new(sizeof *r, &ops, rill_segment_type(segment), flags, 0);
    if (!r) return NULL;
    r->base.demand = demand;
    r->run = run;
    r->segment = *segment;
    return &r->base;
}

#include "exec/relay.h"

#include "exec/feed.h"
#include "exec/job.h"

enum { LANES_A_WORKER = 4, LANE_BYTES = 128 << 10, LONGEST_SPAN = 1 << 18 };

typedef struct relay {
    rill_source base;
    rill_run *run;
    rill_segment segment;
} relay;

typedef struct lane {
    rill_chain chain; /* has no reader until it is opened */
    rill_spool spool;
    rill_failure failure; /* comes after the spool's elements */
    uint64_t steps;
    bool served; /* the spool has been handed on */
} lane;

/* A lane of the waves, which any thread may fill. */
typedef struct seated_lane {
    rill_seat seat;
    lane lane;
} seated_lane;

typedef struct relay_reader {
    rill_reader base;
    rill_feed feed;
    rill_batch rest; /* what is being handed on */
    lane *head;      /* whose elements come next, or null */
    lane own;        /* for turns alone; it has the reader's worker */
    bool started;

    seated_lane *lanes;  /* made for the first wave */
    uint32_t lane_count; /* 0 if there can be no waves */
    uint32_t seated;
    uint32_t in_wave;
    uint32_t emptied;
    uint64_t span; /* indexes a lane */
    uint64_t longest;
    uint64_t step_budget;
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
    return rill_spool_pushed(&l->chain, &l->spool, batch);
}

static lane new_lane(const relay_reader *r) {
    const rill_source *const source = r->base.source;
    return (lane){.spool = {.type = source->type, .keeps_positions = source->demand.positions}};
}

static rill_status open_lane(const relay_reader *r, lane *l, rill_worker *worker) {
    if (l->chain.reader) return RILL_OK;
    return rill_chain_open(&l->chain, &r->feed.segment, worker, spool_pushed, l);
}

static void close_lane(lane *l) {
    rill_chain_close(&l->chain);
    rill_spool_free(&l->spool);
    rill_failure_clear(&l->failure);
}

static rill_status open_relay(rill_reader *reader) {
    relay_reader *const r = (relay_reader *)reader;
    const relay *const source = relay_of(r);
    const uint32_t team = source->segment.in_order ? 1 : source->run->team;
    r->lane_count = team > 1 ? team * LANES_A_WORKER : 0;
    r->longest = rill_most(LANE_BYTES / source->base.type.size, 1);
    r->own = new_lane(r);
    return rill_feed_open(&r->feed, source->run, &source->segment, false);
}

/* One step of a lane. Its output is left in *batch if it need not be kept and nothing waits before
 * it, and goes to the spool otherwise. */
static inline void step(lane *l, bool keep, rill_batch *batch) {
    rill_status status = rill_chain_step(&l->chain, batch);
    l->steps++;
    if (!status && !keep && !l->spool.count) return;
    if (!status) status = rill_spool_add(&l->spool, batch);
    if (status) rill_failure_keep(&l->failure, status);
    batch->count = 0;
}

static rill_status fill_lane(void *context, uint32_t worker, uint64_t index) {
    const relay_reader *const r = context;
    lane *const l = &r->lanes[index].lane;
    const uint64_t begin = r->feed.begin + index * r->span;
    rill_batch batch;
    (void)worker;
    const rill_status status = open_lane(r, l, &r->lanes[index].seat.worker);
    if (status) return status;
    rill_chain_seek(&l->chain, begin, rill_least(begin + r->span, r->feed.end));
    for (uint64_t n = 0; n < r->step_budget && spooled_bytes(l) < LANE_BYTES; n++) {
        if (l->failure.status || rill_chain_idle(&l->chain)) break;
        step(l, true, &batch);
    }
    return RILL_OK;
}

static rill_status seat_lanes(relay_reader *r) {
    if (!r->lanes)
        r->lanes = rill_arena_alloc(&r->base.worker->arena, r->lane_count, sizeof(seated_lane),
                                    _Alignof(seated_lane));
    if (!r->lanes) return RILL_ERR_NO_MEMORY;
    while (r->seated < r->in_wave)
        r->lanes[r->seated++] =
            (seated_lane){.seat.worker.arena = rill_arena_on(RILL_NO_DOMAIN), .lane = new_lane(r)};
    return RILL_OK;
}

/* Ahead of a short circuit a lane takes only about as many steps as its share of all so far. */
static uint64_t step_budget(const relay_reader *r) {
    if (!r->feed.segment.gradual) return UINT64_MAX;
    uint64_t steps = r->own.steps;
    for (uint32_t i = 0; i < r->seated; i++) steps += r->lanes[i].lane.steps;
    return 16 + 2 * steps / rill_most(r->in_wave, 1);
}

/* Sizes the next wave's lanes so that their output will fit. */
static void fit_lanes(relay_reader *r) {
    size_t fullest = 0;
    for (uint32_t i = 0; i < r->in_wave; i++)
        fullest = rill_most(fullest, spooled_bytes(&r->lanes[i].lane));
    if (fullest >= LANE_BYTES)
        r->longest = rill_most(r->span / 2, 1);
    else if (fullest < LANE_BYTES / 2)
        r->longest = rill_least(rill_most(r->longest, 2 * r->span), LONGEST_SPAN);
}

static rill_status start_wave(relay_reader *r) {
    rill_turns *const turns = &r->feed.turns;
    const uint64_t length = r->feed.end - r->feed.begin;
    const uint32_t lanes = rill_turns_pieces(turns, length, r->lane_count);
    r->span = rill_least(rill_divide_up(length, lanes), r->longest);
    r->in_wave = (uint32_t)rill_divide_up(length, r->span);
    rill_status status = seat_lanes(r);
    if (status) return status;
    r->step_budget = step_budget(r);
    rill_watch_start(turns);
    status = rill_parallel_for(relay_of(r)->run, r->in_wave, fill_lane, r);
    rill_watch_stop(turns);
    fit_lanes(r);
    r->head = &r->lanes[0].lane;
    return status;
}

/* Lanes may be as long as the turns alone show to fit, which matters to whether a wave would pay.
 */
static void fit_lanes_to_turn(relay_reader *r) {
    const rill_turns *const turns = &r->feed.turns;
    const uint64_t length = r->feed.end - r->feed.begin;
    if (turns->shared || !turns->timed) return;
    const uint64_t fitting = length * (LANE_BYTES / 2) / (turns->bytes + r->own.spool.type.size);
    r->longest = rill_least(rill_most(r->longest, fitting), LONGEST_SPAN);
}

static rill_status start_turn(relay_reader *r) {
    rill_feed *const feed = &r->feed;
    fit_lanes_to_turn(r);
    rill_status status = r->lane_count
                             ? rill_feed_next_turn(feed, r->lane_count, r->lane_count * r->longest)
                             : rill_feed_next(feed);
    const uint64_t length = feed->end - feed->begin;
    /* Over no elements a lane still runs, as its sinks may have something to end with. */
    r->base.exhausted = !status && !length && r->started;
    if (status || r->base.exhausted) return status;
    r->started = true;
    r->in_wave = r->emptied = 0;
    if (feed->turns.shared && length > 1) return start_wave(r);
    status = open_lane(r, &r->own, r->base.worker);
    if (status) return status;
    rill_chain_seek(&r->own.chain, feed->begin, feed->end);
    rill_chain_hold_back(&r->own.chain, feed->begin);
    r->head = &r->own;
    return RILL_OK;
}

/* Does one piece of work, which may leave the next elements in *batch. */
static rill_status fetch(relay_reader *r, rill_batch *batch) {
    lane *const l = r->head;
    if (!l) return start_turn(r);
    if (l->served) l->spool.count = 0;
    l->served = l->spool.count != 0;
    if (l->served) {
        *batch = rill_spool_all(&l->spool);
    } else if (l->failure.status) {
        return rill_failure_report(&l->failure);
    } else if (!rill_chain_idle(&l->chain)) {
        rill_watch_start(&r->feed.turns);
        step(l, false, batch);
        rill_watch_stop(&r->feed.turns);
        if (l == &r->own && r->lane_count) (void)rill_feed_cut_short(&r->feed, l->chain.reader);
    } else if (rill_chain_over(&l->chain)) {
        r->base.exhausted = true;
    } else {
        r->head = ++r->emptied < r->in_wave ? &r->lanes[r->emptied].lane : NULL;
    }
    r->feed.turns.bytes += batch->count * l->spool.type.size;
    return RILL_OK;
}

static rill_status advance(rill_reader *reader, size_t most, rill_batch *batch) {
    relay_reader *const r = (relay_reader *)reader;
    const rill_status status = r->rest.count ? RILL_OK : fetch(r, batch);
    if (batch->count > most) r->rest = *batch;
    if (r->rest.count) *batch = rill_batch_take(&r->rest, most, reader->source->type.size);
    reader->next += batch->count;
    return status;
}

static void close_relay(rill_reader *reader) {
    relay_reader *const r = (relay_reader *)reader;
    close_lane(&r->own);
    for (uint32_t i = 0; i < r->seated; i++) {
        close_lane(&r->lanes[i].lane);
        rill_arena_release(&r->lanes[i].seat.worker.arena);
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
    r->segment.relayed = true;
    return &r->base;
}

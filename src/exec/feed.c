#include "exec/feed.h"

#include "exec/leaves.h"

enum {
    WINDOW_BYTES = 4 << 20,
    WORKER_BYTES = 128 << 10,
    SPARE_STEPS = 64,
    OPENING_ROUNDS = 8,
    SLOW_WINDOW = 1000000 /* nanoseconds */
};

bool rill_feed_cut_short(rill_feed *feed, rill_reader *reader) {
    const uint64_t next = reader->next - feed->segment.first;
    if (next == feed->begin || feed->whole_leaves || rill_tick() == feed->turns.tick) return false;
    /* A job that reports its progress reads a turn in several runs. */
    if (reader->end - feed->segment.first != feed->end) return false;
    feed->end = next;
    reader->end = reader->next;
    return true;
}

static rill_status pass_on(rill_feed *feed, rill_reader *reader, size_t most, rill_batch *batch) {
    rill_chain *const puller = &feed->puller;
    rill_status status = RILL_OK;
    if (rill_feed_cut_short(feed, reader)) return RILL_OK;
    rill_watch_stop(&feed->turns);
    puller->most = rill_least(puller->most, most);
    if (!rill_chain_idle(puller)) status = rill_chain_step(puller, batch);
    reader->next += batch->count;
    reader->exhausted = puller->reader->exhausted;
    rill_watch_start(&feed->turns);
    return status;
}

static rill_status advance(rill_reader *reader, size_t most, rill_batch *batch) {
    rill_feed *const feed = ((const rill_window *)reader->source)->feed;
    if (feed->segment.in_order) return pass_on(feed, reader, most, batch);
    rill_batch rest = rill_spool_all(&feed->spool);
    (void)rill_batch_take(&rest, reader->next - feed->begin, feed->spool.type.size);
    *batch = rill_batch_take(&rest, most, feed->spool.type.size);
    reader->next += most;
    return RILL_OK;
}

static const rill_source_ops window_ops = {
    .name = "window", .reader_size = sizeof(rill_reader), .advance = advance};

rill_status rill_feed_open(rill_feed *feed, rill_run *run, const rill_segment *segment,
                           bool whole_leaves) {
    const rill_source *const source = segment->source;
    feed->segment = *segment;
    feed->begin = feed->end = 0;
    feed->run = run;
    feed->whole_leaves = whole_leaves;
    feed->windowed = run->team > 1 && !segment->in_order && !(source->flags & RILL_FLAG_INDEXED);
    if (!feed->windowed) return RILL_OK;

    feed->failure = (rill_failure){0};
    feed->window = (rill_window){{.ops = &window_ops, .type = source->type}, feed};
    feed->opening = 0;
    feed->segment.source = &feed->window.base;
    feed->segment.meter = NULL;
    feed->spool = (rill_spool){.type = source->type, .keeps_positions = source->demand.positions};
    rill_segment bare = *segment;
    bare.stage_count = 0;
    bare.relayed = feed->segment.relayed = true;
    return rill_chain_open(&feed->puller, &bare, rill_run_worker(run, 0), NULL, NULL);
}

static uint64_t turn_end(const rill_feed *feed, uint64_t length) {
    uint64_t end = feed->begin + length;
    if (feed->windowed && feed->whole_leaves)
        end = rill_leaf_ceiling(feed->run->settings.grain, end);
    return rill_least(end, feed->segment.extent);
}

static uint64_t shared_length(const rill_feed *feed, uint64_t few, uint64_t most) {
    if (feed->windowed) {
        const uint64_t team = feed->run->team;
        const uint64_t bytes = rill_most(WINDOW_BYTES, team * WORKER_BYTES);
        most = rill_least(most, rill_most(bytes / feed->spool.type.size, team));
        few = feed->segment.gradual ? 1 : few;
    }
    const uint64_t left = feed->segment.extent - feed->begin;
    return rill_most(rill_least(rill_least(rill_most(feed->begin, few), most), left), 1);
}

/* Ahead of a short circuit, the answer may lie in what has come while the rest never comes (an
 * endless distinct, say). So then a window that fills slowly is cut short. */
static rill_status pull(rill_feed *feed, uint64_t end) {
    const bool impatient = feed->segment.gradual && !feed->whole_leaves;
    rill_status status = RILL_OK;
    rill_gauge gauge;
    rill_gauge_start(&gauge, feed->run->handover);
    rill_chain_seek(&feed->puller, feed->begin, end);
    for (size_t idle = 0; !status && !rill_chain_idle(&feed->puller);) {
        rill_batch batch;
        status = rill_chain_step(&feed->puller, &batch);
        if (!status) status = rill_spool_add(&feed->spool, &batch);
        idle = batch.count ? 0 : idle + 1;
        if (impatient && feed->spool.count && idle > SPARE_STEPS) break;
    }
    rill_gauge_stop(&gauge);
    return status;
}

static rill_status fill_window(rill_feed *feed, uint64_t length) {
    feed->segment.in_order = false;
    feed->spool.count = 0;
    const rill_status status = feed->failure.status ? RILL_OK : pull(feed, turn_end(feed, length));
    if (status) rill_failure_keep(&feed->failure, status);
    feed->end += feed->spool.count;
    return feed->spool.count ? RILL_OK : rill_failure_report(&feed->failure);
}

static rill_status open_passage(rill_feed *feed, uint64_t length) {
    if (feed->failure.status || rill_chain_over(&feed->puller))
        return rill_failure_report(&feed->failure);
    feed->segment.in_order = true;
    /* Such a turn cannot be cut short, so it has one leaf unless they are small. */
    if (feed->whole_leaves) length = rill_least(length, RILL_BATCH_MAX);
    feed->end = turn_end(feed, length);
    rill_chain_seek(&feed->puller, feed->begin, feed->end);
    rill_chain_hold_back(&feed->puller, feed->begin);
    return RILL_OK;
}

static void end_turn(rill_feed *feed) {
    const uint64_t indexes = feed->end - feed->begin;
    if (!feed->end) rill_turns_open(&feed->turns, feed->run);
    if (feed->windowed) feed->turns.bytes += indexes * feed->spool.type.size;
    if (feed->whole_leaves)
        feed->turns.shortest = rill_leaf_length(feed->run->settings.grain, feed->end);
    rill_turns_end(&feed->turns, indexes);
    feed->begin = feed->end;
}

static rill_status begin_turn(rill_feed *feed, uint64_t few, uint64_t most) {
    const uint64_t length =
        rill_turns_begin(&feed->turns, feed->begin, shared_length(feed, few, most));
    if (feed->windowed)
        return feed->turns.shared ? fill_window(feed, length) : open_passage(feed, length);
    feed->end = turn_end(feed, length);
    return RILL_OK;
}

rill_status rill_feed_next_turn(rill_feed *feed, uint64_t few, uint64_t most) {
    end_turn(feed);
    return begin_turn(feed, few, most);
}

/* To time one of very few costly elements alone would give up much of the speed-up. So the first go
 * into a window, which the scheduler shares unless it knows their kernels to be cheap. */
static bool is_opening(const rill_feed *feed) {
    if (!feed->begin) return feed->run->signature && !feed->segment.gradual;
    return feed->opening && feed->begin < (uint64_t)OPENING_ROUNDS * feed->run->team &&
           rill_now() - feed->opening > SLOW_WINDOW;
}

rill_status rill_feed_next(rill_feed *feed) {
    if (!feed->windowed) {
        feed->begin = feed->end;
        feed->end = feed->segment.extent;
        return RILL_OK;
    }
    const uint32_t team = feed->run->team;
    if (feed->end) rill_watch_stop(&feed->turns);
    end_turn(feed);
    const bool opening = is_opening(feed);
    const rill_status status = opening ? fill_window(feed, shared_length(feed, team, UINT64_MAX))
                                       : begin_turn(feed, team, UINT64_MAX);
    feed->opening = opening ? rill_now() : 0;
    rill_watch_start(&feed->turns);
    return status;
}

void rill_feed_close(rill_feed *feed) {
    if (!feed->windowed) return;
    rill_chain_close(&feed->puller);
    rill_spool_free(&feed->spool);
    rill_failure_clear(&feed->failure);
}

#include "exec/feed.h"

#include "exec/leaves.h"

enum { WINDOW_BYTES = 4 << 20, WORKER_BYTES = 128 << 10, SPARE_STEPS = 64 };

static rill_status advance(rill_reader *reader, size_t most, rill_batch *batch) {
    const rill_feed *const feed = (const rill_feed *)reader->source;
    rill_batch rest = rill_spool_all(&feed->spool);
    (void)rill_batch_take(&rest, reader->next - feed->begin, feed->window.type.size);
    *batch = rill_batch_take(&rest, most, feed->window.type.size);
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
    feed->windowed = run->team > 1 && !segment->in_order && !(source->flags & RILL_FLAG_INDEXED);
    if (!feed->windowed) return RILL_OK;

    feed->run = run;
    feed->whole_leaves = whole_leaves;
    feed->failure = (rill_failure){0};
    feed->window = (rill_source){.ops = &window_ops, .type = source->type};
    feed->segment.source = &feed->window;
    feed->segment.meter = NULL;
    feed->spool = (rill_spool){.type = source->type, .keeps_positions = source->demand.positions};
    rill_segment bare = *segment;
    bare.stage_count = 0;
    return rill_chain_open(&feed->puller, &bare, rill_run_worker(run, 0), NULL, NULL);
}

static uint64_t window_end(const rill_feed *feed) {
    const uint64_t team = feed->run->team;
    const uint64_t bytes = rill_most(WINDOW_BYTES, team * WORKER_BYTES);
    const uint64_t longest = rill_most(bytes / feed->window.type.size, team);
    const uint64_t shortest = feed->segment.gradual ? 1 : team;
    uint64_t end = feed->begin + rill_least(rill_most(feed->begin, shortest), longest);
    if (feed->whole_leaves) end = rill_leaf_ceiling(feed->run->settings.grain, end);
    return rill_least(end, feed->segment.extent);
}

/* Ahead of a short circuit, the answer may lie in what has come while the rest never comes (an
 * endless distinct, say). So then a window that fills slowly is cut short. */
static rill_status pull(rill_feed *feed) {
    const bool impatient = feed->segment.gradual && !feed->whole_leaves;
    rill_status status = RILL_OK;
    rill_gauge gauge;
    rill_gauge_start(&gauge, feed->run->handover);
    rill_chain_seek(&feed->puller, feed->begin, window_end(feed));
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

rill_status rill_feed_next(rill_feed *feed) {
    feed->begin = feed->end;
    if (!feed->windowed) {
        feed->end = feed->segment.extent;
        return RILL_OK;
    }
    feed->spool.count = 0;
    const rill_status status = feed->failure.status ? RILL_OK : pull(feed);
    if (status) rill_failure_keep(&feed->failure, status);
    feed->end += feed->spool.count;
    return feed->spool.count ? RILL_OK : rill_failure_report(&feed->failure);
}

void rill_feed_close(rill_feed *feed) {
    if (!feed->windowed) return;
    rill_chain_close(&feed->puller);
    rill_spool_free(&feed->spool);
    rill_failure_clear(&feed->failure);
}

/* How a batch moves along a chain. */
#include "base/arith.h"
#include "base/error.h"
#include "pipeline/chain.h"
#include "pipeline/metered.h"

enum {
    WIDEST_PREFETCH = 256 /* of a wider stride, most lines are probably never read */
};

static rill_status read_batch(rill_chain *chain, rill_batch *batch) {
    rill_reader *const reader = chain->reader;
    const rill_source *const source = reader->source;
    const size_t wanted = rill_least(chain->most, reader->capacity);
    const size_t most = rill_least(wanted, reader->end - reader->next);
    rill_ahead *const ahead = &reader->worker->ahead;
    chain->most = 2 * wanted;
    reader->worker->form = (rill_form){0};
    rill_ahead_reset(ahead);
    for (uint32_t i = 0; i < chain->prefetched; i++) {
        const rill_followed array = source->followed[i];
        if (array.stride <= WIDEST_PREFETCH)
            rill_ahead_note(ahead, array.address + reader->next * array.stride,
                            most * array.stride);
    }
    *batch = (rill_batch){.position = reader->next};
    if (chain->gauge) return rill_metered_advance(chain->gauge, reader, most, batch);
    return source->ops->advance(reader, most, batch);
}

/* Takes note of what a sink's call left behind. A push that failed has named its own stage. */
static rill_status settle(rill_chain *chain, rill_sink *sink, rill_status status) {
    if (status) return chain->push_failed ? status : rill_stage_failed(sink->stage, status);
    if (sink->done && sink->at >= chain->floor) {
        chain->stopped = true;
        chain->floor = sink->at;
        chain->ended = rill_most(chain->ended, sink->at);
        chain->pending = NULL; /* all that have more to give are upstream of it */
    }
    if (sink->more && rill_sink_wanted(sink)) {
        sink->below = chain->pending;
        chain->pending = sink;
    }
    return RILL_OK;
}

static rill_status flow(rill_chain *chain, size_t from, rill_batch *batch) {
    for (size_t i = from; batch->count; i++) {
        /* A push may have satisfied what lies downstream. */
        if (i && !rill_sink_wanted(chain->sinks[i - 1])) batch->count = 0;
        if (i == chain->sink_count || !batch->count) break;
        rill_sink *const sink = chain->sinks[i];
        sink->more = false;
        const rill_status status = settle(chain, sink, sink->ops->accept(sink, batch));
        if (status) return status;
    }
    return RILL_OK;
}

static rill_status resume(rill_chain *chain, rill_batch *batch) {
    rill_sink *const sink = chain->pending;
    chain->pending = sink->below;
    sink->more = false;
    *batch = (rill_batch){0};
    sink->worker->form = (rill_form){0};
    const rill_status status = settle(chain, sink, sink->ops->resume(sink, batch));
    return status ? status : flow(chain, sink->at + 1, batch);
}

static rill_status end_next(rill_chain *chain, rill_batch *batch) {
    rill_sink *const sink = chain->sinks[chain->ended++];
    sink->more = false;
    *batch = (rill_batch){0};
    sink->worker->form = (rill_form){0};
    return sink->ops->end ? settle(chain, sink, sink->ops->end(sink)) : RILL_OK;
}

rill_status rill_chain_step(rill_chain *chain, rill_batch *batch) {
    if (chain->pending) return resume(chain, batch);
    if (rill_chain_over(chain)) return end_next(chain, batch);
    const rill_status status = read_batch(chain, batch);
    return status ? status : flow(chain, 0, batch);
}

bool rill_sink_wanted(const rill_sink *sink) {
    const rill_chain *const chain = sink->chain;
    return sink->at >= chain->floor && !chain->refused && !chain->push_failed;
}

static rill_status drain(rill_chain *chain, size_t from, rill_batch batch) {
    rill_status status = flow(chain, from, &batch);
    for (;;) {
        if (!status) status = chain->outlet(chain->outlet_context, &batch, &chain->refused);
        if (status || !chain->pending || chain->refused) return status;
        status = resume(chain, &batch);
    }
}

static rill_status push(rill_sink *sink, const rill_batch *batch) {
    rill_chain *const chain = sink->chain;
    rill_sink *const below = chain->pending;
    chain->pending = NULL;
    const rill_status status =
        ++chain->pushes <= RILL_MAX_NESTING
            ? drain(chain, sink->at + 1, *batch)
            : rill_stage_failed(sink->stage,
                                rill_fail(RILL_ERR_LIMIT,
                                          "more than %d stages in a row overflow a batch",
                                          RILL_MAX_NESTING));
    chain->pushes--;
    sink->worker->form = (rill_form){0}; /* as the pusher had it, since it takes no other */
    chain->push_failed = status != RILL_OK;
    chain->pending = rill_sink_wanted(sink) ? below : NULL;
    return status;
}

rill_status rill_sink_push(rill_sink *sink, const rill_batch *batch) {
    if (!rill_sink_wanted(sink)) return RILL_OK;
    if (!sink->stage->meter) return push(sink, batch);
    /* What happens downstream is not the sink's own time. */
    rill_gauge *const pusher = rill_gauge_switch(rill_sink_gauge(sink)->outer);
    rill_sink_gauge(sink)->out += batch->count;
    const rill_status status = push(sink, batch);
    (void)rill_gauge_switch(pusher);
    return status;
}

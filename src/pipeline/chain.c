#include "pipeline/chain.h"

#include "base/arith.h"
#include "base/error.h"

enum {
    BATCH_BYTES = 4096,    /* of the widest type, so that a few stages' batches share L1 */
    RECORD_BATCH = 64,     /* wide records still spread a batch's fixed cost over this many, */
    CHAIN_BYTES = 1 << 20, /* unless all the chain's buffers together would pass this */
    WIDEST_PREFETCH = 256  /* of a wider stride, most lines are probably never read */
};

size_t rill_batch_cap;

static size_t batch_capacity(const rill_segment *segment) {
    size_t widest = segment->source->type.size;
    size_t total = widest;
    for (size_t i = 0; i < segment->stage_count; i++) {
        widest = rill_most(widest, segment->stages[i]->output.size);
        total += segment->stages[i]->output.size;
    }
    size_t capacity = rill_most(BATCH_BYTES / widest, RECORD_BATCH);
    capacity = rill_least(capacity, rill_batch_cap ? rill_batch_cap : RILL_BATCH_MAX);
    return rill_most(rill_least(capacity, CHAIN_BYTES / total), 1);
}

static rill_status open_reader(rill_chain *chain, const rill_source *source, rill_worker *worker,
                               size_t capacity) {
    chain->reader = rill_arena_zeroed(&worker->arena, source->ops->reader_size, RILL_CACHE_LINE);
    if (!chain->reader) return RILL_ERR_NO_MEMORY;
    *chain->reader = (rill_reader){.source = source, .worker = worker, .capacity = capacity};
    return source->ops->open ? source->ops->open(chain->reader) : RILL_OK;
}

static rill_status open_sink(rill_chain *chain, const rill_stage *stage) {
    rill_worker *const worker = chain->reader->worker;
    rill_sink *const sink =
        rill_arena_zeroed(&worker->arena, stage->ops->sink_size, RILL_CACHE_LINE);
    if (!sink) return RILL_ERR_NO_MEMORY;
    *sink = (rill_sink){.stage = stage, .worker = worker, .capacity = chain->reader->capacity};
    chain->sinks[chain->sink_count++] = sink;
    const rill_status status = stage->ops->begin ? stage->ops->begin(sink) : RILL_OK;
    return status ? rill_stage_failed(stage, status) : RILL_OK;
}

rill_status rill_chain_open(rill_chain *chain, const rill_segment *segment, rill_worker *worker) {
    *chain = (rill_chain){.first = segment->first};
    rill_status status = open_reader(chain, segment->source, worker, batch_capacity(segment));
    if (status) return status;
    chain->sinks = rill_arena_alloc(&worker->arena, segment->stage_count, sizeof(rill_sink *), 1);
    if (!chain->sinks) return RILL_ERR_NO_MEMORY;
    for (size_t i = 0; i < segment->stage_count && !status; i++)
        status = open_sink(chain, segment->stages[i]);
    return status;
}

void rill_chain_close(rill_chain *chain) {
    rill_reader *const reader = chain->reader;
    if (reader && reader->source->ops->close) reader->source->ops->close(reader);
    *chain = (rill_chain){0};
}

static rill_status read_batch(rill_reader *reader, rill_batch *batch) {
    const rill_source *const source = reader->source;
    const size_t most = rill_least(reader->capacity, reader->end - reader->next);
    rill_ahead *const ahead = &reader->worker->ahead;
    rill_ahead_reset(ahead);
    for (uint32_t i = 0; i < source->followed_count; i++) {
        const rill_followed array = source->followed[i];
        if (array.stride <= WIDEST_PREFETCH)
            rill_ahead_note(ahead, array.address + reader->next * array.stride,
                            most * array.stride);
    }
    *batch = (rill_batch){.position = reader->next};
    return source->ops->advance(reader, most, batch);
}

rill_status rill_chain_step(rill_chain *chain, rill_batch *batch) {
    rill_status status = read_batch(chain->reader, batch);
    if (status) return status;
    for (size_t i = 0; i < chain->sink_count && batch->count; i++) {
        rill_sink *const sink = chain->sinks[i];
        status = sink->stage->ops->accept(sink, batch);
        if (status) return rill_stage_failed(sink->stage, status);
    }
    return RILL_OK;
}

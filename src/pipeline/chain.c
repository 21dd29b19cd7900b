#include "pipeline/chain.h"

#include "base/arith.h"
#include "base/error.h"

#include <unistd.h>

enum {
    SMALL_BATCH = 4096,    /* bytes of the widest type, so that a few stages' batches share L1 */
    LARGE_L1 = 48 << 10,   /* holds batches of twice that */
    RECORD_BATCH = 64,     /* wide records still spread a batch's fixed cost over this many, */
    CHAIN_BYTES = 1 << 20, /* unless all the chain's buffers together would pass this */
};

/* Enough for whatever a reader or a sink embeds. */
enum { STRUCT_ALIGN = 2 * RILL_CACHE_LINE };

size_t rill_batch_cap;

rill_segment rill_segment_of(rill_source *source) {
    rill_segment all = {
        .source = source, .extent = source->extent, .flags = source->flags, .size = source->extent};
    if (!(all.flags & RILL_FLAG_INDEXED)) all.flags &= ~(rill_flags)RILL_FLAG_SUBSIZED;
    if (!(all.flags & (RILL_FLAG_INDEXED | RILL_FLAG_SIZED))) all.extent = RILL_MAX_EXTENT;
    return all;
}

static size_t batch_bytes = SMALL_BATCH;

/* The size of a batch affects speed alone. */
__attribute__((constructor)) static void fit_batches_to_cache(void) {
#ifdef _SC_LEVEL1_DCACHE_SIZE
    if (sysconf(_SC_LEVEL1_DCACHE_SIZE) >= LARGE_L1) batch_bytes = 2 * (size_t)SMALL_BATCH;
#endif
}

static size_t batch_capacity(const rill_segment *segment) {
    size_t widest = segment->source->type.size;
    size_t total = widest;
    for (size_t i = 0; i < segment->stage_count; i++) {
        widest = rill_most(widest, segment->stages[i]->output.size);
        total += segment->stages[i]->output.size;
    }
    size_t followed = 0;
    for (uint32_t i = 0; i < segment->source->followed_count; i++)
        followed += rill_least(segment->source->followed[i].stride, RILL_CACHE_LINE);
    if (followed > widest) widest = followed;
    size_t capacity = rill_most(batch_bytes / widest, RECORD_BATCH);
    capacity = rill_least(capacity, rill_batch_cap ? rill_batch_cap : RILL_BATCH_MAX);
    return rill_most(rill_least(capacity, CHAIN_BYTES / total), 1);
}

/* A gauge lies after the reader, so that a profile adds no allocation that could fail the run. */
static rill_status open_reader(rill_chain *chain, const rill_segment *segment,
                               rill_worker *worker) {
    const rill_source *const source = segment->source;
    const size_t size = source->ops->reader_size;
    const size_t capacity = batch_capacity(segment);
    chain->reader = rill_arena_zeroed(
        &worker->arena, size + (segment->meter ? sizeof(rill_gauge) : 0), STRUCT_ALIGN);
    if (!chain->reader) return RILL_ERR_NO_MEMORY;
    *chain->reader = (rill_reader){.source = source, .worker = worker, .capacity = capacity};
    if (segment->meter) {
        chain->gauge = (rill_gauge *)(void *)((char *)chain->reader + size);
        chain->gauge->meter = segment->meter;
        return rill_metered_open(chain->gauge, chain->reader);
    }
    return source->ops->open ? source->ops->open(chain->reader) : RILL_OK;
}

static rill_status open_sink(rill_chain *chain, const rill_stage *stage) {
    rill_worker *const worker = chain->reader->worker;
    const size_t size = stage->ops->sink_size + (stage->meter ? sizeof(rill_gauge) : 0);
    rill_sink *const sink = rill_arena_zeroed(&worker->arena, size, STRUCT_ALIGN);
    if (!sink) return RILL_ERR_NO_MEMORY;
    sink->stage = stage;
    sink->worker = worker;
    sink->capacity = chain->reader->capacity;
    sink->chain = chain;
    sink->at = chain->sink_count;
    sink->ops = stage->meter ? &rill_metered_ops : stage->ops;
    if (stage->meter) rill_sink_gauge(sink)->meter = stage->meter;
    chain->sinks[chain->sink_count++] = sink;
    const rill_status status = sink->ops->begin ? sink->ops->begin(sink) : RILL_OK;
    /* How much one element becomes is not known yet. */
    if (stage->traits & RILL_STAGE_MAY_NOT_END) chain->most = 1;
    if (sink->done) {
        chain->stopped = true;
        chain->floor = chain->ended = sink->at;
    }
    if (chain->ended == sink->at && !stage->ops->end) chain->ended++;
    return status ? rill_stage_failed(stage, status) : RILL_OK;
}

rill_status rill_chain_open(rill_chain *chain, const rill_segment *segment, rill_worker *worker,
                            rill_outlet_fn *outlet, void *outlet_context) {
    *chain = (rill_chain){.most = segment->gradual ? 1 : RILL_BATCH_MAX,
                          .gradual = segment->gradual,
                          .outlet = outlet,
                          .outlet_context = outlet_context,
                          .first = segment->first,
                          .last = segment->first + segment->extent};
    rill_status status = open_reader(chain, segment, worker);
    if (status) return status;
    chain->sinks = rill_arena_alloc(&worker->arena, segment->stage_count, sizeof(rill_sink *), 1);
    if (!chain->sinks) return RILL_ERR_NO_MEMORY;
    for (size_t i = 0; i < segment->stage_count && !status; i++)
        status = open_sink(chain, segment->stages[i]);
    return status;
}

void rill_chain_close(rill_chain *chain) {
    for (size_t i = chain->sink_count; i--;)
        if (chain->sinks[i]->ops->close) chain->sinks[i]->ops->close(chain->sinks[i]);
    rill_reader *const reader = chain->reader;
    if (chain->gauge)
        rill_metered_close(chain->gauge, reader);
    else if (reader && reader->source->ops->close)
        reader->source->ops->close(reader);
    chain->reader = NULL;
    chain->sink_count = 0;
    chain->gauge = NULL;
}

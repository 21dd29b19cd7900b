#include "pipeline/chain.h"

#include "base/arith.h"
#include "base/error.h"
#include "pipeline/metered.h"
#include "pipeline/output.h"

#include <unistd.h>

enum {
    SMALL_BATCH = 4096,      /* bytes of the widest type, so that a few stages' batches share L1 */
    LARGE_BATCH = 8192,      /* for a large L1, or a short chain into one pass over numbers */
    COLUMN_BATCH = 16 << 10, /* columns are read one at a time, each at a fixed cost */
    LARGE_L1 = 48 << 10,
    SHORT_CHAIN = 2,
    RECORD_BATCH = 64,    /* wide records still spread a batch's fixed cost over this many, */
    CHAIN_BYTES = 1 << 20 /* unless all the chain's buffers together would pass this */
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
    if (sysconf(_SC_LEVEL1_DCACHE_SIZE) >= LARGE_L1) batch_bytes = LARGE_BATCH;
#endif
}

/* The bytes that are read for one index. */
static size_t followed_bytes(const rill_source *source) {
    size_t bytes = 0;
    for (uint32_t i = 0; i < source->followed_count; i++)
        bytes += rill_least(source->followed[i].stride, RILL_CACHE_LINE);
    return bytes;
}

static uint32_t arrays_to_prefetch(const rill_source *source) {
    const bool cached =
        rill_mul_saturating(followed_bytes(source), source->extent) <= RILL_CACHED_BYTES;
    return cached ? 0 : source->followed_count;
}

static const rill_demand *last_demand(const rill_segment *segment) {
    const size_t stages = segment->stage_count;
    return stages ? &segment->stages[stages - 1]->demand : &segment->source->demand;
}

static size_t bytes_a_batch(const rill_segment *segment) {
    const rill_demand *const demand = last_demand(segment);
    if (demand->columns) return COLUMN_BATCH;
    const bool large = demand->masks || segment->relayed;
    return large && segment->stage_count <= SHORT_CHAIN ? LARGE_BATCH : batch_bytes;
}

static size_t batch_capacity(const rill_segment *segment) {
    size_t widest = segment->source->type.size;
    size_t total = widest;
    for (size_t i = 0; i < segment->stage_count; i++) {
        widest = rill_most(widest, segment->stages[i]->output.size);
        total += segment->stages[i]->output.size;
    }
    const size_t followed = followed_bytes(segment->source);
    if (followed > widest) widest = followed;
    size_t capacity = rill_most(bytes_a_batch(segment) / widest, RECORD_BATCH);
    if (last_demand(segment)->columns && (segment->stage_count || !segment->source->lends_columns))
        capacity = rill_least(capacity, RILL_COLUMN_MAX);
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
                          .prefetched = arrays_to_prefetch(segment->source),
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

bool rill_chain_must_close(const rill_chain *chain) {
    for (size_t i = 0; i < chain->sink_count; i++)
        if (chain->sinks[i]->ops->close) return true;
    return chain->gauge || chain->reader->source->ops->close;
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

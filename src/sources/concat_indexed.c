/* A concatenation whose reader runs a chain of the substream that it is in. */
#include "base/memory.h"
#include "sources/concat.h"

typedef struct indexed_reader {
    rill_reader base;
    const rill_concat_substream *substream;
    rill_chain chain;
    rill_worker worker; /* its arena is emptied between substreams */
} indexed_reader;

static rill_status prepare(rill_source *source, rill_demand demand) {
    rill_concat_source *const c = (rill_concat_source *)source;
    c->table = rill_malloc(c->count, sizeof(rill_concat_substream *));
    c->run = c->table ? rill_malloc_aligned(1, sizeof *c->run, _Alignof(rill_run)) : NULL;
    if (!c->run) return RILL_ERR_NO_MEMORY;
    rill_run_begin(c->run, &(rill_settings){0});
    rill_status status = RILL_OK;
    rill_concat_substream **slot = c->table;
    uint64_t start = 0;
    uint64_t position = 0;
    for (rill_concat_substream *substream = c->first; substream && !status;
         substream = substream->next) {
        *slot++ = substream;
        substream->start = start;
        substream->first_position = position;
        start += substream->pipeline->source->extent;
        position += rill_concat_substream_span(substream->pipeline);
        status = rill_plan_build(&substream->plan, c->run, substream->pipeline,
                                 (rill_goal){.name = "concat", .demand = demand});
    }
    return status;
}

static void leave_substream(rill_reader *reader) {
    indexed_reader *const r = (indexed_reader *)reader;
    rill_chain_close(&r->chain);
    rill_arena_release(&r->worker.arena);
    r->substream = NULL;
}

static rill_status enter_substream(indexed_reader *r, uint64_t index) {
    const rill_concat_source *const c = (const rill_concat_source *)r->base.source;
    rill_concat_substream *const *found = c->table;
    for (size_t n = c->count; n > 1; n -= n / 2)
        if (found[n / 2]->start <= index) found += n / 2;
    leave_substream(&r->base);
    r->worker.arena = rill_arena_on(r->base.worker->arena.domain);
    const rill_status status =
        rill_chain_open(&r->chain, &(*found)->plan.segment, &r->worker, NULL, NULL);
    if (!status) r->substream = *found;
    return status;
}

static rill_status advance(rill_reader *reader, size_t most, rill_batch *batch) {
    indexed_reader *const r = (indexed_reader *)reader;
    const bool inside =
        r->substream && reader->next - r->substream->start < r->substream->plan.segment.extent;
    rill_status status = inside ? RILL_OK : enter_substream(r, reader->next);
    if (status || !r->substream) return status;
    const rill_concat_substream *const substream = r->substream;
    rill_chain_seek(&r->chain, reader->next - substream->start,
                    rill_least(reader->end - substream->start, substream->plan.segment.extent));
    r->chain.most = most;
    status = rill_chain_step(&r->chain, batch);
    batch->position += substream->first_position;
    reader->next = substream->start + r->chain.reader->next;
    reader->worker->ahead = r->worker.ahead;
    return status;
}

static rill_status layout(const rill_source *source, rill_layout *out) {
    rill_status status = RILL_OK;
    const rill_concat_substream *substream = ((const rill_concat_source *)source)->first;
    for (; substream && !status; substream = substream->next) {
        rill_layout own = {0};
        const uint64_t extent = substream->plan.segment.extent;
        status = rill_source_layout(substream->pipeline->source, &own);
        for (size_t i = 0; i < own.count && !status; i++)
            status = rill_layout_add(out, substream->start + own.stretches[i].end,
                                     own.stretches[i].domain);
        if (!status && extent && !own.count)
            status = rill_layout_add(out, substream->start + extent, RILL_NO_DOMAIN);
        rill_layout_free(&own);
    }
    return status;
}

static bool reads(const rill_source *source, rill_bytes bytes) {
    const rill_concat_substream *substream = ((const rill_concat_source *)source)->first;
    while (substream && !rill_source_reads(substream->pipeline->source, bytes))
        substream = substream->next;
    return substream;
}

const rill_source_ops rill_concat_indexed_ops = {.name = "concat",
                                                 .reader_size = sizeof(indexed_reader),
                                                 .prepare = prepare,
                                                 .advance = advance,
                                                 .close = leave_substream,
                                                 .layout = layout,
                                                 .reads = reads,
                                                 .destroy = rill_concat_destroy};

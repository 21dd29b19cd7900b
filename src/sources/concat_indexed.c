/* A concatenation whose reader runs a chain of the part that it is in. */
#include "base/memory.h"
#include "sources/concat.h"

typedef struct indexed_reader {
    rill_reader base;
    const rill_concat_part *part;
    rill_chain chain;
    rill_worker worker; /* its arena is emptied between parts */
} indexed_reader;

static rill_status prepare(rill_source *source, rill_demand demand) {
    rill_concat_source *const c = (rill_concat_source *)source;
    c->table = rill_malloc(c->count, sizeof(rill_concat_part *));
    c->run = c->table ? rill_malloc_aligned(1, sizeof *c->run, _Alignof(rill_run)) : NULL;
    if (!c->run) return RILL_ERR_NO_MEMORY;
    rill_run_begin(c->run, &(rill_settings){0});
    rill_status status = RILL_OK;
    rill_concat_part **slot = c->table;
    uint64_t start = 0;
    uint64_t position = 0;
    for (rill_concat_part *part = c->first; part && !status; part = part->next) {
        *slot++ = part;
        part->start = start;
        part->first_position = position;
        start += part->pipeline->source->extent;
        position += rill_concat_part_span(part->pipeline);
        status = rill_plan_build(&part->plan, c->run, part->pipeline,
                                 (rill_goal){.name = "concat", .demand = demand});
    }
    return status;
}

static void leave_part(rill_reader *reader) {
    indexed_reader *const r = (indexed_reader *)reader;
    rill_chain_close(&r->chain);
    rill_arena_release(&r->worker.arena);
    r->part = NULL;
}

static rill_status enter_part(indexed_reader *r, uint64_t index) {
    const rill_concat_source *const c = (const rill_concat_source *)r->base.source;
    rill_concat_part *const *found = c->table;
    for (size_t n = c->count; n > 1; n -= n / 2)
        if (found[n / 2]->start <= index) found += n / 2;
    leave_part(&r->base);
    r->worker.arena = rill_arena_on(r->base.worker->arena.domain);
    const rill_status status =
        rill_chain_open(&r->chain, &(*found)->plan.segment, &r->worker, NULL, NULL);
    if (!status) r->part = *found;
    return status;
}

static rill_status advance(rill_reader *reader, size_t most, rill_batch *batch) {
    indexed_reader *const r = (indexed_reader *)reader;
    const bool inside = r->part && reader->next - r->part->start < r->part->plan.segment.extent;
    rill_status status = inside ? RILL_OK : enter_part(r, reader->next);
    if (status || !r->part) return status;
    const rill_concat_part *const part = r->part;
    rill_chain_seek(&r->chain, reader->next - part->start,
                    rill_least(reader->end - part->start, part->plan.segment.extent));
    r->chain.most = most;
    status = rill_chain_step(&r->chain, batch);
    batch->position += part->first_position;
    reader->next = part->start + r->chain.reader->next;
    reader->worker->ahead = r->worker.ahead;
    return status;
}

static rill_status layout(const rill_source *source, rill_layout *out) {
    rill_status status = RILL_OK;
    const rill_concat_part *part = ((const rill_concat_source *)source)->first;
    for (; part && !status; part = part->next) {
        rill_layout own = {0};
        const uint64_t extent = part->plan.segment.extent;
        status = rill_source_layout(part->pipeline->source, &own);
        for (size_t i = 0; i < own.count && !status; i++)
            status =
                rill_layout_add(out, part->start + own.stretches[i].end, own.stretches[i].domain);
        if (!status && extent && !own.count)
            status = rill_layout_add(out, part->start + extent, RILL_NO_DOMAIN);
        rill_layout_free(&own);
    }
    return status;
}

static bool reads(const rill_source *source, rill_bytes bytes) {
    const rill_concat_part *part = ((const rill_concat_source *)source)->first;
    while (part && !rill_source_reads(part->pipeline->source, bytes)) part = part->next;
    return part;
}

const rill_source_ops rill_concat_indexed_ops = {.name = "concat",
                                                 .reader_size = sizeof(indexed_reader),
                                                 .prepare = prepare,
                                                 .advance = advance,
                                                 .close = leave_part,
                                                 .layout = layout,
                                                 .reads = reads,
                                                 .destroy = rill_concat_destroy};

#include "terminals/pulled.h"

#include "base/fpenv.h"
#include "base/isa.h"
#include "base/memory.h"
#include "exec/consume.h"
#include "exec/team.h"

static void release(rill_pulled *shared) {
    if (atomic_fetch_sub(&shared->references, 1) > 1) return;
    rill_layout_free(&shared->layout);
    rill_plan_free(&shared->plan);
    rill_run_finish(&shared->run);
    rill_pipeline_free(shared->pipeline);
    free(shared);
}

rill_spliterator *rill_piece_new(rill_pulled *shared) {
    rill_spliterator *const sp = rill_malloc(1, sizeof *sp);
    if (!sp) return NULL;
    *sp =
        (rill_spliterator){.shared = shared, .spool.type = shared->pipeline->type, .drained = true};
    shared->references++;
    return sp;
}

static rill_status plan(rill_spliterator *sp, const char *name, bool whole) {
    rill_pulled *const shared = sp->shared;
    const rill_goal goal = {.name = name, .demand.short_circuit = true, .in_order = whole};
    rill_fpenv saved;
    rill_fpenv_enter(&saved);
    rill_error_retire();
    const uint32_t outer = rill_kernels_begin(shared->run.settings.parallel);
    const rill_status status = rill_plan_build(&shared->plan, &shared->run, shared->pipeline, goal);
    rill_kernels_end(outer);
    rill_fpenv_leave(&saved);
    if (status) return status;

    const rill_segment *const segment = &shared->plan.segment;
    const rill_flags kept = RILL_FLAG_ORDERED | RILL_FLAGS_VALUES | RILL_FLAG_ENDLESS;
    sp->end = segment->extent;
    sp->by_index = !segment->in_order && (segment->source->flags & RILL_FLAG_INDEXED);
    sp->drained = false;
    sp->flags = (shared->pipeline->flags & kept) | (segment->flags & RILL_FLAGS_SIZE);
    sp->size = segment->size;
    return sp->by_index ? rill_source_layout(segment->source, &shared->layout) : RILL_OK;
}

rill_status rill_piece_open(rill_stream *s, const char *name, bool whole, rill_spliterator **out) {
    rill_pipeline *pipeline;
    if (out) *out = NULL;
    rill_status status = rill_take_for_one_owner(s, name, &pipeline);
    if (status) return status;
    rill_pulled *const shared = rill_malloc_aligned(1, sizeof *shared, _Alignof(rill_pulled));
    if (!shared || !out) {
        free(shared);
        rill_pipeline_free(pipeline);
        return out ? rill_fail_no_memory()
                   : rill_fail(RILL_ERR_ARGUMENT, "%s: the result's address is null", name);
    }
    *shared = (rill_pulled){.pipeline = pipeline, .references = 1};
    rill_run_begin(&shared->run, &pipeline->settings);
    rill_spliterator *const sp = rill_piece_new(shared);
    status = sp ? rill_isa_check() : RILL_ERR_NO_MEMORY;
    if (!status) status = plan(sp, name, whole);
    if (status)
        rill_spliterator_free(sp);
    else
        *out = sp;
    release(shared);
    return status;
}

static rill_status keep_pushed(void *context, const rill_batch *batch, bool *enough) {
    rill_spliterator *const sp = context;
    *enough = false;
    return rill_spool_pushed(&sp->reading->chain, &sp->spool, batch);
}

static rill_status start_reading(rill_spliterator *sp) {
    rill_reading *const r = rill_malloc_aligned(1, sizeof *r, _Alignof(rill_reading));
    if (!r) return RILL_ERR_NO_MEMORY;
    *r = (rill_reading){.worker.arena = rill_arena_on(RILL_NO_DOMAIN)};
    sp->reading = r;
    const rill_status status =
        rill_chain_open(&r->chain, &sp->shared->plan.segment, &r->worker, keep_pushed, NULL);
    if (!status) rill_chain_seek(&r->chain, sp->next, sp->end);
    return status;
}

/* Steps until there is an element or there will be none. */
static rill_status read_more(rill_spliterator *sp) {
    rill_status status = sp->reading ? RILL_OK : start_reading(sp);
    if (status) return status;
    rill_chain *const chain = &sp->reading->chain;
    /* A split may have handed the chain to another piece, or shortened its range. */
    chain->outlet_context = sp;
    chain->reader->end = chain->first + sp->end;
    sp->spool.count = 0;
    while (!status && !sp->rest.count && !rill_chain_idle(chain)) {
        status = rill_chain_step(chain, &sp->rest);
        if (status || !sp->spool.count) continue;
        status = rill_spool_add(&sp->spool, &sp->rest);
        sp->rest = rill_spool_all(&sp->spool);
    }
    sp->next = chain->reader->next - chain->first;
    sp->drained = rill_chain_idle(chain);
    return status;
}

rill_status rill_piece_take(rill_spliterator *sp, size_t most, rill_batch *out) {
    *out = (rill_batch){0};
    if (sp->failure.status) return rill_failure_report(&sp->failure);
    if (!sp->rest.count && !sp->drained) {
        rill_fpenv saved;
        rill_fpenv_enter(&saved);
        rill_error_retire();
        const uint32_t outer = rill_kernels_begin(false);
        const rill_status status = read_more(sp);
        rill_kernels_end(outer);
        rill_fpenv_leave(&saved);
        if (status) return rill_piece_fail(sp, status);
    }
    const rill_batch front = rill_batch_take(&sp->rest, most, sp->spool.type.size);
    *out = (rill_batch){.data = front.data, .count = front.count};
    sp->size -= front.count;
    return RILL_OK;
}

rill_status rill_piece_fail(rill_spliterator *sp, rill_status status) {
    rill_failure_keep(&sp->failure, status);
    return rill_failure_report(&sp->failure);
}

void rill_spliterator_free(rill_spliterator *sp) {
    if (!sp) return;
    if (sp->reading) {
        rill_chain_close(&sp->reading->chain);
        rill_arena_release(&sp->reading->worker.arena);
        free(sp->reading);
    }
    rill_spool_free(&sp->spool);
    rill_failure_clear(&sp->failure);
    release(sp->shared);
    free(sp);
}

/* A zip whose every reader runs a chain of each side over the same indexes. */
#include "base/spare.h"
#include "sources/zip.h"

#include <string.h>

typedef struct indexed_reader {
    rill_buffered_reader base;
    rill_chain chains[RILL_ZIP_SIDES];
} indexed_reader;

static rill_status prepare(rill_source *source, rill_demand demand) {
    rill_zip_source *const z = (rill_zip_source *)source;
    z->run = rill_spare_take(sizeof *z->run, _Alignof(rill_run));
    if (!z->run) return RILL_ERR_NO_MEMORY;
    rill_run_begin(z->run, &(rill_settings){0});
    /* Whatever the terminal allows, each element must keep its index to meet its partner. */
    const rill_goal goal = {.name = "zip",
                            .demand = {.positions = demand.places,
                                       .places = demand.places,
                                       .short_circuit = demand.short_circuit},
                            .by_leaf = true};
    rill_status status = RILL_OK;
    for (size_t side = 0; side < RILL_ZIP_SIDES && !status; side++)
        status = rill_plan_build(&z->plans[side], z->run, z->sides[side], goal);
    return status;
}

static rill_status open_reader(rill_reader *reader) {
    const rill_zip_source *const z = (const rill_zip_source *)reader->source;
    rill_status status = rill_zip_open_buffer(reader);
    for (size_t side = 0; side < RILL_ZIP_SIDES && !status; side++)
        status = rill_chain_open(&((indexed_reader *)reader)->chains[side], &z->plans[side].segment,
                                 reader->worker, NULL, NULL);
    return status;
}

static bool in_columns(const rill_zip_source *z) {
    return z->base.demand.columns && z->sides[0]->type.kind == RILL_F64 &&
           z->sides[1]->type.kind == RILL_F64;
}

/* Makes `count` elements of a side, in the buffer's pairs or else as *column. A column is half
 * of the buffer, or the second side's own batch if that is long enough. The first side's may be an
 * array that the second's kernels are about to change. */
static rill_status read_side(rill_reader *reader, size_t side, size_t count, const void **column) {
    rill_chain *const chain = &((indexed_reader *)reader)->chains[side];
    double *const half =
        (double *)((rill_buffered_reader *)reader)->buffer + side * reader->capacity;
    rill_chain_seek(chain, reader->next, reader->end);
    for (size_t done = 0; done < count;) {
        rill_batch batch;
        chain->most = count - done;
        rill_status status = rill_chain_step(chain, &batch);
        if (!status) status = rill_zip_check_places(reader, done, &batch);
        if (status) return status;
        const bool lent = side && batch.count == count;
        if (column) *column = lent ? batch.data : half;
        if (!column)
            rill_zip_place(reader, side, done, &batch);
        else if (!lent)
            memcpy(half + done, batch.data, batch.count * sizeof *half);
        done += batch.count;
    }
    return RILL_OK;
}

static rill_status advance(rill_reader *reader, size_t most, rill_batch *batch) {
    const bool columns = in_columns((const rill_zip_source *)reader->source);
    const void *column[RILL_ZIP_SIDES] = {0};
    rill_ahead *const ahead = &reader->worker->ahead;
    rill_ahead both = *ahead; /* each side's step starts the worker's afresh */
    for (size_t side = 0; side < RILL_ZIP_SIDES; side++) {
        const rill_status status = read_side(reader, side, most, columns ? &column[side] : NULL);
        if (status) return status;
        for (uint32_t i = 0; i < ahead->arrays; i++)
            rill_ahead_note(&both, ahead->at[i] - RILL_AHEAD_DISTANCE, ahead->bytes[i]);
    }
    *ahead = both;
    (void)rill_buffered_yield(reader, most, batch);
    if (columns) batch->data = column[0];
    reader->worker->form =
        (rill_form){.columns = columns, .pitch = (uintptr_t)column[1] - (uintptr_t)column[0]};
    return RILL_OK;
}

static void close_reader(rill_reader *reader) {
    for (size_t side = 0; side < RILL_ZIP_SIDES; side++)
        rill_chain_close(&((indexed_reader *)reader)->chains[side]);
}

/* That of the first side that has one. */
static rill_status layout(const rill_source *source, rill_layout *out) {
    rill_status status = RILL_OK;
    for (size_t side = 0; side < RILL_ZIP_SIDES && !status && !out->count; side++) {
        const rill_segment *const segment = &((const rill_zip_source *)source)->plans[side].segment;
        rill_layout own = {0};
        status = rill_source_layout(segment->source, &own);
        for (size_t i = 0; i < own.count && !status; i++) {
            const uint64_t end = rill_most(own.stretches[i].end, segment->first) - segment->first;
            status = rill_layout_add(out, rill_least(end, source->extent), own.stretches[i].domain);
        }
        rill_layout_free(&own);
    }
    return status;
}

/* The later of the sides'. */
static uint64_t seam(const rill_source *source, uint64_t index) {
    uint64_t later = index;
    for (size_t side = 0; side < RILL_ZIP_SIDES; side++) {
        const rill_segment *const s = &((const rill_zip_source *)source)->plans[side].segment;
        if (s->source->ops->seam)
            later = rill_most(later, s->source->ops->seam(s->source, s->first + index) - s->first);
    }
    return later;
}

static bool reads(const rill_source *source, rill_bytes bytes) {
    const rill_zip_source *const z = (const rill_zip_source *)source;
    return rill_source_reads(z->sides[0]->source, bytes) ||
           rill_source_reads(z->sides[1]->source, bytes);
}

const rill_source_ops rill_zip_indexed_ops = {.name = "zip",
                                              .reader_size = sizeof(indexed_reader),
                                              .prepare = prepare,
                                              .open = open_reader,
                                              .advance = advance,
                                              .close = close_reader,
                                              .layout = layout,
                                              .seam = seam,
                                              .reads = reads,
                                              .destroy = rill_zip_destroy};

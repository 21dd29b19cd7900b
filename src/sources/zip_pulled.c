/* A zip that pulls a batch from its first side, and then partners for it from the second. */
#include "exec/cursor.h"
#include "sources/concat.h"
#include "sources/zip.h"

typedef struct pulled_reader {
    rill_buffered_reader base;
    size_t opened;
    bool unpaired; /* the second side ended inside a batch of the first */
    /* Against pairs that masking shifts. */
    _Atomic bool masked[RILL_ZIP_SIDES];
    bool renumbered[RILL_ZIP_SIDES];
    uint64_t *positions; /* of the first side's batch, if a side is made of files that mask */
    bool differ;
    rill_cursor cursors[RILL_ZIP_SIDES];
} pulled_reader;

/* Whether its positions would hide what was dropped. */
static bool renumbers(const rill_pipeline *p) {
    const rill_source_ops *const ops = p->source->ops;
    bool any = ops == &rill_zip_pulled_ops;
    for (size_t i = 0; i < p->stage_count; i++) any |= p->stages[i]->traits & RILL_STAGE_RENUMBERS;
    if (ops != &rill_concat_pulled_ops) return any;
    const rill_concat_substream *substream = ((const rill_concat_source *)p->source)->first;
    for (; substream && !any; substream = substream->next) any = renumbers(substream->pipeline);
    return any;
}

/* Whether it is a zip of masked integers whose pairs can keep their files' positions unseen. */
static bool can_lend_positions(const rill_pipeline *p, rill_demand demand) {
    bool can = p->source->ops == &rill_zip_pulled_ops && p->source->masks && !demand.places;
    for (size_t i = 0; i < p->stage_count; i++)
        can &= !(p->stages[i]->traits & (RILL_STAGE_RENUMBERS | RILL_STAGE_READS_POSITIONS));
    return can;
}

static rill_status open_reader(rill_reader *reader) {
    pulled_reader *const r = (pulled_reader *)reader;
    const rill_zip_source *const z = (const rill_zip_source *)reader->source;
    for (size_t side = 0; side < RILL_ZIP_SIDES; side++)
        r->renumbered[side] =
            renumbers(z->sides[side]) && !can_lend_positions(z->sides[side], z->base.demand);
    if (z->sides[0]->source->masks || z->sides[1]->source->masks) {
        r->positions =
            rill_arena_alloc(&reader->worker->arena, reader->capacity, sizeof *r->positions, 1);
        if (!r->positions) return RILL_ERR_NO_MEMORY;
    }
    return rill_zip_open_buffer(reader);
}

/* A file's masked integer that is dropped from one side alone would shift all later pairs. */
static rill_status check_partners(pulled_reader *r, size_t side, size_t first,
                                  const rill_batch *batch) {
    for (size_t i = 0; r->positions && i < batch->count; i++) {
        if (!side) r->positions[first + i] = rill_batch_position(batch, i);
        r->differ |= r->positions[first + i] != rill_batch_position(batch, i);
    }
    if (!r->masked[0] && !r->masked[1]) return RILL_OK;
    _Atomic bool *const outer = r->base.base.source->demand.masked;
    if (outer) *outer = true;
    const bool hidden = r->masked[side] && r->renumbered[side];
    if (!hidden && !r->differ) return RILL_OK;
    return rill_fail(RILL_ERR_ARGUMENT,
                     "zip: a file's masked integers were dropped, and %s; "
                     "read them as floats, with least_kind, so that they stay as NaN",
                     hidden ? "a later step gave new positions" : "the sides' positions differ");
}

/* Opening runs a side's barriers, so it waits for the first read. */
static rill_status open_next_side(pulled_reader *r) {
    const rill_zip_source *const z = (const rill_zip_source *)r->base.base.source;
    const size_t side = r->opened++;
    rill_pipeline *const p = z->sides[side];
    const bool read_whole = (z->base.flags & RILL_FLAG_SIZED) && p->size == z->base.extent;
    const rill_demand demand = {.positions = z->base.demand.places || r->positions,
                                .masked = &r->masked[side],
                                .first_sides = can_lend_positions(p, z->base.demand),
                                .places = z->base.demand.places,
                                .short_circuit = z->base.demand.short_circuit || !read_whole};
    rill_settings settings = *z->base.demand.settings;
    settings.progress = NULL;
    return rill_cursor_open(&r->cursors[side], p, &settings, demand, "zip");
}

/* Places one step's output from pair *count on, up to pair `most`, and adds it to *count. */
static rill_status pull(pulled_reader *r, size_t side, size_t most, size_t *count) {
    rill_batch batch;
    rill_status status = rill_cursor_next(&r->cursors[side], most - *count, &batch);
    if (!status) status = rill_zip_check_places(&r->base.base, *count, &batch);
    if (!status) status = check_partners(r, side, *count, &batch);
    if (status) return status;
    rill_zip_place(&r->base.base, side, *count, &batch);
    *count += batch.count;
    return RILL_OK;
}

/* A side has ended. A strict zip steps the other until that ends too or gives an element. All the
 * pairs have been yielded by then, so what a short circuit sees does not depend on the batches. */
static rill_status end(pulled_reader *r, size_t most) {
    rill_reader *const reader = &r->base.base;
    const rill_zip_source *const z = (const rill_zip_source *)reader->source;
    const size_t side = !r->unpaired && rill_cursor_over(&r->cursors[0]);
    reader->exhausted = !z->strict || (!r->unpaired && rill_cursor_over(&r->cursors[side]));
    if (reader->exhausted) return RILL_OK;
    if (!r->unpaired) {
        rill_batch surplus;
        const rill_status status = rill_cursor_next(&r->cursors[side], most, &surplus);
        if (status || !surplus.count) return status;
    }
    return rill_zip_refuse_longer(z->sides[side], side, reader->next);
}

static rill_status advance(rill_reader *reader, size_t most, rill_batch *batch) {
    pulled_reader *const r = (pulled_reader *)reader;
    if (r->opened < RILL_ZIP_SIDES) return open_next_side(r);
    if (rill_cursor_over(&r->cursors[0]) || rill_cursor_over(&r->cursors[1])) return end(r, most);
    size_t firsts = 0;
    size_t pairs = 0;
    rill_status status = pull(r, 0, most, &firsts);
    while (!status && pairs < firsts && !rill_cursor_over(&r->cursors[1]))
        status = pull(r, 1, firsts, &pairs);
    if (status) return status;
    r->unpaired = pairs < firsts;
    (void)rill_buffered_yield(reader, pairs, batch);
    if (reader->source->demand.first_sides) {
        batch->position = 0;
        batch->offsets = r->positions;
    }
    return RILL_OK;
}

static void close_reader(rill_reader *reader) {
    pulled_reader *const r = (pulled_reader *)reader;
    while (r->opened) rill_cursor_close(&r->cursors[--r->opened]);
}

const rill_source_ops rill_zip_pulled_ops = {.name = "zip",
                                             .reader_size = sizeof(pulled_reader),
                                             .open = open_reader,
                                             .advance = advance,
                                             .close = close_reader,
                                             .destroy = rill_zip_destroy};

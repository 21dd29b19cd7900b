/* A zip that pulls a batch from its first side, and then partners for it from the second. */
#include "exec/cursor.h"
#include "sources/zip.h"

typedef struct pulled_reader {
    rill_buffered_reader base;
    size_t opened;
    rill_cursor cursors[RILL_ZIP_SIDES];
} pulled_reader;

/* Opening runs a side's barriers, so it waits for the first read. */
static rill_status open_next_side(pulled_reader *r) {
    const rill_zip_source *const z = (const rill_zip_source *)r->base.base.source;
    const size_t side = r->opened++;
    rill_pipeline *const p = z->sides[side];
    const bool read_whole = (z->base.flags & RILL_FLAG_SIZED) && p->size == z->base.extent;
    const rill_demand demand = {.positions = z->base.demand.places,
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
    if (status) return status;
    rill_zip_place(&r->base.base, side, *count, &batch);
    *count += batch.count;
    return RILL_OK;
}

static rill_status advance(rill_reader *reader, size_t most, rill_batch *batch) {
    pulled_reader *const r = (pulled_reader *)reader;
    if (r->opened < RILL_ZIP_SIDES) return open_next_side(r);
    reader->exhausted = rill_cursor_over(&r->cursors[0]) || rill_cursor_over(&r->cursors[1]);
    if (reader->exhausted) return RILL_OK;
    size_t firsts = 0;
    size_t pairs = 0;
    rill_status status = pull(r, 0, most, &firsts);
    while (!status && pairs < firsts && !rill_cursor_over(&r->cursors[1]))
        status = pull(r, 1, firsts, &pairs);
    if (!status) (void)rill_buffered_yield(reader, pairs, batch);
    return status;
}

static void close_reader(rill_reader *reader) {
    pulled_reader *const r = (pulled_reader *)reader;
    while (r->opened) rill_cursor_close(&r->cursors[--r->opened]);
}

const rill_source_ops rill_zip_pulled_ops = {.name = "zip",
                                             .reader_size = sizeof(pulled_reader),
                                             .open = rill_zip_open_buffer,
                                             .advance = advance,
                                             .close = close_reader,
                                             .destroy = rill_zip_destroy};

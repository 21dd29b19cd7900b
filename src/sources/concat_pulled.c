/* A concatenation that runs one substream after another, each only once the one before it is over.
 */
#include "exec/cursor.h"
#include "sources/concat.h"
#include "sources/places.h"

typedef struct pulled_reader {
    rill_reader base;
    const rill_concat_substream *substream;
    bool open;
    uint64_t first_position;
    uint64_t seen; /* one more than the substream's highest position so far */
    rill_cursor cursor;
} pulled_reader;

static rill_status open_reader(rill_reader *reader) {
    ((pulled_reader *)reader)->substream = ((const rill_concat_source *)reader->source)->first;
    return RILL_OK;
}

static void close_substream(rill_reader *reader) {
    pulled_reader *const r = (pulled_reader *)reader;
    if (r->open) rill_cursor_close(&r->cursor);
    r->open = false;
}

static void next_substream(pulled_reader *r) {
    const uint64_t span = rill_concat_substream_span(r->substream->pipeline);
    close_substream(&r->base);
    r->first_position += span ? span : r->seen;
    r->seen = 0;
    r->substream = r->substream->next;
    r->base.exhausted = !r->substream;
}

static void shift_positions(pulled_reader *r, rill_batch *batch) {
    for (size_t i = batch->offsets ? 0 : batch->count - 1; i < batch->count; i++)
        r->seen = rill_most(r->seen, rill_batch_position(batch, i) + 1);
    batch->position += r->first_position;
}

/* What is dropped from the end of such a substream would move all later elements to other places.
 */
static bool hides_its_end(const rill_concat_substream *substream) {
    const rill_pipeline *const p = substream->pipeline;
    return substream->next && !rill_concat_substream_span(p) && !(p->flags & RILL_FLAG_SIZED) &&
           rill_leaves_gaps(p);
}

static rill_status advance(rill_reader *reader, size_t most, rill_batch *batch) {
    pulled_reader *const r = (pulled_reader *)reader;
    const rill_demand demand = reader->source->demand;
    if (!r->open) {
        if (demand.places && hides_its_end(r->substream))
            return rill_fail(RILL_ERR_ARGUMENT,
                             "concat: a filter hides where a part of unknown length ends, and so "
                             "the places of the next; filter after rill_concat");
        rill_settings settings = *demand.settings;
        settings.progress = NULL;
        r->open = true;
        return rill_cursor_open(&r->cursor, r->substream->pipeline, &settings, demand, "concat");
    }
    if (rill_cursor_over(&r->cursor)) {
        next_substream(r);
        return RILL_OK;
    }
    const rill_status status = rill_cursor_next(&r->cursor, most, batch);
    if (status) return status;
    if (demand.positions && batch->count) shift_positions(r, batch);
    reader->next += batch->count;
    reader->worker->ahead = rill_run_worker(&r->cursor.run, 0)->ahead;
    return RILL_OK;
}

const rill_source_ops rill_concat_pulled_ops = {.name = "concat",
                                                .reader_size = sizeof(pulled_reader),
                                                .open = open_reader,
                                                .advance = advance,
                                                .close = close_substream,
                                                .destroy = rill_concat_destroy};

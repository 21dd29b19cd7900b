#include "base/type.h"
#include "exec/cursor.h"
#include "exec/kinship.h"

#include <rill/flat_map.h>

typedef struct flat_map_sink {
    rill_sink base;
    rill_batch waiting;   /* the elements whose streams have not been made */
    rill_pipeline *inner; /* the stream being read, if any */
    rill_cursor cursor;
} flat_map_sink;

static void close_inner(rill_sink *sink) {
    flat_map_sink *const f = (flat_map_sink *)sink;
    if (!f->inner) return;
    rill_cursor_close(&f->cursor);
    rill_pipeline_free(f->inner);
    f->inner = NULL;
}

static rill_status open_inner(flat_map_sink *f) {
    const rill_stage *const stage = f->base.stage;
    const rill_batch element = rill_batch_take(&f->waiting, 1, stage->input.size);
    rill_stream s = {0};
    rill_status status = RILL_CALL(rill_flat_mapper_fn, &stage->kernel, element.data, &s);
    if (!status) status = rill_stream_status(rill_refuse_team_in_kernel(&s));
    if (!status && !rill_same_type(stage->output, rill_stream_type(&s)))
        status =
            rill_fail(RILL_ERR_TYPE, "%s declares %s but made a stream of %s", stage->kernel.name,
                      rill_describe(stage->output).text, rill_describe(rill_stream_type(&s)).text);
    if (!status) status = rill_pipeline_take(&s, &f->inner);
    rill_close(&s);
    if (status) return status;
    rill_demand demand = stage->demand;
    demand.positions = false;
    return rill_cursor_open(&f->cursor, f->inner, &(rill_settings){0}, demand,
                            "an element's stream");
}

static rill_status resume(rill_sink *sink, rill_batch *batch) {
    flat_map_sink *const f = (flat_map_sink *)sink;
    *batch = (rill_batch){0};
    if (f->inner && rill_cursor_over(&f->cursor)) close_inner(sink);
    rill_status status = !f->inner && f->waiting.count ? open_inner(f) : RILL_OK;
    if (!status && f->inner && !rill_cursor_over(&f->cursor))
        status = rill_cursor_next(&f->cursor, sink->capacity, batch);
    sink->more = f->inner != NULL;
    return status;
}

static rill_status accept(rill_sink *sink, rill_batch *batch) {
    close_inner(sink);
    ((flat_map_sink *)sink)->waiting = *batch;
    return resume(sink, batch);
}

static const rill_stage_ops ops = {.name = "flat_map",
                                   .traits = RILL_STAGE_RENUMBERS,
                                   .clears = RILL_FLAGS_SIZE | RILL_FLAGS_VALUES,
                                   .sink_size = sizeof(flat_map_sink),
                                   .accept = accept,
                                   .resume = resume,
                                   .close = close_inner};

rill_stream *rill_flat_map(rill_stream *s, const rill_flat_mapper *f, const void *ctx) {
    (void)rill_append_kernel(s, &ops, sizeof(rill_stage), f, ctx, RILL_TAKES_AND_MAKES);
    return s;
}

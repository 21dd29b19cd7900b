/* The terminals whose results are arrays. Where they can, they keep no state for each cell. */
#include "base/mix.h"
#include "collectors/array/arrayer.h"
#include "collectors/spans.h"
#include "exec/consume.h"
#include "exec/tiled.h"

#include <math.h>

typedef struct reduction {
    rill_arrayer *arrayer;
    double *out;
    bool through;  /* the cells are written as they are finished */
    bool complete; /* every position that has a cell has an element */
} reduction;

static bool is_complete(const rill_segment *segment, const rill_chart *chart) {
    const rill_source *const source = segment->source;
    return segment->flags & RILL_FLAG_SUBSIZED && chart->begin < chart->end &&
           (!source->position_span || source->position_span == source->extent) &&
           segment->first <= chart->begin && segment->first + segment->extent >= chart->end;
}

/* Checks the chart, and writes the cells that the run may pass over. */
static rill_status prepare_span(void *context, size_t begin, size_t end) {
    const reduction *const r = context;
    const rill_chart *const chart = &r->arrayer->chart;
    const rill_op op = r->arrayer->formula.op;
    const double empty = op == RILL_OP_SUM || op == RILL_OP_DOT || op == RILL_OP_COUNT ? 0 : NAN;
    for (size_t k = begin; r->through && !r->complete && k < end; k++) r->out[k] = empty;
    if (!chart->ops->check) return RILL_OK;
    return chart->ops->check(chart, begin, end, r->through && r->complete ? r->out : NULL, empty);
}

static rill_status prepare(rill_run *run, const rill_segment *segment, reduction *r) {
    rill_arrayer *const a = r->arrayer;
    const rill_chart *const chart = &a->chart;
    const rill_bytes out = {(uintptr_t)r->out, (uintptr_t)r->out + chart->cells * sizeof *r->out};
    r->through = chart->ops && r->out && rill_positions_rise(segment) &&
                 !rill_source_reads(segment->source, out) &&
                 (!a->base.tiling || rill_can_tile(segment, a->base.tiling));
    r->complete = is_complete(segment, chart);
    const rill_status status = r->through ? RILL_OK : rill_store_check(&a->cells);
    if (r->through) rill_arrayer_write_through(a, r->out);
    if (status || !chart->ops || !(chart->ops->check || (r->through && !r->complete)))
        return status;
    return rill_for_spans(run, chart->cells, prepare_span, r);
}

static rill_status run_reduction(rill_run *run, const rill_segment *segment, void *context) {
    reduction *const r = context;
    const rill_collector *const c = &r->arrayer->base;
    const rill_status status = prepare(run, segment, r);
    if (status) return rill_fail_within(status, "%s", c->name);
    return rill_drive_tiled(run, segment, c, r->out);
}

static rill_status bind(rill_collector *c, rill_type input, const double *out, size_t n) {
    rill_arrayer *const a = c->ops->destroy == rill_arrayer_destroy ? (rill_arrayer *)c : NULL;
    if (a) a->for_terminal = true;
    const rill_status status = rill_collector_bind(c, input);
    if (status || !a) return status;
    if (n != a->chart.cells)
        return rill_fail(RILL_ERR_ARGUMENT,
                         "%s: n is %zu, but the axes that are kept have %zu cells", c->name, n,
                         a->chart.cells);
    return rill_collector_check_result(c, out, n * sizeof *out);
}

/* A failure goes on the stream, so that a team still meets. */
static rill_status reduce(rill_stream *s, const char *name, rill_collector *c, double *out,
                          size_t n) {
    const rill_pipeline *const p = rill_pipeline_of(s);
    c = rill_collector_named(c, name);
    if (p) (void)rill_stream_fail(s, bind(rill_collector_knowing(c, p->members), p->type, out, n));
    const rill_errand errand = {.goal = rill_goal_of(c),
                                .ending = run_reduction,
                                .context = &(reduction){(rill_arrayer *)c, out, false, false},
                                .digest = rill_mix(rill_collector_digest(c), (uintptr_t)out)};
    const rill_status status = rill_run_errand(s, &errand);
    rill_collector_free(c);
    return status;
}

rill_status rill_reduce_axes(rill_stream *s, rill_op op, const size_t *shape, size_t rank,
                             uint32_t axes, double *out, size_t n) {
    return reduce(s, "reduce_axes", rill_reducing_axes(op, shape, rank, axes), out, n);
}

rill_status rill_reduce_segments_i32(rill_stream *s, rill_op op, const int32_t *offsets,
                                     double *out, size_t n) {
    return reduce(s, "reduce_segments", rill_reducing_segments_i32(op, offsets, n), out, n);
}

rill_status rill_reduce_segments_u32(rill_stream *s, rill_op op, const uint32_t *offsets,
                                     double *out, size_t n) {
    return reduce(s, "reduce_segments", rill_reducing_segments_u32(op, offsets, n), out, n);
}

rill_status rill_reduce_segments_i64(rill_stream *s, rill_op op, const int64_t *offsets,
                                     double *out, size_t n) {
    return reduce(s, "reduce_segments", rill_reducing_segments_i64(op, offsets, n), out, n);
}

rill_status rill_reduce_segments_u64(rill_stream *s, rill_op op, const uint64_t *offsets,
                                     double *out, size_t n) {
    return reduce(s, "reduce_segments", rill_reducing_segments_u64(op, offsets, n), out, n);
}

rill_status rill_reduce_cells(rill_stream *s, rill_op op, double *out, size_t n) {
    return reduce(s, "reduce_cells", rill_reducing_cells(op, n), out, n);
}

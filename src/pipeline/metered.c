#include "pipeline/metered.h"

static void enter(rill_gauge *gauge) {
    gauge->outer = rill_gauge_switch(gauge);
}

static rill_status leave(rill_gauge *gauge, rill_status status, const rill_batch *output) {
    (void)rill_gauge_switch(gauge->outer);
    if (status)
        gauge->meter->status = status;
    else if (output)
        gauge->out += output->count;
    return status;
}

rill_status rill_metered_open(rill_gauge *gauge, rill_reader *reader) {
    const rill_source_ops *const ops = reader->source->ops;
    enter(gauge);
    return leave(gauge, ops->open ? ops->open(reader) : RILL_OK, NULL);
}

void rill_metered_close(rill_gauge *gauge, rill_reader *reader) {
    enter(gauge);
    if (reader->source->ops->close) reader->source->ops->close(reader);
    rill_gauge_stop(gauge);
}

rill_status rill_metered_advance(rill_gauge *gauge, rill_reader *reader, size_t most,
                                 rill_batch *batch) {
    enter(gauge);
    return leave(gauge, reader->source->ops->advance(reader, most, batch), batch);
}

static rill_status call_if_any(rill_sink *sink, rill_status (*op)(rill_sink *sink)) {
    if (!op) return RILL_OK;
    enter(rill_sink_gauge(sink));
    return leave(rill_sink_gauge(sink), op(sink), NULL);
}

static rill_status begin(rill_sink *sink) {
    return call_if_any(sink, sink->stage->ops->begin);
}

static rill_status accept(rill_sink *sink, rill_batch *batch) {
    rill_gauge *const gauge = rill_sink_gauge(sink);
    gauge->in += rill_kept(sink->worker, batch);
    enter(gauge);
    const rill_status status = sink->stage->ops->accept(sink, batch);
    return leave(gauge, status, &(rill_batch){.count = rill_kept(sink->worker, batch)});
}

static rill_status resume(rill_sink *sink, rill_batch *batch) {
    enter(rill_sink_gauge(sink));
    return leave(rill_sink_gauge(sink), sink->stage->ops->resume(sink, batch), batch);
}

static rill_status end(rill_sink *sink) {
    return call_if_any(sink, sink->stage->ops->end);
}

static void close_sink(rill_sink *sink) {
    enter(rill_sink_gauge(sink));
    if (sink->stage->ops->close) sink->stage->ops->close(sink);
    rill_gauge_stop(rill_sink_gauge(sink));
}

const rill_stage_ops rill_metered_ops = {
    .begin = begin, .accept = accept, .resume = resume, .end = end, .close = close_sink};

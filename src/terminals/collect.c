#include "exec/evaluate.h"

rill_status rill_collect(rill_stream *s, rill_collector *c, void *out, size_t size) {
    rill_pipeline *pipeline;
    rill_status status = rill_pipeline_take(s, &pipeline);
    if (!status) status = rill_collector_bind(c, pipeline->type);
    if (!status) status = rill_collector_check_result(c, out, size);
    if (!status) status = rill_evaluate(pipeline, c, out);
    rill_collector_free(c);
    rill_pipeline_free(pipeline);
    return status;
}

#include "base/type.h"
#include "exec/evaluate.h"

static rill_status check_result(const rill_collector *c, const void *out, size_t size) {
    if (!out && c->result.size)
        return rill_fail(RILL_ERR_ARGUMENT, "%s: the place for the result is null", c->name);
    if (size != c->result.size)
        return rill_fail(RILL_ERR_TYPE, "%s gives %zu bytes (%s) but the result has room for %zu",
                         c->name, c->result.size, rill_kind_name(c->result.kind), size);
    return RILL_OK;
}

rill_status rill_collect(rill_stream *s, rill_collector *c, void *out, size_t size) {
    rill_pipeline *pipeline;
    rill_status status = rill_pipeline_take(s, &pipeline);
    if (!status) status = rill_collector_bind(c, pipeline->type);
    if (!status) status = check_result(c, out, size);
    if (!status) status = rill_evaluate(pipeline, c, out);
    rill_collector_free(c);
    rill_pipeline_free(pipeline);
    return status;
}

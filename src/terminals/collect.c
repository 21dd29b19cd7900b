#include "terminals/collect.h"

static rill_status collect_as_team(rill_status own, rill_pipeline *pipeline,
                                   const rill_collector *c, rill_result_place out,
                                   const rill_outputs *outputs) {
    const rill_errand errand = {.collector = c,
                                .result = out.at,
                                .outputs = outputs ? *outputs : (rill_outputs){.results = {out}}};
    return rill_teamwork(own, pipeline, &errand);
}

rill_status rill_collect_to(rill_stream *s, rill_collector *c, void *out, size_t size,
                            const rill_outputs *outputs) {
    const bool team = rill_meets_team(s);
    rill_pipeline *pipeline;
    rill_status status = rill_pipeline_take(s, &pipeline);
    if (!status)
        status = rill_collector_bind(rill_collector_knowing(c, pipeline->members), pipeline->type);
    if (!status) status = rill_collector_check_result(c, out, size);
    if (team) {
        status = collect_as_team(status, pipeline, c, (rill_result_place){out, size}, outputs);
    } else if (!status) {
        status = rill_evaluate(pipeline, c, out);
        if (outputs) rill_outputs_add(outputs, status);
    }
    rill_collector_free(c);
    rill_pipeline_free(pipeline);
    return status;
}

rill_status rill_collect(rill_stream *s, rill_collector *c, void *out, size_t size) {
    return rill_collect_to(s, c, out, size, NULL);
}

#include "pipeline/pipeline.h"

#include "base/fpenv.h"
#include "base/spare.h"
#include "base/type.h"

#include <stdio.h>

/* The bits of a handle's state. One without a pipeline is consumed, unless there was no memory. */
enum { STATE_NO_MEMORY = 1, STATE_TEAM = 2 };

static rill_stream new_stream(void) {
    rill_pipeline *const pipeline = rill_spare_zeroed(sizeof *pipeline);
    return (rill_stream){pipeline, pipeline ? 0 : STATE_NO_MEMORY};
}

rill_stream rill_stream_from(rill_source *source) {
    const rill_stream s = source ? new_stream() : (rill_stream){NULL, STATE_NO_MEMORY};
    rill_pipeline *const pipeline = s.private_pipeline;
    if (!pipeline) {
        rill_source_free(source);
        return s;
    }
    pipeline->source = source;
    pipeline->type = source->type;
    pipeline->flags = source->flags;
    pipeline->size = source->extent;
    return s;
}

rill_stream rill_stream_failed(rill_status status) {
    rill_stream s = new_stream();
    if (s.private_pipeline) (void)rill_stream_mark(&s, status);
    return s;
}

rill_pipeline *rill_pipeline_of(const rill_stream *s) {
    return s && s->private_pipeline && !s->private_pipeline->failure.status ? s->private_pipeline
                                                                            : NULL;
}

rill_stream *rill_stream_mark(rill_stream *s, rill_status status) {
    rill_failure_keep(&s->private_pipeline->failure, status);
    return s;
}

rill_stream *rill_stream_set_team(rill_stream *s, bool team) {
    if (s) s->private_state = (s->private_state & STATE_NO_MEMORY) | (team ? STATE_TEAM : 0U);
    return s;
}

bool rill_private_is_team(const rill_stream *s) {
    return s && s->private_state & STATE_TEAM;
}

rill_stream *rill_stream_fail(rill_stream *s, rill_status status) {
    return status && rill_pipeline_of(s) ? rill_stream_mark(s, status) : s;
}

rill_status rill_stream_status(const rill_stream *s) {
    if (!s) return rill_fail(RILL_ERR_ARGUMENT, "the stream is null");
    if (s->private_pipeline) return rill_failure_report(&s->private_pipeline->failure);
    if (s->private_state & STATE_NO_MEMORY) return rill_fail_no_memory();
    return rill_fail(RILL_ERR_CONSUMED, "the stream has already been run or closed");
}

rill_type rill_stream_type(const rill_stream *s) {
    const rill_pipeline *const pipeline = rill_pipeline_of(s);
    return pipeline ? pipeline->type : (rill_type){0};
}

rill_members rill_stream_members(const rill_stream *s) {
    const rill_pipeline *const pipeline = rill_pipeline_of(s);
    return pipeline ? pipeline->members : (rill_members){0};
}

bool rill_stream_size(const rill_stream *s, uint64_t *out) {
    const rill_pipeline *const pipeline = rill_pipeline_of(s);
    if (!pipeline || !(pipeline->flags & RILL_FLAG_SIZED)) return false;
    if (out) *out = pipeline->size;
    return true;
}

rill_stage_label rill_stage_label_of(const rill_stage *stage) {
    rill_stage_label out;
    (void)snprintf(out.text, sizeof out.text, "%s (stage %u)", stage->ops->name, stage->number);
    return out;
}

rill_status rill_stage_failed(const rill_stage *stage, rill_status status) {
    return rill_fail_within(status, "%s", rill_stage_label_of(stage).text);
}

void *rill_append(rill_stream *s, const rill_stage_ops *ops, size_t size) {
    rill_pipeline *const p = rill_pipeline_of(s);
    if (!p) return NULL;
    if (p->stage_count == RILL_MAX_STAGES) {
        (void)rill_stream_mark(s, rill_fail(RILL_ERR_LIMIT, "%s is past the limit of %d stages",
                                            ops->name, RILL_MAX_STAGES));
        return NULL;
    }
    const bool room = rill_spare_reserve(&p->stages, &p->stage_capacity, p->stage_count + 1,
                                         sizeof(rill_stage *));
    rill_stage *const stage = room ? rill_spare_zeroed(size) : NULL;
    if (!stage) {
        (void)rill_stream_mark(s, RILL_ERR_NO_MEMORY);
        return NULL;
    }
    p->stages[p->stage_count++] = stage;
    stage->input_flags = p->flags;
    p->flags = (p->flags & ~ops->clears) | ops->sets;
    if (ops->traits & RILL_STAGE_SHORT_CIRCUITS) p->flags |= RILL_FLAG_SHORT_CIRCUIT;
    stage->traits = ops->traits;
    stage->ops = ops;
    stage->number = (uint32_t)p->stage_count;
    stage->input = stage->output = p->type;
    return stage;
}

void *rill_append_kernel(rill_stream *s, const rill_stage_ops *ops, size_t size,
                         const void *descriptor, const void *context, rill_kernel_shape shape) {
    rill_stage *const stage = rill_append(s, ops, size);
    if (!stage) return NULL;
    rill_status status = rill_kernel_adopt(&stage->kernel, descriptor, context, shape);
    if (status)
        status = rill_stage_failed(stage, status);
    else if (!rill_same_type(stage->kernel.input, stage->input))
        status =
            rill_type_expect(rill_stage_label_of(stage).text, stage->kernel.input, stage->input);
    if (status) {
        (void)rill_stream_mark(s, status);
        return NULL;
    }
    if (shape & RILL_MAKES) rill_last_stage_makes(s, stage->kernel.output, (rill_members){0});
    return stage;
}

void rill_last_stage_makes(rill_stream *s, rill_type type, rill_members members) {
    rill_pipeline *const p = s->private_pipeline;
    p->type = p->stages[p->stage_count - 1]->output = type;
    p->members = members;
}

rill_stream rill_stream_knowing(rill_stream s, rill_members members) {
    if (s.private_pipeline) s.private_pipeline->members = members;
    return s;
}

/* A team's terminal is a barrier even then, so the mark stays. */
static void mark_consumed(rill_stream *s) {
    *s = (rill_stream){NULL, s->private_state & STATE_TEAM};
}

rill_status rill_pipeline_take(rill_stream *s, rill_pipeline **out) {
    *out = rill_pipeline_of(s);
    if (*out) {
        mark_consumed(s);
        return RILL_OK;
    }
    const rill_status status = rill_stream_status(s);
    rill_close(s);
    return status;
}

void rill_pipeline_free(rill_pipeline *pipeline) {
    if (!pipeline) return;
    for (size_t i = 0; i < pipeline->stage_count; i++) {
        rill_stage *const stage = pipeline->stages[i];
        if (stage->ops->destroy) stage->ops->destroy(stage);
        rill_spare_give(stage);
    }
    rill_spare_give(pipeline->stages);
    rill_source_free(pipeline->source);
    if (pipeline->failure.status) rill_failure_clear(&pipeline->failure);
    for (size_t i = 0; i < pipeline->closer_count; i++)
        RILL_IN_DEFAULT_FPENV(pipeline->closers[i].handler(pipeline->closers[i].context));
    rill_spare_give(pipeline->closers);
    rill_spare_give(pipeline);
}

void rill_close(rill_stream *s) {
    if (!s) return;
    rill_pipeline *const pipeline = s->private_pipeline;
    mark_consumed(s);
    rill_pipeline_free(pipeline);
}

/* What a stream's handle points to: a source, stages and settings, none of which has run. */
#ifndef RILL_PIPELINE_PIPELINE_H
#define RILL_PIPELINE_PIPELINE_H

#include "base/error.h"
#include "pipeline/marked.h"
#include "pipeline/members.h"
#include "pipeline/stage.h"

typedef struct rill_closer {
    void (*handler)(void *context);
    void *context;
} rill_closer;

typedef struct rill_shard_info {
    uint64_t index;
    uint64_t count; /* 0 if there is no rill_shard */
    uint64_t whole; /* the size of what was sharded */
} rill_shard_info;

/* Where shard k of the same whole starts. */
static inline uint64_t rill_shard_start(rill_shard_info shard, uint64_t k) {
    return (uint64_t)((rill_uint128)shard.whole * k / shard.count);
}

typedef struct rill_pipeline {
    rill_source *source;
    rill_stage **stages;
    size_t stage_count;
    size_t stage_capacity;
    rill_type type; /* these four describe the last stage's output */
    rill_members members;
    rill_flags flags;
    uint64_t size; /* if RILL_FLAG_SIZED */
    rill_settings settings;
    rill_shard_info shard;
    bool counts_dropped; /* it, or a pipeline that its source owns */
    rill_failure failure;
    rill_closer *closers;
    size_t closer_count;
    size_t closer_capacity;
} rill_pipeline;

/* The pipeline of a stream that can still be built on. Otherwise null. */
rill_pipeline *rill_pipeline_of(const rill_stream *s);

/* Zeroed if the stream cannot be built on. */
rill_members rill_stream_members(const rill_stream *s);

/* Marks a stream that has a pipeline with `status` and the calling thread's message. Returns it. */
rill_stream *rill_stream_mark(rill_stream *s, rill_status status);

/* Sets or clears the mark of rill_team. It is on the handle, which has it even when it has failed,
 * has no memory or is consumed. Harmless on null. Returns the stream. */
rill_stream *rill_stream_set_team(rill_stream *s, bool team);

/* Adds a stage of `size` bytes, zeroed past its rill_stage, which keeps the stream's type. Returns
 * null if the stream had failed or has now. */
void *rill_append(rill_stream *s, const rill_stage_ops *ops, size_t size);

/* The same for a stage with a kernel, which must take the stream's type. If the kernel makes
 * elements, they are the stage's output. */
void *rill_append_kernel(rill_stream *s, const rill_stage_ops *ops, size_t size,
                         const void *descriptor, const void *context, rill_kernel_shape shape);

/* Says that the stream's last stage makes new elements. */
void rill_last_stage_makes(rill_stream *s, rill_type type, rill_members members);

/* Tells a new stream what is in its source's records, and returns it. */
rill_stream rill_stream_knowing(rill_stream s, rill_members members);

/* Consumes the stream. On success the caller owns *out. */
rill_status rill_pipeline_take(rill_stream *s, rill_pipeline **out);

/* Runs its close handlers too. Harmless on null. */
void rill_pipeline_free(rill_pipeline *pipeline);

#endif

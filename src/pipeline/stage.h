/* The contract of an intermediate operation. A stage is its declaration, which all workers share.
 * A sink is that stage at work for one worker.
 *
 * A sink does not call the next one. It turns the batch that it is given into its own output, and
 * the chain (chain.h) passes that on. So no number of stages deepens the stack, and a pipeline can
 * be paused after any batch. */
#ifndef RILL_PIPELINE_STAGE_H
#define RILL_PIPELINE_STAGE_H

#include "pipeline/kernel.h"
#include "pipeline/source.h"

typedef struct rill_stage rill_stage;

typedef struct rill_sink {
    const rill_stage *stage;
    rill_worker *worker;
    size_t capacity; /* no batch holds more elements, in or out */
} rill_sink;

enum {
    /* Its only effect is one output for each input, so it need not run if nobody looks at them. */
    RILL_STAGE_PURE_MAP = 1 << 0
};

typedef struct rill_stage_ops {
    const char *name;
    uint32_t traits;
    rill_flags sets;
    rill_flags clears;
    size_t sink_size; /* of a struct that starts with a rill_sink; the rest arrives zeroed */
    /* Optional. Takes the sink's buffers from its worker's arena. */
    rill_status (*begin)(rill_sink *sink);
    /* Replaces a batch, which is not empty, by the output for it, which may be. That stays valid
     * until the sink's next call. */
    rill_status (*accept)(rill_sink *sink, rill_batch *batch);
} rill_stage_ops;

/* The first member of each stage's own struct. */
struct rill_stage {
    const rill_stage_ops *ops;
    uint32_t number;    /* the first after the source is 1 */
    rill_kernel kernel; /* zeroed if it has none */
    rill_type input;
    rill_type output;
    rill_demand demand; /* on its output; set by the planner */
};

/* Puts "map (stage 2): " before the cause of a failure, and returns `status`. */
rill_status rill_stage_failed(const rill_stage *stage, rill_status status);

/* Room for a batch of `type` in the sink's arena, or null. */
static inline void *rill_sink_buffer(const rill_sink *sink, rill_type type) {
    return rill_arena_alloc(&sink->worker->arena, sink->capacity, type.size, type.align);
}

#endif

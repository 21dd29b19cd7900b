/* The contract of an intermediate operation. A stage is its declaration, which all workers share.
 * A sink is that stage at work for one worker.
 *
 * A sink does not call the next one. It turns the batch that it is given into its own output, and
 * the chain (chain.h) passes that on. So no number of stages deepens the stack, and a pipeline can
 * be paused after any batch. */
#ifndef RILL_PIPELINE_STAGE_H
#define RILL_PIPELINE_STAGE_H

#include "base/arith.h"
#include "meter/meter.h"
#include "pipeline/kernel.h"
#include "pipeline/source.h"

typedef struct rill_stage rill_stage;
struct rill_run;
struct rill_segment;

typedef struct rill_sink {
    const rill_stage *stage;
    rill_worker *worker;
    size_t capacity; /* no batch holds more elements, in or out */
    bool more;       /* set by the sink, anew in each call: `resume` has more output to give */
    bool done;       /* set by the sink: it wants no more input */
    /* The chain's own. */
    struct rill_chain *chain;
    struct rill_sink *below; /* the next sink upstream that has more to give */
    size_t at;
    const struct rill_stage_ops *ops; /* the stage's, or rill_metered_ops */
} rill_sink;

enum {
    /* It gives one output for each input, in order. */
    RILL_STAGE_ONE_TO_ONE = 1 << 0,
    /* That is its only effect, so it need not run on elements that nobody looks at. */
    RILL_STAGE_PURE = 1 << 1,
    RILL_STAGE_PURE_MAP = RILL_STAGE_ONE_TO_ONE | RILL_STAGE_PURE,
    /* It has one sink, which sees the whole input in order. */
    RILL_STAGE_STATEFUL = 1 << 2,
    /* It is not stateful, but a sequential stream must reach it in encounter order. */
    RILL_STAGE_SEES_ORDER = 1 << 3,
    /* Its outputs are numbered afresh from 0. The planner sees to that; its sink need not. */
    RILL_STAGE_RENUMBERS = 1 << 4,
    RILL_STAGE_READS_POSITIONS = 1 << 5,
    /* It may stop before its input ends, so that input is made lazily and may be endless. */
    RILL_STAGE_SHORT_CIRCUITS = 1 << 6,
    /* It may push without end, so a later short circuit must be in the same chain. */
    RILL_STAGE_MAY_NOT_END = 1 << 7,
    /* Its `barrier` is used where a parallel stream would read all of its input anyway. */
    RILL_STAGE_BARRIER = 1 << 8,
    /* Its `barrier` is always used, and it has no sink. */
    RILL_STAGE_NEEDS_ALL = 1 << 9,
    /* It changes only the order, so it is dropped if nothing later can tell. */
    RILL_STAGE_ONLY_REORDERS = 1 << 10,
    /* It passes over `skip` elements and keeps `limit`, which an indexed source can do for it. */
    RILL_STAGE_SLICES = 1 << 11,
    /* Its only state is whether it is done, so each part of its input can have its own sink. */
    RILL_STAGE_KEEPS_PREFIX = 1 << 12,
    /* Its input may have a mask wherever its output may. */
    RILL_STAGE_TAKES_MASKS = 1 << 13,
    /* Its `barrier` works leaf by leaf, and so may round otherwise than its sink. */
    RILL_STAGE_BARRIER_REGROUPS = 1 << 14,
    /* It slices the indexes of the source, whatever stages lie between. */
    RILL_STAGE_SLICES_SOURCE = 1 << 15
};

/* A sink's output stays valid until its next call, and its input until it has no more to give. */
typedef struct rill_stage_ops {
    const char *name;
    uint32_t traits;
    rill_flags sets;
    rill_flags clears;
    size_t sink_size; /* of a struct that starts with a rill_sink; the rest arrives zeroed */
    /* Optional. Takes the sink's buffers from its worker's arena. */
    rill_status (*begin)(rill_sink *sink);
    /* Replaces a batch, which is not empty, by output for it, which may be. A sink that is not
     * stateful forgets here whatever it had left to give. */
    rill_status (*accept)(rill_sink *sink, rill_batch *batch);
    /* Needed if it ever sets `more`. The batch arrives zeroed, and may stay so. */
    rill_status (*resume)(rill_sink *sink, rill_batch *batch);
    /* Optional, for a stateful stage. Its input is over, or it is done. It may set `more` or push.
     * This is left out if a later sink is done first. */
    rill_status (*end)(rill_sink *sink);
    /* Optional. Called for every sink, also one whose `begin` failed. */
    void (*close)(rill_sink *sink);
    /* Runs the segment upstream and returns an indexed source of the stage's output, which must not
     * refer to that segment's source except through rill_segment_elements. */
    rill_status (*barrier)(const rill_stage *stage, struct rill_run *run,
                           const struct rill_segment *upstream, rill_source **out);
    /* Optional. Frees what the stage owns. The struct itself is freed after it. */
    void (*destroy)(rill_stage *stage);
} rill_stage_ops;

/* What the planner did with a stage. */
typedef enum rill_fate {
    RILL_FATE_FUSED,
    RILL_FATE_DROPPED,
    RILL_FATE_SLICED,
    RILL_FATE_BARRIER,
    RILL_FATE_IN_ORDER
} rill_fate;

/* The first member of each stage's own struct. */
struct rill_stage {
    const rill_stage_ops *ops;
    uint32_t number;    /* the first after the source is 1 */
    uint32_t traits;    /* those of `ops`, unless its maker changes them */
    bool needless;      /* set by its maker if the input's flags prove that it changes nothing */
    rill_kernel kernel; /* zeroed if it has none */
    rill_type input;
    rill_type output;
    rill_flags input_flags;
    uint64_t skip; /* if RILL_STAGE_SLICES */
    uint64_t limit;
    /* The planner's. */
    rill_demand demand; /* on its output */
    rill_fate fate;
    rill_meter *meter; /* null unless it is profiled */
};

/* If its stage has a meter, a sink is followed by its gauge. */
static inline rill_gauge *rill_sink_gauge(rill_sink *sink) {
    return (rill_gauge *)(void *)((char *)sink + sink->stage->ops->sink_size);
}

/* How many of n elements a slicing stage leaves. */
static inline uint64_t rill_slice_count(uint64_t n, const rill_stage *stage) {
    return rill_least(n - rill_least(n, stage->skip), stage->limit);
}

/* As in "map (stage 2)". */
typedef struct rill_stage_label {
    char text[64];
} rill_stage_label;
rill_stage_label rill_stage_label_of(const rill_stage *stage);

/* Puts "map (stage 2): " before the cause of a failure, and returns `status`. */
rill_status rill_stage_failed(const rill_stage *stage, rill_status status);

/* Room for a batch of `type` in the sink's arena, or null. */
static inline void *rill_sink_buffer(const rill_sink *sink, rill_type type) {
    return rill_arena_alloc(&sink->worker->arena, sink->capacity, type.size, type.align);
}

/* Sends a batch downstream at once, for a sink that is inside a caller's loop and cannot return.
 * Afterwards its buffer is free again. The sink must return any failure of this. */
rill_status rill_sink_push(rill_sink *sink, const rill_batch *batch);

/* False once a push has failed or nothing downstream wants more of the sink's output. */
bool rill_sink_wanted(const rill_sink *sink);

#endif

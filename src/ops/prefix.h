/* What all prefix scans share. A scan is an arithmetic on states, which the sink (prefix.c) and the
 * barrier (prefix_barrier.c) apply in the same way.
 *
 * The input is cut into blocks by index alone. A block is scanned from its carry, and the next
 * carry is that one merged with the block's own total. */
#ifndef RILL_OPS_PREFIX_H
#define RILL_OPS_PREFIX_H

#include "exec/leaves.h"
#include "exec/run.h"
#include "pipeline/chain.h"

typedef struct rill_prefix rill_prefix;

/* A zeroed state stands for no elements. Each call takes 1 to RILL_BATCH_MAX of them. */
typedef struct rill_prefix_arithmetic {
    bool exact; /* grouping cannot change a result, so blocks may be ignored */
    bool quick; /* it cannot fail to add or merge, and memory sets its pace */
    /* Optional. Puts the seed in a zeroed state. */
    void (*seed)(const rill_prefix *p, void *state);
    rill_status (*add)(const rill_prefix *p, void *state, const void *in, size_t n,
                       rill_ahead *ahead);
    /* Adds the elements, and writes a prefix for each. On failure *n becomes the number of prefixes
     * that are good. */
    rill_status (*scan)(const rill_prefix *p, void *state, const void *in, size_t *n, void *out);
    /* Adds `right`, which is the total of some elements, to `left`. */
    rill_status (*merge)(const rill_prefix *p, void *left, const void *right);
} rill_prefix_arithmetic;

struct rill_prefix {
    rill_stage base;
    const rill_prefix_arithmetic *arithmetic;
    rill_type state; /* only its size and alignment count */
    bool exclusive;
    bool seeded;
    char seed[]; /* not aligned */
};

/* The operations of a stage that is a rill_prefix. */
#define RILL_PREFIX_OPS(text)                                                                   \
    {                                                                                           \
        .name = (text),                                                                         \
        .traits = RILL_STAGE_ONE_TO_ONE | RILL_STAGE_STATEFUL | RILL_STAGE_RENUMBERS |          \
                  RILL_STAGE_BARRIER,                                                           \
        .clears = RILL_FLAGS_VALUES, .sink_size = sizeof(rill_prefix_sink),                     \
        .begin = rill_prefix_begin, .accept = rill_prefix_accept, .resume = rill_prefix_resume, \
        .close = rill_prefix_close, .barrier = rill_prefix_barrier                              \
    }

typedef struct rill_prefix_sink {
    rill_sink base;
    uint64_t index; /* of the next element */
    void *running;
    void *carry; /* these three are of the present block, unless the arithmetic is exact */
    void *total;
    uint64_t block_end;
    char *out;
    rill_failure failure; /* held back until the prefixes before it have been given */
} rill_prefix_sink;

rill_status rill_prefix_begin(rill_sink *sink);
rill_status rill_prefix_accept(rill_sink *sink, rill_batch *batch);
rill_status rill_prefix_resume(rill_sink *sink, rill_batch *batch);
void rill_prefix_close(rill_sink *sink);
rill_status rill_prefix_barrier(const rill_stage *stage, rill_run *run,
                                const rill_segment *upstream, rill_source **out);

/* Blocks are the leaves of the default grain, where the scheduler cuts. */
static inline uint64_t rill_prefix_block_end(uint64_t index) {
    return rill_leaf_ceiling(0, index + 1);
}

/* The running sum of f32 or f64 elements. Its state is a rill_exact. */
extern const rill_prefix_arithmetic rill_prefix_floats;

#endif

/* What every stage that drops elements shares: a byte mask, and its application to a batch. */
#ifndef RILL_OPS_SELECT_H
#define RILL_OPS_SELECT_H

#include "kernels/kernels.h"
#include "pipeline/pipeline.h"

typedef struct rill_selection {
    const rill_kernel_table *kernels;
    rill_ahead *ahead;
    size_t element_size;
    uint8_t *mask; /* the owner fills it: not 0 for each element to keep */
    void *kept;
    uint64_t *offsets; /* null unless positions are wanted */
    bool keeps_few;    /* the last batch left later stages too little work to prefetch from */
    bool keeps_none;   /* nor was there any in packing it */
} rill_selection;

/* Takes buffers for batches of up to `capacity` from the worker's arena. */
rill_status rill_selection_open(rill_selection *s, rill_worker *worker, rill_type type,
                                size_t capacity, bool positions);

/* Leaves in the batch the elements that the mask keeps. If that is all of them, none is copied. */
void rill_selection_apply(rill_selection *s, rill_batch *batch);

/* A stateless stage that only drops elements, and can count them. */
typedef struct rill_selecting_stage {
    rill_stage base;
    uint64_t *dropped; /* the caller's, or null; each sink adds to it as it closes */
    bool followed;     /* by a step that had nothing to drop, and so added no stage */
} rill_selecting_stage;

typedef struct rill_selecting_sink {
    rill_sink base;
    rill_selection selection;
    uint64_t dropped;
} rill_selecting_sink;

rill_status rill_selecting_begin(rill_sink *sink);
void rill_selecting_close(rill_sink *sink);

/* clang-format off */
#define RILL_SELECTING_OPS(stage_name, stage_traits, accept_fn) \
    {.name = (stage_name), .traits = (stage_traits), .clears = RILL_FLAGS_SIZE, \
     .sink_size = sizeof(rill_selecting_sink), .begin = rill_selecting_begin, \
     .accept = (accept_fn), .close = rill_selecting_close}
/* clang-format on */

/* Applies the sink's mask on top of any that the batch has, or passes the two on as one, and counts
 * what it drops. */
void rill_selecting_apply(rill_sink *sink, rill_batch *batch);

/* Takes the place of a selecting stage that would keep every element. */
void rill_selecting_omit(const rill_pipeline *p);

#endif

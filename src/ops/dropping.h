/* What every stage that drops elements shares: a byte mask, and its application to a batch. */
#ifndef RILL_OPS_DROPPING_H
#define RILL_OPS_DROPPING_H

#include "kernels/kernels.h"
#include "pipeline/pipeline.h"

typedef struct rill_dropper {
    const rill_kernel_table *kernels;
    rill_ahead *ahead;
    size_t element_size;
    uint8_t *mask; /* the owner fills it: not 0 for each element to keep */
    void *kept;
    uint64_t *offsets; /* null unless positions are wanted */
    bool keeps_few;    /* the last batch left later stages too little work to prefetch from */
    bool keeps_none;   /* nor was there any in packing it */
} rill_dropper;

/* Takes buffers for batches of up to `capacity` from the worker's arena. */
rill_status rill_dropper_open(rill_dropper *s, rill_worker *worker, rill_type type, size_t capacity,
                              bool positions);

/* Leaves in the batch the elements that the mask keeps. If that is all of them, none is copied. */
void rill_dropper_apply(rill_dropper *s, rill_batch *batch);

/* A stateless stage that only drops elements, and can count them. */
typedef struct rill_dropping_stage {
    rill_stage base;
    uint64_t *dropped; /* the caller's, or null; each sink adds to it as it closes */
    bool followed;     /* by a step that had nothing to drop, and so added no stage */
} rill_dropping_stage;

typedef struct rill_dropping_sink {
    rill_sink base;
    rill_dropper dropper;
    uint64_t dropped;
} rill_dropping_sink;

rill_status rill_dropping_begin(rill_sink *sink);
void rill_dropping_close(rill_sink *sink);

/* clang-format off */
#define RILL_DROPPING_OPS(stage_name, stage_traits, accept_fn) \
    {.name = (stage_name), .traits = (stage_traits), .clears = RILL_FLAGS_SIZE, \
     .sink_size = sizeof(rill_dropping_sink), .begin = rill_dropping_begin, \
     .accept = (accept_fn), .close = rill_dropping_close}
/* clang-format on */

/* Applies the sink's mask on top of any that the batch has, or passes the two on as one, and counts
 * what it drops. */
void rill_dropping_apply(rill_sink *sink, rill_batch *batch);

/* Takes the place of a dropping stage that would keep every element. */
void rill_dropping_omit(const rill_pipeline *p);

#endif

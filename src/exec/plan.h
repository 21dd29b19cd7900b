/* The planner: turns a declared pipeline into the least work that gives its terminal's result. It
 * cuts the stages into segments, runs all the barriers, and leaves the last segment to run. */
#ifndef RILL_EXEC_PLAN_H
#define RILL_EXEC_PLAN_H

#include "exec/run.h"
#include "pipeline/chain.h"

/* What a terminal asks of the planner. Zeroed, it asks for every element of a finite stream. */
typedef struct rill_goal {
    const char *name;
    rill_demand demand;
    bool by_leaf;        /* the last segment's leaves must be the same on any team */
    bool in_order;       /* one worker must get all the elements, in order */
    bool dry;            /* only decide each stage's fate */
    bool inner;          /* the stream is read by another, and has no terminal */
    uintptr_t signature; /* of the caller's kernels that the terminal runs */
} rill_goal;

typedef struct rill_plan {
    rill_segment segment; /* the last */
    rill_run *run;
    rill_stage **free_slot; /* where the next stage of a segment is listed */
    rill_source **made;     /* the sources between segments */
    size_t made_count;
    size_t made_capacity;
    uint32_t relays;        /* one inside another, since the last barrier */
    uint32_t common_traits; /* of all the present segment's stages */
    bool pinned; /* the present chain has a sink that may push without end until it is refused */
    struct {
        rill_meter *source;
        rill_meter *terminal; /* a part of a source has none */
    } meters;                 /* null unless it is profiled */
} rill_plan;

/* The plan borrows the run and the pipeline, and must be freed whether or not this succeeds. */
rill_status rill_plan_build(rill_plan *plan, rill_run *run, rill_pipeline *pipeline,
                            rill_goal goal);

/* Makes the last segment a bare relay (relay.h) of itself. */
rill_status rill_plan_relay(rill_plan *plan, rill_demand demand);

/* The failure of a demand for places that a zip cannot meet. */
rill_status rill_refuse_misplaced(void);

void rill_plan_free(rill_plan *plan);

#endif

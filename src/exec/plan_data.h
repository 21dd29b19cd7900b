/* A goal and its plan, which the planner and the profiler both fill in. */
#ifndef RILL_EXEC_PLAN_DATA_H
#define RILL_EXEC_PLAN_DATA_H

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

#endif

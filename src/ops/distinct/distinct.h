/* What the two forms of distinct share. A stage without a kernel takes each element as its key. */
#ifndef RILL_OPS_DISTINCT_DISTINCT_H
#define RILL_OPS_DISTINCT_DISTINCT_H

#include "exec/run.h"
#include "pipeline/chain.h"

static inline rill_type rill_distinct_key_type(const rill_stage *stage) {
    return stage->kernel.batch ? stage->kernel.output : stage->input;
}

rill_status rill_distinct_barrier(const rill_stage *stage, rill_run *run,
                                  const rill_segment *upstream, rill_source **out);

#endif

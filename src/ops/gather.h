/* The stage of a gatherer of the caller's own. Its kernel is the integrator. */
#ifndef RILL_OPS_GATHER_H
#define RILL_OPS_GATHER_H

#include "ops/emit.h"

#include <rill/gather.h>

/* The rest of a definition, checked. A kernel that was left out is zeroed. */
typedef struct rill_gathering {
    rill_type state;
    rill_status (*initialize)(const void *ctx, void *state);
    rill_kernel combiner;
    rill_kernel finisher;
    void (*destroy)(const void *ctx, void *state);
} rill_gathering;

typedef struct rill_gather_stage {
    rill_stage base;
    rill_gathering how;
} rill_gather_stage;

/* Sets up a zeroed state. */
static inline rill_status rill_gather_initialize(const rill_gather_stage *g, void *state) {
    return g->how.initialize ? rill_mended(g->how.initialize(g->base.kernel.context, state))
                             : RILL_OK;
}

static inline rill_status rill_gather_integrate(const rill_gather_stage *g, void *state,
                                                const rill_batch *batch, rill_emitter *e,
                                                bool *stop) {
    const rill_kernel *const k = &g->base.kernel;
    return rill_emitter_settle(
        e, RILL_CALL(rill_integrator_fn, k, state, batch->data, batch->count, &e->to, stop));
}

static inline rill_status rill_gather_finish(const rill_gather_stage *g, void *state,
                                             rill_emitter *e) {
    const rill_kernel *const k = &g->how.finisher;
    if (!k->batch) return RILL_OK;
    return rill_emitter_settle(e, RILL_CALL(rill_finisher_fn, k, state, &e->to));
}

static inline void rill_gather_destroy(const rill_gather_stage *g, void *state) {
    if (g->how.destroy) RILL_IN_DEFAULT_FPENV(g->how.destroy(g->base.kernel.context, state));
}

/* The barrier of a stage that has a combiner. */
rill_status rill_gather_by_leaf(const rill_stage *stage, struct rill_run *run,
                                const struct rill_segment *upstream, rill_source **out);

#endif

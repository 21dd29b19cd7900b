/* A collector that puts one kernel before or after another collector, whose state it shares. */
#ifndef RILL_COLLECTORS_ADAPTOR_H
#define RILL_COLLECTORS_ADAPTOR_H

#include "base/arith.h"
#include "base/type.h"
#include "pipeline/collector.h"
#include "pipeline/kernel.h"

#include <rill/collectors.h>

typedef struct rill_adaptor {
    rill_collector base;
    rill_collector_ops ops; /* the maker's, with the gaps filled by calls to the child */
    rill_collector *child;
    rill_kernel kernel;
    bool filters;
} rill_adaptor;

/* Takes the child. `ops` needs only a name, `bind`, and what differs from the child. */
rill_collector *rill_adaptor_new(const rill_collector_ops *ops, rill_collector *child,
                                 const void *descriptor, const void *context,
                                 rill_kernel_shape shape);

/* Binds the child as rill_collector_bind_child does, and takes on its state and result. */
rill_status rill_adaptor_bind(rill_collector *c, const rill_type *made);

/* Where a batch goes: to one state, or with `ids` to many. */
typedef struct rill_recipients {
    void *states;
    size_t stride;
    const uint32_t *ids;
} rill_recipients;

static inline rill_status rill_adaptor_pass(const rill_adaptor *a, rill_recipients to,
                                            const rill_batch *batch, rill_worker *worker) {
    const rill_collector *const c = a->child;
    if (!batch->count) return RILL_OK;
    return to.ids ? rill_scatter_to(c, to.states, to.stride, to.ids, batch, worker)
                  : c->ops->accumulate(c, to.states, batch, worker);
}

/* How many elements of the kernel's output to make at a time. */
static inline size_t rill_adaptor_step(const rill_adaptor *a) {
    return rill_most(rill_least(((size_t)256 << 10) / a->kernel.output.size, RILL_BATCH_MAX), 1);
}

#endif

#include "base/type.h"
#include "pipeline/collector.h"
#include "pipeline/kernel.h"

#include <rill/terminal.h>

typedef struct for_each {
    rill_collector base;
    rill_kernel kernel;
} for_each;

static rill_status bind(rill_collector *c) {
    const rill_kernel *const k = &((for_each *)c)->kernel;
    c->merging = RILL_MERGE_SHARED;
    c->sees_order = c->may_be_endless = true;
    c->signature = rill_kernel_signature(k);
    return rill_type_expect(c->name, k->input, c->input);
}

static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    const rill_kernel *const k = &((const for_each *)c)->kernel;
    (void)state;
    (void)worker;
    return RILL_CALL(rill_consumer_fn, k, batch->data, batch->count);
}

static const rill_collector_ops ops = {
    .name = "for_each", .bind = bind, .accumulate = accumulate, .finish = rill_state_is_result};

static rill_collector *consuming(const rill_consumer *f, const void *ctx, bool in_order) {
    rill_kernel kernel;
    const rill_status status = rill_kernel_adopt(&kernel, f, ctx, RILL_TAKES);
    if (status) return rill_collector_named(rill_collector_failed(status), ops.name);
    for_each *const c = rill_collector_new(sizeof *c, &ops);
    if (!c) return rill_collector_no_memory();
    c->kernel = kernel;
    c->base.in_order = in_order;
    return &c->base;
}

rill_status rill_for_each(rill_stream *s, const rill_consumer *f, const void *ctx) {
    return rill_collect(s, consuming(f, ctx, false), NULL, 0);
}

rill_status rill_for_each_ordered(rill_stream *s, const rill_consumer *f, const void *ctx) {
    return rill_collect(s, rill_collector_named(consuming(f, ctx, true), "for_each_ordered"), NULL,
                        0);
}

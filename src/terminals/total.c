/* A stream into a total: the collectors of sums and dot products, with a finish that does not
 * round. */
#include "kernels/total.h"

#include "collectors/account.h"
#include "terminals/collect.h"

#include <rill/moments.h>
#include <rill/numeric.h>
#include <rill/terminal.h>

typedef struct unrounded_ops {
    rill_collector_ops ops;
    const rill_collector_ops *rounded;
} unrounded_ops;

static rill_status finish(const rill_collector *c, void *state, void *result) {
    if (c->input.kind == RILL_RECORD)
        *(rill_wide *)result = *rill_account_sum(c, state, 0, result);
    else
        *(rill_wide *)result = ((const rill_exact *)state)->total;
    return RILL_OK;
}

static rill_status bind(rill_collector *c) {
    unrounded_ops *const own = (unrounded_ops *)c->ops;
    c->ops = own->rounded;
    const rill_status status = c->ops->bind(c);
    own->ops = *c->ops;
    own->ops.finish = finish;
    c->ops = &own->ops;
    c->result = RILL_TYPE(rill_wide);
    return status;
}

static rill_collector *unrounded(const rill_stream *s, unrounded_ops *own) {
    const rill_pipeline *const p = rill_pipeline_of(s);
    rill_collector *const c =
        p && p->type.kind == RILL_RECORD ? rill_summing_products() : rill_summing();
    if (c == rill_collector_no_memory()) return c;
    *own = (unrounded_ops){*c->ops, c->ops};
    own->ops.bind = bind;
    c->ops = &own->ops;
    return c;
}

static void add_to_total(void *total, const void *sum) {
    rill_wide_merge(rill_total_wide(total), sum);
}

rill_status rill_total_add_stream(rill_total *total, rill_stream *s) {
    unrounded_ops ops;
    rill_wide sum;
    rill_collector *const c =
        total ? unrounded(s, &ops)
              : rill_collector_failed(rill_fail(RILL_ERR_ARGUMENT, "the total is null"));
    const rill_outputs outputs = {
        .results = {{&sum, sizeof sum}}, .add = add_to_total, .sum = total};
    return rill_collect_to(s, rill_collector_named(c, "total_add_stream"), &sum, sizeof sum,
                           &outputs);
}

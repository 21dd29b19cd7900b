/* min_by and max_by. A state is an element and then a flag that says whether there is one yet. */
#include "collectors/numeric.h"
#include "pipeline/kernel.h"

#include <rill/order.h>

#include <string.h>

typedef struct best_by {
    rill_collector base;
    rill_kernel comparator;
    rill_comparison_task task;
} best_by;

static bool *filled(const rill_collector *c, void *state) {
    return (bool *)state + c->input.size;
}

static rill_status bind(rill_collector *c) {
    const best_by *const b = (const best_by *)c;
    c->result = c->state = c->input;
    c->state.size += c->input.align;
    c->merging = RILL_MERGE_IN_ORDER;
    c->signature = rill_kernel_signature(&b->comparator);
    return rill_type_expect(c->name, b->comparator.input, c->input);
}

static rill_status compare(const best_by *b, rill_comparison work) {
    return RILL_CALL(rill_comparator_fn, &b->comparator, &work);
}

/* `element` comes later than what the state has seen. */
static rill_status offer(const rill_collector *c, void *state, const void *element) {
    const best_by *const b = (const best_by *)c;
    if (*filled(c, state)) {
        int order = 0;
        const rill_status status =
            compare(b, (rill_comparison){RILL_COMPARE_PAIR, element, 1, state, 1, .out = &order});
        if (status || (b->task == RILL_COMPARE_LEAST ? order >= 0 : order <= 0)) return status;
    }
    memcpy(state, element, c->input.size);
    *filled(c, state) = true;
    return RILL_OK;
}

static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    (void)worker;
    const best_by *const b = (const best_by *)c;
    size_t best = 0;
    const rill_status status =
        compare(b, (rill_comparison){b->task, batch->data, batch->count, .out = &best});
    if (status) return status;
    if (best >= batch->count)
        return rill_fail(RILL_ERR_CALLBACK, "the comparator chose element %zu of %zu", best,
                         batch->count);
    return offer(c, state, (const char *)batch->data + best * c->input.size);
}

static rill_status combine(const rill_collector *c, void *left, void *right) {
    return *filled(c, right) ? offer(c, left, right) : RILL_OK;
}

static rill_status finish(const rill_collector *c, void *state, void *result) {
    return *filled(c, state) ? rill_state_is_result(c, state, result) : rill_fail_empty();
}

static rill_collector *make(const char *name, rill_comparison_task task,
                            const rill_comparator *comparator, const void *ctx) {
    static const rill_collector_ops ops = {.name = "best_by",
                                           .bind = bind,
                                           .accumulate = accumulate,
                                           .combine = combine,
                                           .finish = finish};
    rill_kernel kernel;
    const rill_status status = rill_kernel_adopt(&kernel, comparator, ctx, RILL_TAKES);
    if (status) return rill_collector_named(rill_collector_failed(status), name);
    best_by *const b = rill_collector_new(sizeof *b, &ops);
    if (!b) return rill_collector_no_memory();
    b->comparator = kernel;
    b->task = task;
    return rill_collector_named(&b->base, name);
}

rill_collector *rill_min_by(const rill_comparator *comparator, const void *ctx) {
    return make("min_by", RILL_COMPARE_LEAST, comparator, ctx);
}

rill_collector *rill_max_by(const rill_comparator *comparator, const void *ctx) {
    return make("max_by", RILL_COMPARE_GREATEST, comparator, ctx);
}

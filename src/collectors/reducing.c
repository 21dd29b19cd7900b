/* A state is an element and then a flag that says whether there is one yet. Starting each leaf from
 * its first element means that the operator needs no identity, and that the seed counts once. */
#include "base/type.h"
#include "pipeline/collector.h"
#include "pipeline/kernel.h"
#include "saved/codec.h"

#include <string.h>

typedef struct reducing {
    rill_collector base;
    rill_kernel kernel;
    bool seeded;
    unsigned char seed[];
} reducing;

static bool *filled(const rill_collector *c, void *state) {
    return (bool *)state + c->input.size;
}

/* Room for one more element, aligned. */
static void *spare(const rill_collector *c, void *state) {
    return (char *)state + c->input.size + c->input.align;
}

static rill_status bind(rill_collector *c) {
    const reducing *const r = (const reducing *)c;
    c->result = c->state = c->input;
    c->state.size += c->input.align + c->input.size;
    c->merging = RILL_MERGE_BY_LEAF;
    c->signature = rill_kernel_signature(&r->kernel);
    return rill_type_expect(c->name, r->kernel.input, c->input);
}

static rill_status apply(const rill_collector *c, void *total, const void *in, size_t n) {
    const rill_kernel *const k = &((const reducing *)c)->kernel;
    return n ? RILL_CALL(rill_reducer_fn, k, total, in, n, NULL) : RILL_OK;
}

static rill_status fold(const rill_collector *c, void *state, const char *in, size_t n) {
    if (*filled(c, state)) return apply(c, state, in, n);
    memcpy(state, in, c->input.size);
    *filled(c, state) = true;
    return apply(c, state, in + c->input.size, n - 1);
}

static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    (void)worker;
    return fold(c, state, batch->data, batch->count);
}

static rill_status combine(const rill_collector *c, void *left, void *right) {
    return *filled(c, right) ? fold(c, left, right, 1) : RILL_OK;
}

static rill_status finish(const rill_collector *c, void *state, void *result) {
    const reducing *const r = (const reducing *)c;
    void *total = state;
    if (r->seeded) {
        total = memcpy(spare(c, state), r->seed, c->input.size);
        const rill_status status = apply(c, total, state, *filled(c, state));
        if (status) return status;
    } else if (!*filled(c, state)) {
        return rill_fail(RILL_ERR_EMPTY, "there are no elements and no seed");
    }
    memcpy(result, total, c->input.size);
    return RILL_OK;
}

static void save(const rill_collector *c, void *state, rill_encoder *out) {
    rill_put_u64(out, *filled(c, state));
    rill_put_elements(out, state, *filled(c, state), c->input);
}

static void load(const rill_collector *c, void *state, rill_decoder *in) {
    if (!rill_get_u64(in)) return;
    rill_get_elements(in, spare(c, state), 1, c->input);
    if (!in->status) in->status = fold(c, state, spare(c, state), 1);
}

rill_collector *rill_reducing(const rill_reducer *op, const void *ctx, const void *seed) {
    static const rill_collector_ops ops = {.name = "reducing",
                                           .bind = bind,
                                           .accumulate = accumulate,
                                           .combine = combine,
                                           .save = save,
                                           .load = load,
                                           .finish = finish};
    rill_kernel kernel;
    const rill_status status = rill_kernel_adopt(&kernel, op, ctx, RILL_TAKES);
    if (status) return rill_collector_named(rill_collector_failed(status), ops.name);
    reducing *const r = rill_collector_new(sizeof *r + (seed ? kernel.input.size : 0), &ops);
    if (!r) return rill_collector_no_memory();
    r->kernel = kernel;
    r->seeded = seed != NULL;
    if (seed) memcpy(r->seed, seed, kernel.input.size);
    return &r->base;
}

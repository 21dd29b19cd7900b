/* any_match, all_match and none_match all look for one witness: an element that passes, or fails.
 */
#include "base/type.h"
#include "kernels/kernels.h"
#include "pipeline/collector.h"
#include "pipeline/kernel.h"

#include <rill/terminal.h>

typedef struct match {
    rill_collector base;
    rill_kernel kernel;
    bool witness_passes;
    bool answer_if_found;
} match;

static rill_status bind(rill_collector *c) {
    const rill_kernel *const k = &((match *)c)->kernel;
    c->state = RILL_TYPE(uint64_t); /* witnesses */
    c->result = RILL_TYPE(bool);
    c->merging = RILL_MERGE_ANY_ORDER;
    c->stopping = RILL_STOP_AT_ANY;
    c->sees_order = true;
    c->signature = rill_kernel_signature(k);
    return rill_type_expect(c->name, k->input, c->input);
}

static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    const match *const m = (const match *)c;
    _Alignas(RILL_CACHE_LINE) uint8_t mask[RILL_BATCH_MAX + RILL_ARENA_SLACK];
    const rill_status status =
        RILL_CALL(rill_predicate_fn, &m->kernel, batch->data, batch->count, mask);
    if (status) return status;
    const size_t passed = rill_kernels()->count_kept(mask, batch->count);
    worker->satisfied = passed != (m->witness_passes ? 0 : batch->count);
    *(uint64_t *)state += worker->satisfied;
    return RILL_OK;
}

static rill_status finish(const rill_collector *c, void *state, void *result) {
    *(bool *)result = (*(uint64_t *)state != 0) == ((const match *)c)->answer_if_found;
    return RILL_OK;
}

static rill_collector *matching(const rill_predicate *p, const void *ctx, bool witness_passes,
                                bool answer_if_found) {
    static const rill_collector_ops ops = {.name = "match",
                                           .bind = bind,
                                           .accumulate = accumulate,
                                           .combine = rill_counts_combine,
                                           .finish = finish};
    rill_kernel kernel;
    const rill_status status = rill_kernel_adopt(&kernel, p, ctx, RILL_TAKES);
    if (status) return rill_collector_failed(status);
    match *const m = rill_collector_new(sizeof *m, &ops);
    if (!m) return rill_collector_no_memory();
    *m = (match){m->base, kernel, witness_passes, answer_if_found};
    return &m->base;
}

rill_status rill_any_match(rill_stream *s, const rill_predicate *p, const void *ctx, bool *out) {
    return rill_collect(s, rill_collector_named(matching(p, ctx, true, true), "any_match"), out,
                        sizeof *out);
}

rill_status rill_all_match(rill_stream *s, const rill_predicate *p, const void *ctx, bool *out) {
    return rill_collect(s, rill_collector_named(matching(p, ctx, false, false), "all_match"), out,
                        sizeof *out);
}

rill_status rill_none_match(rill_stream *s, const rill_predicate *p, const void *ctx, bool *out) {
    return rill_collect(s, rill_collector_named(matching(p, ctx, true, false), "none_match"), out,
                        sizeof *out);
}

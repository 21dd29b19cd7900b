/* Prefix scans under the caller's operator. A state is an element, and then a byte that says
 * whether there is one. */
#include "ops/prefix.h"

#include <rill/scan.h>

#include <string.h>

static rill_status fold(const rill_prefix *p, void *state, const char *in, size_t n, char *out) {
    const rill_kernel *const k = &p->base.kernel;
    const size_t size = p->base.input.size;
    char *const present = (char *)state + size;
    if (n && !*present) {
        *present = 1;
        memcpy(state, in, size);
        if (out) out = (char *)memcpy(out, in, size) + size;
        in += size;
        n--;
    }
    return n ? RILL_CALL(rill_reducer_fn, k, state, in, n, out) : RILL_OK;
}

static void seed_state(const rill_prefix *p, void *state) {
    (void)fold(p, state, p->seed, 1, NULL);
}

static rill_status add(const rill_prefix *p, void *state, const void *in, size_t n,
                       rill_ahead *ahead) {
    (void)ahead;
    return fold(p, state, in, n, NULL);
}

static rill_status scan(const rill_prefix *p, void *state, const void *in, size_t *n, void *out) {
    const size_t size = p->base.input.size;
    rill_status status;
    if (p->exclusive) {
        memcpy(out, state, size);
        status = fold(p, state, in, *n - 1, (char *)out + size);
        if (!status) status = fold(p, state, (const char *)in + (*n - 1) * size, 1, NULL);
    } else {
        status = fold(p, state, in, *n, out);
    }
    if (status) *n = 0;
    return status;
}

static rill_status merge(const rill_prefix *p, void *left, const void *right) {
    return fold(p, left, right, 1, NULL);
}

static rill_stream *append(rill_stream *s, const rill_stage_ops *ops, const rill_reducer *op,
                           const void *ctx, const void *seed, bool exclusive) {
    static const rill_prefix_arithmetic arithmetic = {
        .seed = seed_state, .add = add, .scan = scan, .merge = merge};
    const rill_type type = rill_stream_type(s);
    rill_prefix *const p =
        rill_append_kernel(s, ops, sizeof *p + (seed ? type.size : 0), op, ctx, RILL_TAKES);
    if (!p) return s;
    if (exclusive && !seed)
        return rill_stream_mark(
            s, rill_stage_failed(&p->base, rill_fail(RILL_ERR_ARGUMENT, "the seed is null")));
    p->arithmetic = &arithmetic;
    p->state = (rill_type){.align = type.align, .size = type.size + type.align};
    p->exclusive = exclusive;
    p->seeded = seed != NULL;
    if (seed) memcpy(p->seed, seed, type.size);
    return s;
}

rill_stream *rill_prefix_scan(rill_stream *s, const rill_reducer *op, const void *ctx,
                              const void *seed) {
    static const rill_stage_ops ops = RILL_PREFIX_OPS("prefix_scan");
    return append(s, &ops, op, ctx, seed, false);
}

rill_stream *rill_prefix_scan_exclusive(rill_stream *s, const rill_reducer *op, const void *ctx,
                                        const void *seed) {
    static const rill_stage_ops ops = RILL_PREFIX_OPS("prefix_scan_exclusive");
    return append(s, &ops, op, ctx, seed, true);
}

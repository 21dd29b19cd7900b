/* Running sums, and their arithmetic for integers. A state has 128 bits, so no total overflows:
 * only a prefix that is given can. */
#include "base/type.h"
#include "kernels/exact.h"
#include "kernels/key.h"
#include "ops/prefix.h"

#include <rill/scan.h>

#define INLINE static inline __attribute__((always_inline))

INLINE rill_int128 value_of(uint64_t bits, rill_kind kind) {
    return rill_is_signed(kind) ? (rill_int128)(int64_t)bits : (rill_int128)bits;
}

INLINE bool fits(rill_int128 sum, rill_kind kind) {
    return value_of((uint64_t)sum, kind) == sum;
}

/* Writes inclusive sums from `sum` on, up to the first that does not fit. Returns their number. */
INLINE size_t run_sums(uint64_t sum, const void *in, rill_kind kind, size_t size, size_t n,
                       uint64_t *restrict out) {
#pragma GCC unroll 4
    for (size_t i = 0; i < n; i++) {
        /* An integer, because the address may lie past the array. */
        const uintptr_t soon = (uintptr_t)in + i * size + RILL_AHEAD_DISTANCE;
        __builtin_prefetch((const void *)soon); /* NOLINT(performance-no-int-to-ptr) */
        const uint64_t x = rill_widened_at(in, kind, i);
        if (rill_is_signed(kind)) {
            int64_t next;
            if (__builtin_add_overflow((int64_t)sum, (int64_t)x, &next)) return i;
            sum = (uint64_t)next;
        } else if (__builtin_add_overflow(sum, x, &sum)) {
            return i;
        }
        out[i] = sum;
    }
    return n;
}

/* The kernel leaves the last few, or all if it met an overflow. */
INLINE size_t long_sums(uint64_t sum, const uint64_t *in, rill_kind kind, size_t n, uint64_t *out) {
    const size_t done = rill_kernels()->running_sums(sum, in, rill_is_signed(kind), n, out);
    return done + run_sums(done ? out[done - 1] : sum, in + done, kind, 8, n - done, out + done);
}

static size_t sums(uint64_t sum, const void *in, rill_kind kind, size_t n, uint64_t *out) {
    switch (kind) {
    case RILL_I8: return run_sums(sum, in, RILL_I8, 1, n, out);
    case RILL_I16: return run_sums(sum, in, RILL_I16, 2, n, out);
    case RILL_I32: return run_sums(sum, in, RILL_I32, 4, n, out);
    case RILL_I64: return long_sums(sum, in, RILL_I64, n, out);
    case RILL_U8: return run_sums(sum, in, RILL_U8, 1, n, out);
    case RILL_U16: return run_sums(sum, in, RILL_U16, 2, n, out);
    case RILL_U32: return run_sums(sum, in, RILL_U32, 4, n, out);
    default: return long_sums(sum, in, RILL_U64, n, out);
    }
}

/* The first prefix is made in 128 bits, since the state need not fit. Each later one adds an
 * element to a prefix that did. */
static rill_status scan(const rill_prefix *p, void *state, const void *in, size_t *n, void *out) {
    const rill_kind kind = p->base.input.kind;
    rill_int128 *const total = state;
    uint64_t *const prefixes = out;
    const rill_int128 first =
        *total + (p->exclusive ? 0 : value_of(rill_widened_at(in, kind, 0), kind));
    /* Where it can, the loop makes the first prefix too, so that its vectors are aligned. */
    const size_t made = p->exclusive || !fits(*total, kind);
    const char *const rest = (const char *)in + (p->exclusive ? 0 : made * p->base.input.size);
    const uint64_t start = prefixes[0] = (uint64_t)(made ? first : *total);
    const size_t good =
        fits(first, kind) ? made + sums(start, rest, kind, *n - made, prefixes + made) : 0;
    if (good < *n) {
        *n = good;
        return rill_fail(RILL_ERR_OVERFLOW, "a running sum does not fit in %s",
                         rill_kind_name(p->base.output.kind));
    }
    *total = value_of(prefixes[good - 1], kind);
    if (p->exclusive) *total += value_of(rill_widened_at(in, kind, good - 1), kind);
    return RILL_OK;
}

static rill_status add(const rill_prefix *p, void *state, const void *in, size_t n,
                       rill_ahead *ahead) {
    *(rill_int128 *)state += rill_kernels()->sum_integers(in, p->base.input.kind, n, NULL, ahead);
    return RILL_OK;
}

static rill_status merge(const rill_prefix *p, void *left, const void *right) {
    (void)p;
    *(rill_int128 *)left += *(const rill_int128 *)right;
    return RILL_OK;
}

static rill_stream *append(rill_stream *s, const rill_stage_ops *ops, bool exclusive) {
    static const rill_prefix_arithmetic integers = {
        .exact = true, .quick = true, .add = add, .scan = scan, .merge = merge};
    rill_prefix *const p = rill_append(s, ops, sizeof *p);
    if (!p) return s;
    const rill_status status = rill_type_expect_numeric(ops->name, p->base.input);
    if (status) return rill_stream_mark(s, status);
    const rill_kind kind = p->base.input.kind;
    if (rill_is_float(kind)) {
        p->arithmetic = &rill_prefix_floats;
        p->state = RILL_TYPE(rill_exact);
        p->base.output = RILL_TYPE(double);
    } else {
        p->arithmetic = &integers;
        p->state = RILL_TYPE(rill_int128);
        p->base.output = rill_is_signed(kind) ? RILL_TYPE(int64_t) : RILL_TYPE(uint64_t);
    }
    p->exclusive = exclusive;
    rill_pipeline_of(s)->type = p->base.output;
    return s;
}

rill_stream *rill_prefix_sum(rill_stream *s) {
    static const rill_stage_ops ops = RILL_PREFIX_OPS("prefix_sum");
    return append(s, &ops, false);
}

rill_stream *rill_prefix_sum_exclusive(rill_stream *s) {
    static const rill_stage_ops ops = RILL_PREFIX_OPS("prefix_sum_exclusive");
    return append(s, &ops, true);
}

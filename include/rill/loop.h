/* Hand-written loops, with rill's placement and the same bits at any thread count.
 *
 *     RILL_LOOP_WITH(energy, rill_total, sum, begin, end, const double *, v) {
 *         rill_total_add_products(sum, *v + begin, *v + begin, end - begin);
 *     }
 *     RILL_COMBINER(merge, rill_total, left, right) { rill_total_merge(left, right); }
 *
 *     rill_stream s = rill_range(0, n);
 *     rill_follow(rill_parallel(&s), v, sizeof *v);
 *     status = rill_collect_range(&s, energy, merge, &v, &total, sizeof total);
 *
 * A total takes arrays several times as fast as single terms, so a loop that computes its terms
 * should store a few hundred and add them at once. */
#ifndef RILL_LOOP_H
#define RILL_LOOP_H

#include <rill/collector.h>
#include <rill/kernel.h>

RILL_BEGIN_DECLS

#define RILL_TOTAL_HELD_ 64

/* An exact sum of up to 2^64 doubles and unrounded products. Zeroed, it is 0, and rill cannot tell
 * one that was never zeroed. It owns nothing and may be copied. One thread at a time may change it.
 * No call on it depends on the floating-point environment or the caller's compiler flags. Null
 * terms, or more than memory could hold, set the message and make it NaN, and a null total rounds
 * to NaN. */
typedef struct rill_total {
    uint64_t private_count;
    double private_held[RILL_TOTAL_HELD_];
    unsigned char private_rest[1528];
} rill_total;

/* Adds x[0] to x[n - 1], and each x[i] * y[i]. These are the fastest ways to add many terms. */
RILL_API void rill_total_add_array(rill_total *total, const double *x, size_t n);
RILL_API void rill_total_add_products(rill_total *total, const double *x, const double *y,
                                      size_t n);

/* Adds x. This one does not check for null. */
static inline void rill_total_add(rill_total *total, double x) {
    total->private_held[total->private_count++] = x;
    if (total->private_count < RILL_TOTAL_HELD_) return;
    total->private_count = 0;
    rill_total_add_array(total, total->private_held, RILL_TOTAL_HELD_);
}

/* Adds x * y, unrounded. */
RILL_API void rill_total_add_product(rill_total *total, double x, double y);

/* Adds all of `other`, which may be `total` itself. */
RILL_API void rill_total_merge(rill_total *total, const rill_total *other);

/* The nearest double, as rill_sum_f64 gives it. More may be added afterwards. */
RILL_API double rill_total_round(const rill_total *total);

/* Runs the stream, and adds its numbers, of any kind, or the unrounded products of its rill_pairs.
 * As for rill_dot, any record of that size and alignment is read as two doubles, and others are
 * RILL_ERR_TYPE. After a failure the total is as it was. Under rill_team each thread's total gains
 * the whole sum, so do not reduce them too, and one total that all of them pass gains it once. */
RILL_API rill_status rill_total_add_stream(rill_total *total, rill_stream *s);

/* An OpenMP reduction over totals and arrays of them, for a loop that stays as it is:
 *
 *     rill_total mass = {0};
 *     #pragma omp parallel for reduction(rill_sum : mass)
 *     for (size_t i = 0; i < n; i++) rill_total_add(&mass, rho[i] * volume[i]);
 */
#if defined _OPENMP && _OPENMP >= 201307
static inline void rill_total_clear_(rill_total *total) {
    __builtin_memset(total, 0, sizeof *total);
}
/* clang-format off */
#pragma omp declare reduction(rill_sum : rill_total : rill_total_merge(&omp_out, &omp_in)) \
    initializer(rill_total_clear_(&omp_priv))
/* clang-format on */
#endif

/* The indexes from `begin` up to, but without, `end`. */
typedef struct rill_leaf {
    size_t begin;
    size_t end;
} rill_leaf;

/* Turns a rill_range into the stream of its leaves, none empty, and makes none of its elements. The
 * cuts depend on the range and rill_grain alone, and each leaf runs where rill_follow says that its
 * data lives. RILL_ERR_ARGUMENT for another source, a negative start, or after any stage. */
RILL_API rill_stream *rill_leaves(rill_stream *s);

/* The range collector. Runs `loop` on each leaf of a rill_range with a zeroed state of its own, and
 * combines the states in order over a fixed tree, so that even inexact arithmetic repeats its bits.
 * The last state, of `size` bytes, is written to *out on success. It is short for rill_leaves and
 * rill_collect with rill_accumulating: use those for a state that starts otherwise, and
 * rill_collector_of for one that owns memory or is kept for each worker. */
RILL_API rill_status rill_collect_range(rill_stream *s, const rill_accumulator *loop,
                                        const rill_combiner *combiner, const void *ctx, void *out,
                                        size_t size);

RILL_END_DECLS

/* clang-format off */

/* The body adds the indexes from size_t begin up to size_t end to State *s. The kernel is an
 * accumulator of rill_leaf. */
#define RILL_LOOP(name, State, s, begin, end) \
    RILL_LOOP_(name, State, s, begin, end, rill_no_context_, rill_k_none, 0)
#define RILL_LOOP_WITH(name, State, s, begin, end, Ctx, c) \
    RILL_LOOP_(name, State, s, begin, end, Ctx, c, 1)
#define RILL_LOOP_(name, State, s, from, to, Ctx, c, has) \
    RILL_KERNEL_(rill_accumulator, RILL_LEAF_LOOP_, name, rill_leaf, State, Ctx, c, has, void, \
                 (rill_k_out_##name *, s), (size_t, from), (size_t, to))

#define RILL_LEAF_LOOP_(name, function, form) \
    RILL_LOOP_BEGIN_(name, function, form, void *__restrict rill_k_output, \
                     const rill_batch *rill_k_batch, void *__restrict rill_k_running) \
    const void *rill_k_input = rill_k_batch->data; \
    const size_t rill_k_n = rill_k_batch->count; \
    RILL_EACH_ { \
        RILL_CALL_(name, RILL_OUT_(name), RILL_IN_(name)[rill_k_i].begin, RILL_IN_(name)[rill_k_i].end); \
        if (rill_k_running) \
            __builtin_memcpy(RILL_CAST_(char *, rill_k_running) + rill_k_i * sizeof(rill_k_out_##name), \
                             rill_k_output, sizeof(rill_k_out_##name)); \
    } \
    RILL_LOOP_END_(name)

/* clang-format on */

#endif

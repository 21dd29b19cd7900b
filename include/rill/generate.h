/* Sources that make their elements, or are given them. Each returns a new sequential stream, which
 * carries any failure to its terminal. Descriptors and seeds are copied, and contexts are borrowed.
 *
 * The functions of these sources are called in order, on the thread that runs the terminal, in a
 * parallel stream too. They are asked for a batch at a time, so they may run ahead of a later stage
 * that stops early. */
#ifndef RILL_GENERATE_H
#define RILL_GENERATE_H

#include <rill/stream.h>

RILL_BEGIN_DECLS

/* No elements. */
RILL_API rill_stream rill_empty(rill_type type);

/* Sets *current to step(*current) n times, and stores each of those values in out. */
typedef rill_status rill_step_fn(const void *ctx, void *current, size_t n, void *out);
typedef struct rill_step {
    RILL_KERNEL_FIELDS;
    rill_step_fn *batch[RILL_ISA_COUNT];
} rill_step;

/* The endless stream *seed, step(*seed), step(step(*seed)), ... Reading n of them takes n - 1
 * steps. */
RILL_API rill_stream rill_iterate(const void *seed, const rill_step *step, const void *ctx);

/* The x of `for (x = *seed; p(x); x = step(x))`. Both kernels get `ctx`. The step never sees an
 * element that failed p, so it may follow a list to its null, and for that the two take turns an
 * element at a time. If the step is safe past the end, rill_take_while on rill_iterate is faster.
 */
RILL_API rill_stream rill_iterate_while(const void *seed, const rill_predicate *p,
                                        const rill_step *step, const void *ctx);

/* Makes n elements. */
typedef rill_status rill_supplier_fn(const void *ctx, size_t n, void *out);
typedef struct rill_supplier {
    RILL_KERNEL_FIELDS;
    rill_supplier_fn *batch[RILL_ISA_COUNT];
} rill_supplier;

/* The endless, unordered stream f(), f(), ... */
RILL_API rill_stream rill_generate(const rill_supplier *f, const void *ctx);

/* Writes up to capacity >= 1 elements to `out`, and their number to *count. A count of 0 is the
 * end, after which there is no further call. One past the capacity is RILL_ERR_CALLBACK. */
typedef rill_status rill_pull_fn(void *ctx, void *out, size_t capacity, size_t *count);

/* The ordered stream of what `pull` gives, however many that turns out to be. A stream that
 * stops early never asks for the end, so release `ctx` with rill_on_close. */
RILL_API rill_stream rill_of_pull(rill_type type, rill_pull_fn *pull, void *ctx);

/* A builder copies elements in, and then becomes their stream. Use it from one thread at a time.
 * It keeps its first failure: later additions return that, and so does the stream's terminal. */
typedef struct rill_builder rill_builder;

/* Never returns null: a bad type, or no memory, is the builder's first failure. */
RILL_API rill_builder *rill_builder_new(rill_type type);

/* These append one element, or n, of the builder's type. `elements` may be null if n is 0. */
RILL_API rill_status rill_builder_add(rill_builder *b, const void *element);
RILL_API rill_status rill_builder_add_many(rill_builder *b, const void *elements, size_t n);

/* Consumes the builder. The stream owns the elements, and is sized and split like an array. */
RILL_API rill_stream rill_builder_build(rill_builder *b);

/* Drops a builder that was not built. Harmless on null. */
RILL_API void rill_builder_free(rill_builder *b);

RILL_END_DECLS

/* clang-format off */

/* The body returns the T that follows T x. */
#define RILL_STEP(name, T, x) RILL_STEP_(name, T, x, rill_no_context_, rill_k_none, 0)
#define RILL_STEP_WITH(name, T, x, Ctx, c) RILL_STEP_(name, T, x, Ctx, c, 1)
#define RILL_STEP_(name, T, x, Ctx, c, has) \
    RILL_KERNEL_(rill_step, RILL_STEP_LOOP_, name, T, T, Ctx, c, has, rill_k_out_##name, \
                 (rill_k_arg_##name, x))
#define RILL_STEP_LOOP_(name, function, form) \
    RILL_LOOP_BEGIN_(name, function, form, void *rill_k_current, size_t rill_k_n, \
                     void *__restrict rill_k_output) \
    rill_k_in_##name rill_k_value = *RILL_CAST_(rill_k_in_##name *, rill_k_current); \
    RILL_EACH_ RILL_OUT_(name)[rill_k_i] = rill_k_value = RILL_CALL_(name, rill_k_value); \
    *RILL_CAST_(rill_k_in_##name *, rill_k_current) = rill_k_value; \
    RILL_TO_ROW_DONE_(name, rill_k_n) \
    RILL_LOOP_END_(name)

/* The body returns an Out. Keep any state behind a pointer in the context. */
#define RILL_SUPPLIER(name, Out) RILL_SUPPLIER_(name, Out, rill_no_context_, rill_k_none, 0)
#define RILL_SUPPLIER_WITH(name, Out, Ctx, c) RILL_SUPPLIER_(name, Out, Ctx, c, 1)
#define RILL_SUPPLIER_(name, Out, Ctx, c, has) \
    RILL_KERNEL_(rill_supplier, RILL_SUPPLIER_LOOP_, name, Out, Out, Ctx, c, has, \
                 rill_k_out_##name, (size_t, rill_k_i))
#define RILL_SUPPLIER_LOOP_(name, function, form) \
    RILL_LOOP_BEGIN_(name, function, form, size_t rill_k_n, void *__restrict rill_k_output) \
    RILL_EACH_ RILL_OUT_(name)[rill_k_i] = RILL_CALL_(name, rill_k_i); \
    RILL_TO_ROW_DONE_(name, rill_k_n) \
    RILL_LOOP_END_(name)

/* clang-format on */

#endif

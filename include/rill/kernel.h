/* Kernels: the caller's code, run a batch at a time.
 *
 * A macro is followed by an ordinary function body, at file scope:
 *
 *     RILL_MAPPER(square, double, double, x) { return x * x; }
 *     RILL_PREDICATE_WITH(above, double, t, double, limit) { return t > *limit; }
 *
 * It inlines the body into a loop for each instruction set, and defines `name`, a descriptor that
 * passes as a pointer. Side effects behave as in a plain loop. An element that the body takes may
 * be an array, but one that it makes must be wrapped in a struct.
 *
 * In a _WITH form the body also gets `const Ctx *c`. That points to a copy, made once a batch, if
 * Ctx has at most 512 bytes and is trivial to copy, and otherwise to your own context. Loops
 * vectorise best on a copy. So write only through pointers that the context holds, and keep locks
 * and atomics behind them too. A copy would lose a flexible array member, so such a struct draws a
 * warning: make Ctx a pointer to it. Do the same for one that runs past a last member of length 0
 * or 1, which rill cannot see. */
#ifndef RILL_KERNEL_H
#define RILL_KERNEL_H

#include <rill/kernel_loops.h>
#include <rill/system.h>

RILL_BEGIN_DECLS

/* A descriptor can also be filled in by hand, from any language. Each starts with these fields and
 * ends with its batch functions, indexed by rill_isa. Only the portable one is required. A batch
 * function returns RILL_OK, or another status to fail the pipeline (see rill_fail). The
 * earliest failing batch is reported. If two stages would fail within a batch's length of each
 * other, that may be either's. Its arrays are rill's, valid during the call, and aligned for their
 * type. */
#define RILL_KERNEL_FIELDS                                                           \
    size_t struct_size;  /* sizeof the descriptor */                                 \
    const char *name;    /* for messages, borrowed; may be null */                   \
    size_t context_size; /* if not 0, a null context is RILL_ERR_ARGUMENT */         \
    rill_type input;     /* what the kernel takes; ignored if it takes no element */ \
    rill_type output     /* what it makes; ignored if it makes no element or state */

/* Three kinds of descriptor end with more loops, which only the macros fill in. rill uses them
 * while `batch` is as the macro left it, so a descriptor that is filled in by hand, or copied and
 * changed, may hold anything here. */
typedef rill_status rill_masked_fn_(const void *ctx, const void *in, size_t groups,
                                    const uint8_t *mask, void *out);
#define RILL_EXTRA_FIELDS_(Fn)         \
    uint64_t private_tag;              \
    Fn *private_batch[RILL_ISA_COUNT]; \
    Fn *private_columns;               \
    rill_masked_fn_ *private_masked

/* Sets mask[i] to 1 to keep in[i], and to 0 to drop it. */
typedef rill_status rill_predicate_fn(const void *ctx, const void *in, size_t n, uint8_t *mask);
typedef struct rill_predicate {
    RILL_KERNEL_FIELDS;
    rill_predicate_fn *batch[RILL_ISA_COUNT];
} rill_predicate;

/* Makes out[i] from in[i]. */
typedef rill_status rill_mapper_fn(const void *ctx, const void *in, size_t n, void *out);
typedef struct rill_mapper {
    RILL_KERNEL_FIELDS;
    rill_mapper_fn *batch[RILL_ISA_COUNT];
    RILL_EXTRA_FIELDS_(rill_mapper_fn);
} rill_mapper;

/* Makes the key out[i] of in[i]. Numeric keys compare in natural order. Records, long double among
 * them, compare by their bytes: as members, -0.0 and 0.0 differ, and so do NaNs with different
 * bits. A key must set all of a union, and a batch function of your own must zero any padding.
 *
 * RILL_KEY clears the padding under gcc 11, clang 23 and later. Older ones do so for keys of up to
 * 512 bytes, with these exceptions, where it is best to fill the gaps with members:
 * - In C, a struct's padding is only checked, and a bit there is RILL_ERR_TYPE. So is one just past
 *   the first member of a union. But from version 10 clang clears a struct of numbers and their
 *   arrays and structs.
 * - In C++, padding may be left if the key is or holds a class with constructors or private
 *   members, or an anonymous union. */
typedef struct rill_key {
    RILL_KERNEL_FIELDS;
    rill_mapper_fn *batch[RILL_ISA_COUNT];
} rill_key;

/* Makes out[i] from the index first + i. */
typedef rill_status rill_indexed_fn(const void *ctx, size_t first, size_t n, void *out);
typedef struct rill_indexed {
    RILL_KERNEL_FIELDS;
    rill_indexed_fn *batch[RILL_ISA_COUNT];
    RILL_EXTRA_FIELDS_(rill_indexed_fn);
} rill_indexed;

/* Takes each in[i] in turn. */
typedef rill_status rill_consumer_fn(const void *ctx, const void *in, size_t n);
typedef struct rill_consumer {
    RILL_KERNEL_FIELDS;
    rill_consumer_fn *batch[RILL_ISA_COUNT];
} rill_consumer;

/* Sets *total to op(*total, in[i]) for each i in turn. If `running` is not null, it also stores
 * each of those values in running[i]. */
typedef rill_status rill_reducer_fn(const void *ctx, void *total, const void *in, size_t n,
                                    void *running);
typedef struct rill_reducer {
    RILL_KERNEL_FIELDS;
    rill_reducer_fn *batch[RILL_ISA_COUNT];
} rill_reducer;

/* Adds a batch to a state, whose type is `output`. Batches are cut differently from run to run, so
 * the effect must be that of adding the elements one at a time. `running` is null except under
 * rill_scan, where running[i] must get a copy of the state after element i. */
typedef rill_status rill_accumulator_fn(const void *ctx, void *state, const rill_batch *batch,
                                        void *running);
typedef struct rill_accumulator {
    RILL_KERNEL_FIELDS;
    rill_accumulator_fn *batch[RILL_ISA_COUNT];
} rill_accumulator;

/* Adds the state `right` to the state `left`. Their type is `input`. */
typedef rill_status rill_combiner_fn(const void *ctx, void *left, void *right);
typedef struct rill_combiner {
    RILL_KERNEL_FIELDS;
    rill_combiner_fn *batch[RILL_ISA_COUNT];
} rill_combiner;

RILL_END_DECLS

/* In a kernel's body: yields `ok`, and if that is false, fails the pipeline with RILL_ERR_CALLBACK
 * once the batch is done. */
#define RILL_REQUIRE(ok) rill_require_(rill_k_failed, (ok))

/* clang-format off */

/* The body returns a bool for T x. */
#define RILL_PREDICATE(name, T, x) RILL_PREDICATE_(name, T, x, rill_no_context_, rill_k_none, 0)
#define RILL_PREDICATE_WITH(name, T, x, Ctx, c) RILL_PREDICATE_(name, T, x, Ctx, c, 1)
#define RILL_PREDICATE_(name, T, x, Ctx, c, has) \
    RILL_KERNEL_(rill_predicate, RILL_PREDICATE_LOOP_, name, T, uint8_t, Ctx, c, has, bool, \
                 (rill_k_arg_##name, x))

/* The body returns an Out for In x. */
#define RILL_MAPPER(name, In, Out, x) RILL_MAPPER_(name, In, Out, x, rill_no_context_, rill_k_none, 0)
#define RILL_MAPPER_WITH(name, In, Out, x, Ctx, c) RILL_MAPPER_(name, In, Out, x, Ctx, c, 1)
#define RILL_MAPPER_(name, In, Out, x, Ctx, c, has) \
    RILL_KERNEL_PLUS_(RILL_MAPPER_MORE_, RILL_MAPPER_EXTRAS_, rill_mapper, RILL_MAPPER_LOOP_, name, \
                      In, Out, Ctx, c, has, rill_k_out_##name, (rill_k_arg_##name, x))

/* The body returns the Key of T x. */
#define RILL_KEY(name, T, Key, x) RILL_KEY_(name, T, Key, x, rill_no_context_, rill_k_none, 0)
#define RILL_KEY_WITH(name, T, Key, x, Ctx, c) RILL_KEY_(name, T, Key, x, Ctx, c, 1)
#define RILL_KEY_(name, T, Key, x, Ctx, c, has) \
    RILL_KERNEL_(rill_key, RILL_KEY_LOOP_, name, T, Key, Ctx, c, has, rill_k_out_##name, \
                 (rill_k_arg_##name, x))

/* The body returns the Out of size_t i, and so can read several arrays at one index. */
#define RILL_INDEXED(name, Out, i) RILL_INDEXED_(name, Out, i, rill_no_context_, rill_k_none, 0)
#define RILL_INDEXED_WITH(name, Out, i, Ctx, c) RILL_INDEXED_(name, Out, i, Ctx, c, 1)
#define RILL_INDEXED_(name, Out, i, Ctx, c, has) \
    RILL_KERNEL_PLUS_(RILL_INDEXED_MORE_, RILL_SOURCE_EXTRAS_, rill_indexed, RILL_INDEXED_LOOP_, name, \
                      size_t, Out, Ctx, c, has, rill_k_out_##name, (size_t, i))

/* The body takes T x and returns nothing. */
#define RILL_CONSUMER(name, T, x) RILL_CONSUMER_(name, T, x, rill_no_context_, rill_k_none, 0)
#define RILL_CONSUMER_WITH(name, T, x, Ctx, c) RILL_CONSUMER_(name, T, x, Ctx, c, 1)
#define RILL_CONSUMER_(name, T, x, Ctx, c, has) \
    RILL_KERNEL_(rill_consumer, RILL_CONSUMER_LOOP_, name, T, T, Ctx, c, has, void, \
                 (rill_k_arg_##name, x))

/* The body returns a T for T a and T b, where a comes first. It must be associative. */
#define RILL_REDUCER(name, T, a, b) RILL_REDUCER_(name, T, a, b, rill_no_context_, rill_k_none, 0)
#define RILL_REDUCER_WITH(name, T, a, b, Ctx, c) RILL_REDUCER_(name, T, a, b, Ctx, c, 1)
#define RILL_REDUCER_(name, T, a, b, Ctx, c, has) \
    RILL_KERNEL_(rill_reducer, RILL_REDUCER_LOOP_, name, T, T, Ctx, c, has, rill_k_in_##name, \
                 (rill_k_arg_##name, a), (rill_k_arg_##name, b))

/* The body adds T x to State *s. */
#define RILL_ACCUMULATOR(name, State, s, T, x) \
    RILL_ACCUMULATOR_(name, State, s, T, x, rill_no_context_, rill_k_none, 0)
#define RILL_ACCUMULATOR_WITH(name, State, s, T, x, Ctx, c) \
    RILL_ACCUMULATOR_(name, State, s, T, x, Ctx, c, 1)
#define RILL_ACCUMULATOR_(name, State, s, T, x, Ctx, c, has) \
    RILL_KERNEL_(rill_accumulator, RILL_ACCUMULATOR_LOOP_, name, T, State, Ctx, c, has, void, \
                 (rill_k_out_##name *, s), (rill_k_arg_##name, x))

/* The body adds State *right to State *left, whose elements come first. */
#define RILL_COMBINER(name, State, left, right) \
    RILL_COMBINER_(name, State, left, right, rill_no_context_, rill_k_none, 0)
#define RILL_COMBINER_WITH(name, State, left, right, Ctx, c) \
    RILL_COMBINER_(name, State, left, right, Ctx, c, 1)
#define RILL_COMBINER_(name, State, left, right, Ctx, c, has) \
    RILL_KERNEL_(rill_combiner, RILL_COMBINER_LOOP_, name, State, State, Ctx, c, has, void, \
                 (rill_k_in_##name *, left), (rill_k_in_##name *, right))

/* clang-format on */

#endif

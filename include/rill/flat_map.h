/* Replacing each element by a stream. */
#ifndef RILL_FLAT_MAP_H
#define RILL_FLAT_MAP_H

#include <rill/stream.h>

RILL_BEGIN_DECLS

/* Makes the stream for one element. Its elements are of the descriptor's `output` type. The stream
 * is closed even if this fails. */
typedef rill_status rill_flat_mapper_fn(const void *ctx, const void *element, rill_stream *out);
typedef struct rill_flat_mapper {
    RILL_KERNEL_FIELDS;
    rill_flat_mapper_fn *batch[RILL_ISA_COUNT];
} rill_flat_mapper;

/* Replaces each element by the elements of the stream that f makes for it. Those streams are made
 * one at a time as they are needed, run sequentially, may be endless before a short circuit, and
 * are closed once read. Each costs some hundred nanoseconds: for a few outputs use rill_map_multi.
 *
 * The stream outlives the body, so it must not borrow the body's variables, which include `x` and
 * the copy of the context. It may borrow what they point to, and RILL_ELEMENT. */
RILL_API rill_stream *rill_flat_map(rill_stream *s, const rill_flat_mapper *f, const void *ctx);

RILL_END_DECLS

/* In a flat mapper's body: a pointer to the element that stays valid while its stream is read. */
#define RILL_ELEMENT rill_k_element

/* clang-format off */

/* The body returns a rill_stream of Out for In x. */
#define RILL_FLAT_MAPPER(name, In, Out, x) \
    RILL_FLAT_MAPPER_(name, In, Out, x, rill_no_context_, rill_k_none, 0)
#define RILL_FLAT_MAPPER_WITH(name, In, Out, x, Ctx, c) RILL_FLAT_MAPPER_(name, In, Out, x, Ctx, c, 1)
#define RILL_FLAT_MAPPER_(name, In, Out, x, Ctx, c, has) \
    RILL_KERNEL_(rill_flat_mapper, RILL_FLAT_MAPPER_LOOP_, name, In, Out, Ctx, c, has, rill_stream, \
                 (rill_k_arg_##name, x), (const rill_k_in_##name *, rill_k_element))

#define RILL_FLAT_MAPPER_LOOP_(name, function, form) \
    RILL_LOOP_BEGIN_(name, function, form, const void *rill_k_input, rill_stream *rill_k_output) \
    *rill_k_output = RILL_CALL_(name, *RILL_IN_(name), RILL_IN_(name)); \
    RILL_LOOP_END_(name)

/* clang-format on */

#endif

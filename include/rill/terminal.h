/* Terminals. Each runs its stream and consumes it, on success or failure, and writes its result
 * only on success. `size` is the size of *out, and a wrong one is RILL_ERR_TYPE. One that needs
 * every element of a stream that is known to be endless gives RILL_ERR_ENDLESS at once; the two
 * for_each calls run on until a kernel fails. */
#ifndef RILL_TERMINAL_H
#define RILL_TERMINAL_H

#include <rill/stream.h>

RILL_BEGIN_DECLS

/* Hands every element to f: in order when sequential, in no fixed order when parallel. */
RILL_API rill_status rill_for_each(rill_stream *s, const rill_consumer *f, const void *ctx);

/* Hands every element to f in order, on the calling thread. The stages before it still run in
 * parallel, a bounded way ahead. */
RILL_API rill_status rill_for_each_ordered(rill_stream *s, const rill_consumer *f, const void *ctx);

/* Whether any element, every element or no element satisfies p: false, true and true for an empty
 * stream. They stop once the answer is known. */
RILL_API rill_status rill_any_match(rill_stream *s, const rill_predicate *p, const void *ctx,
                                    bool *out);
RILL_API rill_status rill_all_match(rill_stream *s, const rill_predicate *p, const void *ctx,
                                    bool *out);
RILL_API rill_status rill_none_match(rill_stream *s, const rill_predicate *p, const void *ctx,
                                     bool *out);

/* The first element, or whichever a worker finds soonest. RILL_ERR_EMPTY if there is none. */
RILL_API rill_status rill_find_first(rill_stream *s, void *out, size_t size);
RILL_API rill_status rill_find_any(rill_stream *s, void *out, size_t size);

/* Folds the elements with an associative operator, over a tree that depends on their indexes
 * alone, so the bits are the same at any thread count. `seed` may be null; otherwise it is applied
 * once, leftmost. No elements and no seed is RILL_ERR_EMPTY. */
RILL_API rill_status rill_reduce(rill_stream *s, const rill_reducer *op, const void *ctx,
                                 const void *seed, void *out, size_t size);

/* The number of elements. If that is known beforehand, maps do not run. */
RILL_API rill_status rill_count(rill_stream *s, uint64_t *out);

RILL_END_DECLS

#endif

/* Terminals. Each runs its stream and consumes it, on success or failure, and writes its result
 * only on success. `size` is the size of *out, and a wrong one is RILL_ERR_TYPE. */
#ifndef RILL_TERMINAL_H
#define RILL_TERMINAL_H

#include <rill/stream.h>

RILL_BEGIN_DECLS

/* Hands every element to f: in order when sequential, in no fixed order when parallel. */
RILL_API rill_status rill_for_each(rill_stream *s, const rill_consumer *f, const void *ctx);

/* Folds the elements with an associative operator, over a tree that depends on their indexes
 * alone, so the bits are the same at any thread count. `seed` may be null; otherwise it is applied
 * once, leftmost. No elements and no seed is RILL_ERR_EMPTY. */
RILL_API rill_status rill_reduce(rill_stream *s, const rill_reducer *op, const void *ctx,
                                 const void *seed, void *out, size_t size);

/* The number of elements. If that is known beforehand, maps do not run. */
RILL_API rill_status rill_count(rill_stream *s, uint64_t *out);

RILL_END_DECLS

#endif

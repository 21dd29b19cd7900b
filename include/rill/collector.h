/* Collectors: reductions to a result of any type. */
#ifndef RILL_COLLECTOR_H
#define RILL_COLLECTOR_H

#include <rill/stream.h>

RILL_BEGIN_DECLS

/* A collector serves once, like a stream: the call that receives it owns it and frees it, on
 * success or failure. A call that makes one never returns null. If it fails, rill_collect reports
 * that failure. */
typedef struct rill_collector rill_collector;

/* Drops a collector that no call has received. Harmless on null. */
RILL_API void rill_collector_free(rill_collector *c);

/* Runs the stream into the collector, and consumes both. *out gets the collector's result. */
RILL_API rill_status rill_collect(rill_stream *s, rill_collector *c, void *out, size_t size);

/* What a collector's author promises or asks for. */
enum {
    /* The result depends neither on the elements' order nor on where they are cut, so each worker
     * keeps one state. Without this, each leaf has its own state, and states combine in order over
     * a fixed tree, which gives inexact arithmetic the same bits at any thread count. */
    RILL_UNORDERED = 1 << 0,
    /* All workers accumulate into one state at once. No combiner is needed, unless it is teed
     * with a collector that is not concurrent. */
    RILL_CONCURRENT = 1 << 1,
    /* The state is the result: it is copied out, and not destroyed. Implied by a null `finish`. */
    RILL_IDENTITY_FINISH = 1 << 2,
    /* The accumulator reads positions from its batches. */
    RILL_POSITIONS = 1 << 3
};

/* A collector of the caller's own. The accumulator's descriptor gives the element and state types.
 * rill may move a state by copying its bytes, unless the collector is concurrent. Every function
 * gets the context that was given to rill_collector_of, and may be called from any worker. */
typedef struct rill_collector_def {
    size_t struct_size;       /* sizeof(rill_collector_def) */
    uint32_t characteristics; /* RILL_UNORDERED and the flags beside it */
    const rill_accumulator *accumulator;
    const rill_combiner *combiner; /* adds the right state to the left; both are destroyed later */
    /* Optional. Sets up a state, which arrives zeroed. If it fails, `destroy` is not called. */
    rill_status (*supply)(const void *ctx, void *state);
    /* Optional. Writes a result of type `result`. The state is destroyed afterwards. */
    rill_status (*finish)(const void *ctx, void *state, void *result);
    rill_type result;
    /* Optional. Called once for every state that was supplied, on failure too. */
    void (*destroy)(const void *ctx, void *state);
    /* Optional. Frees what a finished result owns, when rill frees it: as part of a grouping's
     * result, or after a later failure. Without a `finish`, `destroy` does that. The context must
     * then last as long as the result. */
    void (*release)(const void *ctx, void *result);
    /* Optional, as a set, for <rill/partial.h>. `save` writes saved_size bytes, and `load` fills a
     * state that has just been supplied from those bytes, which it should check. */
    size_t (*saved_size)(const void *ctx, const void *state);
    rill_status (*save)(const void *ctx, const void *state, void *bytes);
    rill_status (*load)(const void *ctx, void *state, const void *bytes, size_t size);
} rill_collector_def;

/* Copies `def` and its descriptors, and borrows `ctx`. */
RILL_API rill_collector *rill_collector_of(const rill_collector_def *def, const void *ctx);

/* The short form, for a state that owns nothing, starts as a copy of *identity (zeroed if that is
 * null) and is itself the result. */
RILL_API rill_collector *rill_accumulating(const rill_accumulator *accumulator,
                                           const rill_combiner *combiner, const void *ctx,
                                           const void *identity);

/* The number of elements, as a uint64_t. */
RILL_API rill_collector *rill_counting(void);

/* As rill_reduce. The seed is copied, and the result is an element. */
RILL_API rill_collector *rill_reducing(const rill_reducer *op, const void *ctx, const void *seed);

RILL_END_DECLS

#endif

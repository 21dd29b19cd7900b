/* A source of the caller's own that can be read at any index, such as a file of another format. It
 * is sized, runs in parallel, and can be sliced and sharded without reading what is left out. */
#ifndef RILL_READER_H
#define RILL_READER_H

#include <rill/stream.h>

RILL_BEGIN_DECLS

/* Each function gets the context that was given to rill_of_reader. Several workers may be in them
 * at once, each with its own `state`. */
typedef struct rill_reader_def {
    size_t struct_size; /* sizeof(rill_reader_def) */
    rill_type type;     /* of its `count` elements */
    uint64_t count;
    /* If not 0, `read` gives positions, all below this. Otherwise they are the indexes. */
    uint64_t position_span;
    /* Optional. Sets up a worker's state, which starts as null. If `any_order` is true, which it is
     * for all of a run's workers or for none, the indexes may stand for the elements in whichever
     * order is cheapest, provided that `read` gives positions. If it fails, `close` is not called.
     */
    rill_status (*open)(void *ctx, bool any_order, void **state);
    /* Writes the *count >= 1 elements from index `first`, and their positions unless that is null.
     * It may write fewer, but at least one, and then lowers *count. */
    rill_status (*read)(void *ctx, void *state, uint64_t first, size_t *count, void *out,
                        uint64_t *positions);
    void (*close)(void *ctx, void *state); /* optional */
    void (*destroy)(void *ctx);            /* optional; called once, also if the stream fails */
} rill_reader_def;

/* Copies `def`, and hands `ctx` to its `destroy` in the end, unless `def` is null or has a wrong
 * struct_size. RILL_ERR_LIMIT for 2^63 elements or more. */
RILL_API rill_stream rill_of_reader(const rill_reader_def *def, void *ctx);

RILL_END_DECLS

#endif

#include "base/arith.h"
#include "base/error.h"
#include "pipeline/kernel.h"
#include "sources/buffered.h"

#include <rill/source.h>

/* The caller's loop cannot prefetch, so it is run in pieces, with some prefetching between. */
enum { PIECE = 128, AHEAD_PARTS = 8 };

typedef struct tabulate {
    rill_source base;
    rill_kernel kernel;
} tabulate;

static rill_status advance(rill_reader *reader, size_t most, rill_batch *batch) {
    const rill_kernel *const k = &((const tabulate *)reader->source)->kernel;
    const size_t first = reader->next;
    void *const out = rill_buffered_yield(reader, most, batch);
    rill_ahead *const ahead = &reader->worker->ahead;
    const size_t piece = ahead->arrays ? PIECE : most;
    rill_status status = RILL_OK;
    for (size_t at = 0; at < most && !status; at += piece) {
        if (at) rill_ahead_fetch(ahead, AHEAD_PARTS);
        status = ((rill_indexed_fn *)k->batch)(k->context, first + at, rill_least(piece, most - at),
                                               (char *)out + at * k->output.size);
    }
    return status ? rill_fail_within(status, "tabulate") : RILL_OK;
}

static const rill_source_ops ops = {.name = "tabulate",
                                    .reader_size = sizeof(rill_buffered_reader),
                                    .open = rill_buffered_open,
                                    .advance = advance};

rill_stream rill_tabulate(size_t n, const rill_indexed *f, const void *ctx) {
    rill_kernel kernel;
    rill_status status = rill_kernel_adopt(&kernel, f, ctx, RILL_MAKES);
    if (!status && n > RILL_MAX_EXTENT)
        status = rill_fail(RILL_ERR_LIMIT, "%zu elements are 2^63 or more", n);
    if (status) return rill_stream_failed(rill_fail_within(status, "%s", ops.name));
    tabulate *const t = rill_source_new(sizeof *t, &ops, kernel.output, RILL_FLAGS_ARRAY, n);
    if (t) {
        t->kernel = kernel;
        t->base.signature = rill_kernel_signature(&kernel);
    }
    return rill_stream_from((rill_source *)t);
}

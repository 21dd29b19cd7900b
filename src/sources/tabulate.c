#include "base/arith.h"
#include "base/error.h"
#include "pipeline/output.h"

#include <rill/source.h>

typedef struct tabulate {
    rill_source base;
    rill_kernel kernel;
} tabulate;

typedef struct tabulate_reader {
    rill_reader base;
    rill_output out;
} tabulate_reader;

static rill_status open_reader(rill_reader *reader) {
    const tabulate *const t = (const tabulate *)reader->source;
    return rill_output_open(&((tabulate_reader *)reader)->out, &t->kernel, t->base.demand,
                            reader->worker, reader->capacity);
}

static rill_status advance(rill_reader *reader, size_t most, rill_batch *batch) {
    const void *const context = ((const tabulate *)reader->source)->kernel.context;
    const rill_output *const out = &((tabulate_reader *)reader)->out;
    rill_status status = RILL_OK;
    for (size_t at = 0, n; at < most && !status; at += n) {
        n = rill_ahead_piece(&reader->worker->ahead, most - at);
        status = ((rill_indexed_fn *)out->loop)(context, reader->next + at, n,
                                                out->data + at * out->step);
    }
    reader->next += most;
    batch->count = most;
    rill_output_give(out, reader->worker, batch);
    return rill_mended(status) ? rill_fail_within(status, "tabulate") : RILL_OK;
}

static const rill_source_ops ops = {.name = "tabulate",
                                    .reader_size = sizeof(tabulate_reader),
                                    .open = open_reader,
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

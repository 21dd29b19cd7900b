#include "base/error.h"
#include "pipeline/kernel.h"
#include "sources/buffered.h"

#include <rill/generate.h>

typedef struct generate {
    rill_source base;
    rill_kernel kernel;
} generate;

static rill_status advance(rill_reader *reader, size_t most, rill_batch *batch) {
    const rill_kernel *const k = &((const generate *)reader->source)->kernel;
    void *const out = rill_buffered_yield(reader, most, batch);
    const rill_status status = RILL_CALL(rill_supplier_fn, k, most, out);
    return status ? rill_fail_within(status, "generate") : RILL_OK;
}

static const rill_source_ops ops = {.name = "generate",
                                    .reader_size = sizeof(rill_buffered_reader),
                                    .open = rill_buffered_open,
                                    .advance = advance};

rill_stream rill_generate(const rill_supplier *f, const void *ctx) {
    rill_kernel kernel;
    const rill_status status = rill_kernel_adopt(&kernel, f, ctx, RILL_MAKES);
    if (status) return rill_stream_failed(rill_fail_within(status, "%s", ops.name));
    generate *const g = rill_source_new(sizeof *g, &ops, kernel.output, RILL_FLAG_ENDLESS, 0);
    if (g) {
        g->kernel = kernel;
        g->base.signature = rill_kernel_signature(&kernel);
    }
    return rill_stream_from((rill_source *)g);
}

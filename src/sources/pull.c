#include "sources/pull.h"

#include "base/error.h"
#include "base/fpenv.h"
#include "base/type.h"
#include "sources/buffered.h"

typedef struct pulled {
    rill_source base;
    rill_pull_fn *pull;
    void *context;
} pulled;

rill_status rill_pull(rill_pull_fn *pull, void *context, void *out, size_t capacity,
                      size_t *count) {
    *count = 0;
    const rill_status status = rill_mended(pull(context, out, capacity, count));
    if (status || *count <= capacity) return status;
    return rill_fail(RILL_ERR_CALLBACK, "it gave %zu elements for a capacity of %zu", *count,
                     capacity);
}

static rill_status advance(rill_reader *reader, size_t most, rill_batch *batch) {
    const pulled *const p = (const pulled *)reader->source;
    size_t count;
    const rill_status status =
        rill_pull(p->pull, p->context, ((rill_buffered_reader *)reader)->buffer, most, &count);
    if (status) return rill_fail_within(status, "pull");
    reader->exhausted = !count;
    (void)rill_buffered_yield(reader, count, batch);
    return RILL_OK;
}

static const rill_source_ops ops = {.name = "pull",
                                    .reader_size = sizeof(rill_buffered_reader),
                                    .open = rill_buffered_open,
                                    .advance = advance};

rill_stream rill_of_pull(rill_type type, rill_pull_fn *pull, void *ctx) {
    const rill_status status =
        pull ? rill_type_check(type) : rill_fail(RILL_ERR_ARGUMENT, "the function is null");
    if (status) return rill_stream_failed(rill_fail_within(status, "%s", ops.name));
    pulled *const p = rill_source_new(sizeof *p, &ops, type, RILL_FLAG_ORDERED, 0);
    if (p) {
        p->pull = pull;
        p->context = ctx;
        p->base.signature = (uintptr_t)pull;
    }
    return rill_stream_from((rill_source *)p);
}

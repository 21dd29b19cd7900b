/* A builder is a source from the start: an array that doubles until it is built. */
#include "base/arith.h"
#include "base/error.h"
#include "base/type.h"
#include "containers/spool.h"
#include "pipeline/source.h"

#include <rill/generate.h>

struct rill_builder {
    rill_source base;
    rill_spool spool;
    rill_failure failure;
};

/* Stands for every builder that could not be allocated. It is never written. */
static rill_builder unallocated;

static rill_status advance(rill_reader *reader, size_t most, rill_batch *batch) {
    const rill_builder *const b = (const rill_builder *)reader->source;
    batch->data = b->spool.data + reader->next * b->base.type.size;
    batch->count = most;
    reader->next += most;
    return RILL_OK;
}

static void destroy(rill_source *source) {
    rill_builder *const b = (rill_builder *)source;
    rill_spool_free(&b->spool);
    rill_failure_clear(&b->failure);
}

static const rill_source_ops ops = {
    .name = "builder", .reader_size = sizeof(rill_reader), .advance = advance, .destroy = destroy};

static rill_status mark(rill_builder *b, rill_status status) {
    rill_failure_keep(&b->failure, rill_fail_within(status, "%s", ops.name));
    return status;
}

static rill_status status_of(const rill_builder *b) {
    if (!b) return rill_fail(RILL_ERR_ARGUMENT, "the builder is null");
    return b == &unallocated ? rill_fail_no_memory() : rill_failure_report(&b->failure);
}

rill_builder *rill_builder_new(rill_type type) {
    rill_builder *const b = rill_source_new(sizeof *b, &ops, type, RILL_FLAGS_ARRAY, 0);
    if (!b) return &unallocated;
    b->spool.type = type;
    const rill_status status = rill_type_check(type);
    if (status) (void)mark(b, status);
    return b;
}

rill_status rill_builder_add_many(rill_builder *b, const void *elements, size_t n) {
    rill_status status = status_of(b);
    if (status || !b || !n) return status;
    if (!elements)
        status = rill_fail(RILL_ERR_ARGUMENT, "null cannot hold %zu elements", n);
    else if (rill_mul_saturating(n, b->base.type.size) > RILL_MAX_EXTENT)
        status = rill_fail(RILL_ERR_LIMIT, "%zu elements do not fit in memory", n);
    else
        status = rill_spool_add(&b->spool, &(rill_batch){.data = elements, .count = n});
    return status ? mark(b, status) : RILL_OK;
}

rill_status rill_builder_add(rill_builder *b, const void *element) {
    return rill_builder_add_many(b, element, 1);
}

rill_stream rill_builder_build(rill_builder *b) {
    const rill_status status = status_of(b);
    if (status || !b) {
        rill_builder_free(b);
        return rill_stream_failed(status);
    }
    b->base.extent = b->spool.count;
    rill_source_follow(&b->base, b->spool.data, b->base.type.size);
    return rill_stream_from(&b->base);
}

void rill_builder_free(rill_builder *b) {
    if (b != &unallocated) rill_source_free((rill_source *)b);
}

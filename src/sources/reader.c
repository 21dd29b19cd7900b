#include "base/error.h"
#include "base/sized.h"
#include "base/type.h"
#include "pipeline/kernel.h"
#include "sources/buffered.h"

#include <rill/reader.h>

typedef struct own_source {
    rill_source base;
    rill_reader_def def;
    void *context;
} own_source;

typedef struct own_reader {
    rill_buffered_reader base;
    uint64_t *positions;
    void *state;
    bool open;
} own_reader;

static rill_status named(rill_status status) {
    return status ? rill_fail_within(status, "reading") : RILL_OK;
}

static rill_status open_reader(rill_reader *reader) {
    own_reader *const r = (own_reader *)reader;
    const own_source *const s = (const own_source *)reader->source;
    const rill_demand demand = s->base.demand;
    rill_status status = rill_buffered_open(reader);
    if (!status && demand.positions && s->def.position_span) {
        r->positions =
            rill_arena_alloc(&reader->worker->arena, reader->capacity, sizeof(uint64_t), 1);
        if (!r->positions) status = RILL_ERR_NO_MEMORY;
    }
    if (!status && s->def.open)
        status = named(rill_mended(
            s->def.open(s->context, demand.any_order && s->def.position_span, &r->state)));
    r->open = !status;
    return status;
}

static rill_status advance(rill_reader *reader, size_t most, rill_batch *batch) {
    const own_reader *const r = (const own_reader *)reader;
    const own_source *const s = (const own_source *)reader->source;
    size_t count = most;
    const rill_status status = rill_mended(
        s->def.read(s->context, r->state, reader->next, &count, r->base.buffer, r->positions));
    if (status) return named(status);
    if (!count || count > most)
        return rill_fail(RILL_ERR_CALLBACK, "a reader gave %zu elements when asked for %zu", count,
                         most);
    if (r->positions) *batch = (rill_batch){.offsets = r->positions};
    (void)rill_buffered_yield(reader, count, batch);
    return RILL_OK;
}

static void close_reader(rill_reader *reader) {
    const own_reader *const r = (const own_reader *)reader;
    const own_source *const s = (const own_source *)reader->source;
    if (r->open && s->def.close) RILL_IN_DEFAULT_FPENV(s->def.close(s->context, r->state));
}

static void destroy(rill_source *source) {
    const own_source *const s = (const own_source *)source;
    if (s->def.destroy) RILL_IN_DEFAULT_FPENV(s->def.destroy(s->context));
}

static const rill_source_ops ops = {.name = "reader",
                                    .reader_size = sizeof(own_reader),
                                    .open = open_reader,
                                    .advance = advance,
                                    .close = close_reader,
                                    .destroy = destroy};

rill_stream rill_of_reader(const rill_reader_def *def, void *ctx) {
    rill_reader_def copy;
    rill_status status =
        rill_adopt_struct(&copy, sizeof copy, RILL_SIZE_THROUGH(rill_reader_def, destroy), def,
                          "reader's definition");
    if (!status) status = rill_type_check(copy.type);
    if (!status && !copy.read)
        status = rill_fail(RILL_ERR_ARGUMENT, "the reader has no read function");
    if (!status && (copy.count > RILL_MAX_EXTENT || copy.position_span > RILL_MAX_EXTENT))
        status = rill_fail(RILL_ERR_LIMIT, "the reader has 2^63 elements or more");
    own_source *const s =
        status ? NULL : rill_source_new(sizeof *s, &ops, copy.type, RILL_FLAGS_ARRAY, copy.count);
    if (!s) {
        const rill_stream failed = rill_stream_failed(status ? status : RILL_ERR_NO_MEMORY);
        if (copy.destroy) RILL_IN_DEFAULT_FPENV(copy.destroy(ctx));
        return failed;
    }
    s->def = copy;
    s->context = ctx;
    s->base.stored = true;
    s->base.position_span = copy.position_span;
    s->base.leaves_gaps = copy.position_span > copy.count;
    return rill_stream_from(&s->base);
}

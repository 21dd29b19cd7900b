#include "sources/range.h"

#include "sources/buffered.h"

#include <rill/source.h>

#include <inttypes.h>

typedef struct range {
    rill_source base;
    uint64_t from; /* unsigned, so that the slack past the last element may wrap */
} range;

enum { LANES = RILL_ARENA_SLACK / sizeof(uint64_t) };

static rill_status advance(rill_reader *reader, size_t most, rill_batch *batch) {
    const uint64_t first = ((const range *)reader->source)->from + reader->next;
    uint64_t *const out = rill_buffered_yield(reader, most, batch);
    /* Whole groups, which compilers vectorise at -O2. */
    const size_t padded = (most + LANES - 1) / LANES * LANES;
    for (size_t i = 0; i < padded; i++) out[i] = first + i;
    return RILL_OK;
}

static const rill_source_ops ops = {.name = "range",
                                    .reader_size = sizeof(rill_buffered_reader),
                                    .open = rill_buffered_open,
                                    .advance = advance};

bool rill_range_start(const rill_source *source, int64_t *from) {
    if (source->ops == &ops) *from = (int64_t)((const range *)source)->from;
    return source->ops == &ops;
}

static rill_stream counting_from(int64_t from, uint64_t count) {
    range *const r = rill_source_new(sizeof *r, &ops, RILL_TYPE(int64_t),
                                     RILL_FLAGS_ARRAY | RILL_FLAGS_VALUES, count);
    if (r) r->base.parameters = r->from = (uint64_t)from;
    return rill_stream_from((rill_source *)r);
}

rill_stream rill_range_closed(int64_t from, int64_t last) {
    if (last < from) return counting_from(from, 0);
    const uint64_t steps = (uint64_t)last - (uint64_t)from;
    if (steps >= RILL_MAX_EXTENT)
        return rill_stream_failed(
            rill_fail(RILL_ERR_LIMIT, "range: %" PRId64 " to %" PRId64 " has 2^63 elements or more",
                      from, last));
    return counting_from(from, steps + 1);
}

rill_stream rill_range(int64_t from, int64_t to) {
    return to <= from ? counting_from(from, 0) : rill_range_closed(from, to - 1);
}

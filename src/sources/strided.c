/* Elements a fixed number of bytes apart, and so a field of an array of structs. */
#include "base/arith.h"
#include "base/error.h"
#include "base/type.h"
#include "kernels/strided_copy.h"
#include "sources/buffered.h"

#include <rill/source.h>
#include <rill/view.h>

typedef struct strided {
    rill_source base;
    const char *first;
    ptrdiff_t stride;
} strided;

static size_t magnitude(ptrdiff_t stride) {
    return stride < 0 ? 0 - (size_t)stride : (size_t)stride;
}

static rill_status advance(rill_reader *reader, size_t most, rill_batch *batch) {
    const strided *const s = (const strided *)reader->source;
    const size_t size = s->base.type.size;
    const char *const from = s->first + (ptrdiff_t)reader->next * s->stride;
    /* A followed array runs forwards, so what lies behind is noted here. */
    if (s->stride < 0 && s->stride >= -RILL_CACHE_LINE) {
        const size_t bytes = most * magnitude(s->stride);
        rill_ahead_note(&reader->worker->ahead,
                        (uintptr_t)from - bytes - (size_t)2 * RILL_AHEAD_DISTANCE, bytes);
    }
    rill_copy_strided(rill_buffered_yield(reader, most, batch), size, from, s->stride, size, most);
    return RILL_OK;
}

static rill_status layout_backwards(const rill_source *source, rill_layout *out) {
    const strided *const s = (const strided *)source;
    const uint64_t n = source->extent;
    const size_t step = magnitude(s->stride);
    rill_layout rising;
    rill_status status = rill_layout_sample(&rising, (uintptr_t)s->first - (n - 1) * step, step, n);
    for (size_t i = rising.count; !status && i--;)
        status = rill_layout_add(out, n - (i ? rising.stretches[i - 1].end : 0),
                                 rising.stretches[i].domain);
    rill_layout_free(&rising);
    return status;
}

static bool reads(const rill_source *source, rill_bytes bytes) {
    const strided *const s = (const strided *)source;
    const uint64_t reach = (source->extent - 1) * magnitude(s->stride);
    return rill_bytes_overlap(bytes, (uintptr_t)s->first - (s->stride < 0 ? reach : 0),
                              reach + source->type.size);
}

static const rill_source_ops forwards = {.name = "strided",
                                         .reader_size = sizeof(rill_buffered_reader),
                                         .open = rill_buffered_open,
                                         .advance = advance,
                                         .reads = reads};

static const rill_source_ops backwards = {.name = "strided",
                                          .reader_size = sizeof(rill_buffered_reader),
                                          .open = rill_buffered_open,
                                          .advance = advance,
                                          .layout = layout_backwards,
                                          .reads = reads};

static rill_status check(const void *first, size_t n, ptrdiff_t stride, rill_type type) {
    const rill_status status = rill_type_check(type);
    if (status || !n) return status;
    if (!first) return rill_fail(RILL_ERR_ARGUMENT, "null cannot hold %zu elements", n);
    const uint64_t reach = rill_mul_saturating(n - 1, magnitude(stride));
    if (n > RILL_MAX_EXTENT || reach > (stride < 0 ? (uintptr_t)first : RILL_MAX_EXTENT))
        return rill_fail(RILL_ERR_LIMIT, "%zu elements %td bytes apart do not fit in memory", n,
                         stride);
    return RILL_OK;
}

rill_stream rill_of_strided(const void *first, size_t n, ptrdiff_t stride, rill_type type) {
    const rill_status status = check(first, n, stride, type);
    if (status) return rill_stream_failed(rill_fail_within(status, "%s", forwards.name));
    if (!n || (stride == (ptrdiff_t)type.size && (uintptr_t)first % type.align == 0))
        return rill_of(first, n, type);
    strided *const s =
        rill_source_new(sizeof *s, stride < 0 ? &backwards : &forwards, type, RILL_FLAGS_ARRAY, n);
    if (s) {
        s->first = first;
        s->stride = stride;
        s->base.parameters = (uintptr_t)first + ((uint64_t)stride << 40);
        if (stride > 0) rill_source_follow(&s->base, first, (size_t)stride);
    }
    return rill_stream_from((rill_source *)s);
}

rill_stream rill_of_field(const void *structs, size_t n, size_t stride, size_t offset,
                          rill_type type) {
    const rill_status status = rill_type_check(type);
    if (status) return rill_stream_failed(rill_fail_within(status, "field"));
    if (stride > PTRDIFF_MAX || rill_add_saturating(offset, type.size) > stride)
        return rill_stream_failed(rill_fail(
            RILL_ERR_ARGUMENT, "field: %zu bytes at offset %zu are not inside a struct of %zu",
            type.size, offset, stride));
    const char *const first = structs && n ? (const char *)structs + offset : NULL;
    return rill_of_strided(first, n, (ptrdiff_t)stride, type);
}

/* The elements of an array that a list of indexes picks out. */
#include "base/arith.h"
#include "base/error.h"
#include "kernels/key.h"
#include "sources/buffered.h"

#include <rill/view.h>

#include <inttypes.h>

/* How many places down the list the prefetches run. */
enum { LOOK_AHEAD = 32 };

typedef struct index_list {
    rill_source base;
    const char *data;
    uint64_t length;
    const void *list;
    rill_kind kind; /* of the indexes */
} index_list;

#define SPECIALISED static inline __attribute__((always_inline))

/* A negative index becomes one that is past any array. */
SPECIALISED uint64_t index_at(const void *list, rill_kind kind, size_t place) {
    if (kind == RILL_I32) return (uint64_t)((const int32_t *)list)[place];
    if (kind == RILL_U32) return ((const uint32_t *)list)[place];
    return ((const uint64_t *)list)[place];
}

/* Copies the elements for the places from `place` to `end`, and returns where it had to stop. */
SPECIALISED size_t pick(index_list l, rill_kind kind, size_t size, size_t place, size_t end,
                        char *out) {
    const size_t look = end + LOOK_AHEAD <= l.base.extent ? LOOK_AHEAD : 0;
    for (; place < end; place++, out += size) {
        const uint64_t index = index_at(l.list, kind, place);
        if (index >= l.length) break;
        const uintptr_t later = (uintptr_t)l.data + index_at(l.list, kind, place + look) * size;
        __builtin_prefetch((const void *)later); /* NOLINT(performance-no-int-to-ptr) */
        memcpy(out, l.data + index * size, size);
    }
    return place;
}

SPECIALISED size_t pick_any_size(const index_list *l, rill_kind kind, size_t place, size_t end,
                                 char *out) {
    switch (l->base.type.size) {
    case 1: return pick(*l, kind, 1, place, end, out);
    case 2: return pick(*l, kind, 2, place, end, out);
    case 4: return pick(*l, kind, 4, place, end, out);
    case 8: return pick(*l, kind, 8, place, end, out);
    case 16: return pick(*l, kind, 16, place, end, out);
    default: return pick(*l, kind, l->base.type.size, place, end, out);
    }
}

static rill_status refuse(const index_list *l, size_t place) {
    const uint64_t index = index_at(l->list, l->kind, place);
    const bool negative = rill_is_signed(l->kind) && index > INT64_MAX;
    return rill_fail(RILL_ERR_ARGUMENT,
                     "indexes: %s%" PRIu64 ", at place %zu of the list, is outside an array of "
                     "%" PRIu64 " elements",
                     negative ? "-" : "", negative ? 0 - index : index, place, l->length);
}

static rill_status advance(rill_reader *reader, size_t most, rill_batch *batch) {
    const index_list *const l = (const index_list *)reader->source;
    const size_t place = reader->next;
    const size_t end = place + most;
    char *const out = ((rill_buffered_reader *)reader)->buffer;
    const size_t reached = l->kind == RILL_I32   ? pick_any_size(l, RILL_I32, place, end, out)
                           : l->kind == RILL_U32 ? pick_any_size(l, RILL_U32, place, end, out)
                                                 : pick_any_size(l, RILL_U64, place, end, out);
    /* What comes before a bad index is yielded first, as it may satisfy a short circuit. */
    if (reached == place) return refuse(l, place);
    (void)rill_buffered_yield(reader, reached - place, batch);
    return RILL_OK;
}

static bool reads(const rill_source *source, rill_bytes bytes) {
    const index_list *const l = (const index_list *)source;
    return rill_bytes_overlap(bytes, (uintptr_t)l->data, l->length * source->type.size);
}

static const rill_source_ops ops = {.name = "indexes",
                                    .reader_size = sizeof(rill_buffered_reader),
                                    .open = rill_buffered_open,
                                    .advance = advance,
                                    .reads = reads};

static rill_status check(const char *what, const void *array, size_t n, size_t size) {
    if (n && !array) return rill_fail(RILL_ERR_ARGUMENT, "%s of %zu elements is null", what, n);
    if (rill_mul_saturating(n, size) > RILL_MAX_EXTENT)
        return rill_fail(RILL_ERR_LIMIT, "%s of %zu elements does not fit in memory", what, n);
    return RILL_OK;
}

static rill_stream of_indexes(const void *data, size_t length, rill_type type, const void *list,
                              size_t n, rill_kind kind) {
    rill_status status = rill_type_check(type);
    if (!status) status = check("the array", data, length, type.size);
    if (!status) status = check("the list", list, n, rill_number_size(kind));
    if (status) return rill_stream_failed(rill_fail_within(status, "%s", ops.name));
    index_list *const l = rill_source_new(sizeof *l, &ops, type, RILL_FLAGS_ARRAY, n);
    if (l) {
        *l = (index_list){l->base, data, length, list, kind};
        l->base.parameters = (uintptr_t)data;
        rill_source_follow(&l->base, list, rill_number_size(kind));
    }
    return rill_stream_from((rill_source *)l);
}

rill_stream rill_of_indexes_i32(const void *data, size_t length, rill_type type,
                                const int32_t *list, size_t n) {
    return of_indexes(data, length, type, list, n, RILL_I32);
}

rill_stream rill_of_indexes_u32(const void *data, size_t length, rill_type type,
                                const uint32_t *list, size_t n) {
    return of_indexes(data, length, type, list, n, RILL_U32);
}

rill_stream rill_of_indexes_i64(const void *data, size_t length, rill_type type,
                                const int64_t *list, size_t n) {
    return of_indexes(data, length, type, list, n, RILL_I64);
}

rill_stream rill_of_indexes_u64(const void *data, size_t length, rill_type type,
                                const uint64_t *list, size_t n) {
    return of_indexes(data, length, type, list, n, RILL_U64);
}

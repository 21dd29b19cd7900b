#include "containers/array.h"

#include "base/arith.h"
#include "numa/arena.h"
#include "numa/pages.h"

#include <string.h>

_Static_assert(sizeof(rill_pages) <= sizeof((rill_array *)0)->private_memory, "pages fit an array");

rill_status rill_array_new(rill_array *out, uint64_t count, rill_type type) {
    *out = (rill_array){.type = type};
    if (!count) return RILL_OK;
    rill_pages pages;
    const size_t bytes =
        rill_add_saturating(rill_mul_saturating(count, type.size), RILL_ARENA_SLACK);
    const rill_status status =
        rill_pages_take(&pages, bytes, rill_most(type.align, RILL_CACHE_LINE), RILL_NO_DOMAIN);
    if (status) return status;
    out->data = pages.data;
    out->count = count;
    memcpy(out->private_memory, &pages, sizeof pages);
    return RILL_OK;
}

void rill_array_free(rill_array *array) {
    if (!array) return;
    rill_pages pages;
    memcpy(&pages, array->private_memory, sizeof pages);
    if (pages.data) rill_pages_give(&pages);
    *array = (rill_array){.type = array->type};
}

typedef struct array_source {
    rill_source base;
    const char *data;
    rill_array owned; /* empty if the memory is the caller's */
} array_source;

static rill_status advance(rill_reader *reader, size_t most, rill_batch *batch) {
    const array_source *const a = (const array_source *)reader->source;
    batch->data = a->data + reader->next * a->base.type.size;
    batch->count = most;
    reader->next += most;
    return RILL_OK;
}

static void destroy(rill_source *source) {
    rill_array_free(&((array_source *)source)->owned);
}

static const rill_source_ops ops = {
    .name = "array", .reader_size = sizeof(rill_reader), .advance = advance, .destroy = destroy};

rill_source *rill_borrowed_array_source(const void *data, uint64_t count, rill_type type) {
    array_source *const a = rill_source_new(sizeof *a, &ops, type, RILL_FLAGS_ARRAY, count);
    if (!a) return NULL;
    a->data = data;
    rill_source_follow(&a->base, data, type.size);
    return &a->base;
}

rill_source *rill_array_source(rill_array *array) {
    rill_source *const source = rill_borrowed_array_source(array->data, array->count, array->type);
    if (!source) {
        rill_array_free(array);
        return NULL;
    }
    ((array_source *)source)->owned = *array;
    *array = (rill_array){.type = array->type};
    return source;
}

bool rill_is_array(const rill_source *source) {
    return source->ops == &ops;
}

const void *rill_segment_elements(const rill_segment *segment) {
    if (!rill_is_array(segment->source) || segment->stage_count || !segment->extent) return NULL;
    const array_source *const a = (const array_source *)segment->source;
    return a->data + segment->first * a->base.type.size;
}

bool rill_segment_give_array(const rill_segment *segment, rill_array *out) {
    if (!rill_segment_elements(segment)) return false;
    rill_array *const owned = &((array_source *)segment->source)->owned;
    if (owned->count != segment->extent) return false;
    *out = *owned;
    *owned = (rill_array){0};
    return true;
}

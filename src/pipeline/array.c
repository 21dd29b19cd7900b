#include "pipeline/array.h"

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

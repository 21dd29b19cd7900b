#include "io/excerpt.h"

#include "base/error.h"
#include "base/memory.h"
#include "io/catalog.h"

static void *duplicate(const void *from, size_t bytes) {
    void *to = rill_malloc(bytes, 1);
    return to && bytes ? memcpy(to, from, bytes) : to;
}

static rill_status locate(const rill_entry *entry, bool characters, rill_storage *out) {
    const rill_catalog *const catalog = entry->catalog;
    if (entry->characters && !characters)
        return rill_fail(RILL_ERR_TYPE, "holds %s, not numbers", entry->dataset.contents);
    if (entry->dataset.rank > RILL_MOST_DIMENSIONS)
        return rill_fail(RILL_ERR_LIMIT, "has more than %d dimensions", RILL_MOST_DIMENSIONS);
    return catalog->format->locate(catalog->file, entry, out);
}

/* A scalar that has a name has one axis, of length 1. */
static void whole_axes(const rill_dataset *d, const rill_storage *storage, rill_axes *out) {
    out->rank = (uint32_t)d->rank;
    for (size_t k = 0; k < d->rank; k++)
        out->axis[k] = (rill_axis){.extent = d->dimensions[k].length, .stride = storage->stride[k]};
    if (!d->rank && *d->name) out->axis[out->rank++] = (rill_axis){.extent = 1};
    rill_axes_number(out);
}

static rill_status keep_chunks(rill_excerpt *excerpt, const rill_dataset *d,
                               const rill_storage *storage, const rill_slice_range *ranges,
                               uint32_t rank) {
    rill_chunked *const c = rill_calloc(1, sizeof *c + rank * sizeof *c->axis);
    if (!c) return RILL_ERR_NO_MEMORY;
    excerpt->chunked = c;
    c->ops = storage->ops;
    c->locator = duplicate(storage->locator, storage->locator_size);
    for (uint32_t k = 0; k < rank; k++)
        c->axis[k] = (rill_chunk_axis){.length = d->rank ? d->dimensions[k].length : 1,
                                       .chunk = d->rank ? d->dimensions[k].chunk_length : 0,
                                       .slice = ranges[k]};
    return c->locator ? RILL_OK : RILL_ERR_NO_MEMORY;
}

static rill_status narrow(rill_excerpt *excerpt, const rill_dataset *d, const rill_storage *storage,
                          const rill_slice *slice, bool renumber) {
    static const rill_slice everything = {0};
    rill_axes axes;
    rill_slice_range ranges[RILL_MOST_DIMENSIONS];
    whole_axes(d, storage, &axes);
    excerpt->origin.offset = storage->offset;
    excerpt->span = rill_axes_count(&axes);
    excerpt->holds_any = excerpt->span > 0;
    rill_status status =
        rill_axes_slice(&axes, slice ? slice : &everything, &excerpt->origin, ranges);
    if (status) return status;
    excerpt->count = rill_axes_count(&axes);
    if (renumber) {
        rill_axes_number(&axes);
        excerpt->origin.element = 0;
        excerpt->span = excerpt->count;
    }
    if (excerpt->count == 0) return RILL_OK;
    if (storage->ops)
        status = keep_chunks(excerpt, d, storage, ranges, axes.rank);
    else
        rill_axes_simplify(&axes, excerpt->dtype.size);
    if (status) return status;
    excerpt->rank = axes.rank;
    excerpt->axis = duplicate(axes.axis, excerpt->rank * sizeof(rill_axis));
    excerpt->transposed = storage->ops || rill_axes_sort(&axes);
    return excerpt->axis ? RILL_OK : RILL_ERR_NO_MEMORY;
}

rill_status rill_excerpt_make(rill_excerpt *excerpt, const rill_entry *entry,
                              const rill_slice *slice, const rill_dataset_options *options) {
    const rill_probe *const file = &entry->catalog->probe;
    rill_storage storage = {0};
    excerpt->path = duplicate(file->path, strlen(file->path) + 1);
    rill_status status =
        excerpt->path ? locate(entry, options->characters, &storage) : RILL_ERR_NO_MEMORY;
    excerpt->stamp = file->stamp;
    excerpt->in_flux = storage.in_flux;
    excerpt->dtype = storage.dtype;
    excerpt->cf = rill_cf_none(rill_dtype_kind(storage.dtype));
    if (!status) status = narrow(excerpt, &entry->dataset, &storage, slice, options->renumber);
    if (!status && !options->raw && !entry->characters) status = rill_cf_read(&excerpt->cf, entry);
    return status ? rill_fail_within(status, "%s", file->path) : RILL_OK;
}

void rill_excerpt_release(rill_excerpt *excerpt) {
    if (excerpt->chunked) free(excerpt->chunked->locator);
    free(excerpt->chunked);
    free(excerpt->cf.valid);
    free(excerpt->path);
    free(excerpt->axis);
}

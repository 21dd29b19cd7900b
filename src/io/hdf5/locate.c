/* Chooses the way to a dataset's values. */
#include "base/arith.h"
#include "io/hdf5/attribute.h"
#include "io/hdf5/describe.h"
#include "io/hdf5/locator.h"
#include "io/hdf5/sources.h"

typedef struct dataset {
    rill_probe *probe;
    const rill_entry *entry;
    const rill_h5_own *own;
    hid_t file;
    hid_t id;
    hid_t creation;
    H5D_layout_t layout;
    rill_h5_member member;
    uint32_t rank;
    hsize_t extent[H5S_MAX_RANK];
    hsize_t chunk[H5S_MAX_RANK];
    bool padded; /* it is shorter than its dimensions */
    bool here;   /* its bytes are all in the probe's file, and are not being written */
} dataset;

static rill_status measure(dataset *d) {
    const hid_t space = H5Dget_space(d->id);
    const int rank = H5Sget_simple_extent_dims(space, d->extent, NULL);
    (void)H5Sclose(space);
    d->layout = H5Pget_layout(d->creation);
    if (rank < 0 || (size_t)rank + d->member.values.rank != d->entry->dataset.rank ||
        (d->layout == H5D_CHUNKED && H5Pget_chunk(d->creation, rank, d->chunk) != rank))
        return rill_fail(RILL_ERR_FORMAT, "has a damaged dataspace");
    d->rank = (uint32_t)rank;
    for (int k = 0; k < rank; k++)
        d->padded |= d->extent[k] != d->entry->dataset.dimensions[k].length;
    return RILL_OK;
}

/* Whether an element is one value. */
static bool is_whole(const dataset *d) {
    return !d->own->field && !d->member.values.rank;
}

static bool is_unwritten(const dataset *d) {
    H5D_space_status_t status = H5D_SPACE_STATUS_ERROR;
    return d->layout == H5D_CONTIGUOUS && !rill_h5_has_sources(d->creation) &&
           H5Dget_space_status(d->id, &status) >= 0 && status == H5D_SPACE_STATUS_NOT_ALLOCATED;
}

static bool has_gaps(const dataset *d) {
    if (d->layout != H5D_CHUNKED) return is_unwritten(d);
    uint64_t all = 1;
    for (uint32_t k = 0; k < d->rank; k++)
        all = rill_mul_saturating(all, rill_divide_up(d->extent[k], d->chunk[k]));
    hsize_t written = 0;
    const hid_t space = H5Dget_space(d->id);
    (void)H5Dget_num_chunks(d->id, space, &written);
    (void)H5Sclose(space);
    return written < all;
}

/* What stands for the values that were never written: libhdf5's fill if one was set, and otherwise
 * one that will be masked. Only plain HDF5 falls back on 0. */
static rill_status choose_fill(const dataset *d, rill_h5_locator *at) {
    const rill_h5_member *const m = &d->member;
    const bool netcdf = d->own->netcdf;
    H5D_fill_value_t defined = H5D_FILL_VALUE_UNDEFINED;
    H5D_fill_time_t time = H5D_FILL_TIME_NEVER;
    (void)H5Pfill_value_defined(d->creation, &defined);
    (void)H5Pget_fill_time(d->creation, &time);
    const bool fills = time != H5D_FILL_TIME_NEVER && defined != H5D_FILL_VALUE_UNDEFINED;

    if (fills && defined == H5D_FILL_VALUE_USER_DEFINED)
        return !is_whole(d) || H5Pget_fill_value(d->creation, m->value, &at->fill) >= 0
                   ? RILL_OK
                   : rill_h5_fail(RILL_ERR_FORMAT, "has a damaged fill value");
    if (fills && !netcdf) return RILL_OK;
    at->unwritten = is_unwritten(d);
    if (rill_h5_values(d->id, "_FillValue", m->value, 1, &at->fill) || !netcdf || m->characters)
        return RILL_OK;
    rill_h5_default_fill(m->kind, m->value, &at->fill);
    if ((d->entry->default_fill && m->values.dtype.size > 1) || !has_gaps(d)) return RILL_OK;
    return rill_fail(RILL_ERR_FORMAT,
                     "has values that were never written, and no _FillValue to stand for them");
}

static rill_status locate_contiguous(const dataset *d, rill_storage *out) {
    const rill_h5_member *const m = &d->member;
    const haddr_t address = H5Dget_offset(d->id);
    uint64_t bytes = m->values.record;
    for (uint32_t k = d->rank; k--; bytes = rill_mul_saturating(bytes, d->extent[k]))
        out->stride[k] = bytes;
    memcpy(out->stride + d->rank, m->values.stride, m->values.rank * sizeof *m->values.stride);
    out->offset = address + m->values.offset;
    if (bytes <= H5Dget_storage_size(d->id) &&
        rill_add_saturating(address, bytes) <= d->probe->stamp.size)
        return RILL_OK;
    return rill_fail(RILL_ERR_FORMAT, "is damaged: the dataset's values pass their end");
}

/* Whether all the filters are rill's own. */
static bool take_filters(hid_t creation, rill_h5_filters *out) {
    const int count = H5Pget_nfilters(creation);
    unsigned seen = 0;
    for (int i = 0; i < count; i++) {
        unsigned setting = 0;
        const H5Z_filter_t filter =
            H5Pget_filter2(creation, (unsigned)i, NULL, &(size_t){1}, &setting, 0, NULL, NULL);
        if (filter < RILL_H5_DEFLATE || filter > RILL_H5_FLETCHER32 || seen >> filter & 1)
            return false;
        if (filter == RILL_H5_SHUFFLE && !(out->width = setting)) return false;
        seen |= 1U << filter;
        out->filter[out->count++] = (uint8_t)filter;
    }
    return count >= 0;
}

static bool can_decode(const dataset *d, rill_h5_filters *filters) {
    if (!d->here || !d->member.verbatim || d->layout != H5D_CHUNKED || !d->rank) return false;
    uint64_t bytes = d->member.values.record;
    for (uint32_t k = 0; k < d->rank; k++) bytes = rill_mul_saturating(bytes, d->chunk[k]);
    unsigned options = 0; /* the only one leaves the chunks at the edges unfiltered */
    H5D_fill_value_t defined = H5D_FILL_VALUE_USER_DEFINED;
    (void)H5Pfill_value_defined(d->creation, &defined);
    return bytes && bytes <= UINT32_MAX && H5Pget_chunk_opts(d->creation, &options) >= 0 &&
           !options && (is_whole(d) || defined != H5D_FILL_VALUE_USER_DEFINED) &&
           take_filters(d->creation, filters);
}

static rill_status find_tree(const dataset *d, rill_h5_tree *tree) {
    size_t address_size = 0;
    size_t length_size = 0;
    hsize_t base = 0;
    const hid_t creation = H5Fget_create_plist(d->file);
    const bool usual = H5Pget_sizes(creation, &address_size, &length_size) >= 0 &&
                       H5Pget_userblock(creation, &base) >= 0 && address_size == 8 &&
                       length_size == 8;
    (void)H5Pclose(creation);
    *tree = (rill_h5_tree){.base = base, .end = d->probe->stamp.size};
    const uint64_t header = usual ? rill_h5_address(d->id) : 0;
    const rill_status status = header ? rill_h5_tree_find(tree, d->probe->fd, header) : RILL_OK;
    if (tree->rank != d->rank) tree->rank = 0;
    return status;
}

static rill_status locate_for_workers(const dataset *d, rill_storage *out) {
    const char *const field = d->own->field;
    const size_t name_size = strlen(d->own->path) + 1;
    const size_t field_size = field ? strlen(field) + 1 : 0;
    out->locator_size = sizeof(rill_h5_locator) + name_size + field_size;
    rill_h5_locator *const at = d->probe->take(d->probe, 1, out->locator_size);
    if (!at) return RILL_ERR_NO_MEMORY;
    *at = (rill_h5_locator){.rank = d->rank,
                            .values = d->member.values,
                            .has_sources = rill_h5_has_sources(d->creation),
                            .field = field ? name_size : 0};
    if (d->own->elsewhere) at->stamp = rill_h5_stamp(d->id);
    memcpy(at->names, d->own->path, name_size);
    if (field) memcpy(at->names + name_size, field, field_size);
    for (uint32_t k = 0; k < d->rank; k++) {
        at->extent[k] = d->extent[k];
        at->chunk[k] = d->chunk[k];
    }
    const bool decodes = can_decode(d, &at->filters);
    out->ops = decodes ? &rill_h5_chunk_ops : &rill_h5_library_ops;
    out->locator = at;
    const rill_status status = choose_fill(d, at);
    return status || !decodes ? status : find_tree(d, &at->tree);
}

static bool is_empty(const rill_dataset *d) {
    for (size_t k = 0; k < d->rank; k++)
        if (!d->dimensions[k].length) return true;
    return false;
}

static rill_status locate(dataset *d, rill_storage *out) {
    const rill_dataset *const described = &d->entry->dataset;
    if (!d->member.values.dtype.size) return rill_h5_member_refuse(&d->member);
    out->dtype = d->member.values.dtype;
    /* One that grows with its sources seems empty without them. */
    rill_status status = rill_h5_check_sources(d->id, d->creation, 0, UINT64_MAX);
    if (status) return status;
    if (is_empty(described)) {
        if (!d->member.characters) out->dtype = rill_h5_dtype(described->stored);
        return RILL_OK;
    }
    status = measure(d);
    if (status) return status;
    d->here = !out->in_flux && !d->own->elsewhere && !rill_h5_has_sources(d->creation);
    if (d->here && d->member.verbatim && d->layout == H5D_CONTIGUOUS && !d->padded &&
        !is_unwritten(d))
        return locate_contiguous(d, out);
    return locate_for_workers(d, out);
}

rill_status rill_h5_locate(const rill_h5_file *file, const rill_entry *entry, rill_storage *out) {
    dataset d = {.probe = file->probe, .entry = entry, .own = entry->own, .file = file->id};
    out->in_flux = rill_h5_descriptor(file->id) < 0;
    if ((d.id = H5Dopen2(file->id, d.own->path, H5P_DEFAULT)) < 0)
        return rill_h5_fail(RILL_ERR_IO, "cannot be read");
    d.creation = H5Dget_create_plist(d.id);
    rill_status status = rill_h5_member_open(d.id, d.own->field, &d.member);
    if (!status) status = locate(&d, out);
    rill_h5_member_close(&d.member);
    (void)H5Pclose(d.creation);
    (void)H5Dclose(d.id);
    return status;
}

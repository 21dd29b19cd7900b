/* netCDF as a format. libnetcdf says what a file means. The values are where the header says in a
 * classic file, and where the HDF5 format says in netCDF-4. */
#include "base/sized.h"
#include "io/netcdf/hdf5.h"

#include <rill.h>
#include <rill/netcdf.h>

#include <netcdf.h>

static void close_file(void *file) {
    rill_nc_file *const f = file;
    rill_nc_lock();
    rill_nc_close(&f->handle);
    rill_nc_unlock();
    if (f->hdf5) rill_nc_hdf5_format()->close(f->hdf5);
}

static rill_status open_classic(rill_nc_file *f) {
    rill_status status = rill_nc_header_read(f->probe, &f->header);
    if (!status) status = rill_nc_check_room();
    if (status) return status;
    rill_nc_lock();
    status = rill_nc_open_image(&f->handle, f->header.image, f->header.image_size);
    rill_nc_unlock();
    return status;
}

static rill_status open_file(rill_probe *probe, void **file) {
    rill_nc_file *const f = probe->take(probe, 1, sizeof *f);
    if (!f) return RILL_ERR_NO_MEMORY;
    f->probe = probe;
    const rill_status status =
        rill_nc_is_classic(probe) ? open_classic(f) : rill_nc_open_netcdf4(f);
    if (!f->handle.open && !f->hdf5) return status;
    if (status)
        close_file(f);
    else
        *file = f;
    return status;
}

static rill_status list(void *file, rill_names *out) {
    rill_nc_file *const f = file;
    if (!f->handle.open) return rill_nc_hdf5_format()->list(f->hdf5, out);
    rill_nc_lock();
    const rill_status status = rill_nc_list(f, out);
    rill_nc_unlock();
    return status;
}

static rill_status attributes(void *file, const rill_attribute **out, size_t *count) {
    rill_nc_file *const f = file;
    if (!f->handle.open) return rill_nc_hdf5_format()->attributes(f->hdf5, out, count);
    rill_nc_lock();
    const rill_status status = rill_nc_attributes(f, f->handle.id, NC_GLOBAL, out, count);
    rill_nc_unlock();
    return status;
}

static rill_status ask_hdf5(const rill_nc_file *f, const char *name, const char *field,
                            const rill_entry *entry, rill_entry **out) {
    *out = f->probe->take(f->probe, 1, sizeof **out);
    if (!*out) return RILL_ERR_NO_MEMORY;
    (*out)->catalog = entry->catalog;
    return rill_nc_hdf5_format()->describe(f->hdf5, name, field, *out);
}

/* The HDF5 format is left the fields of records, and whatever libnetcdf does not see. */
static rill_status describe(void *file, const char *name, const char *field, rill_entry *out) {
    rill_nc_file *const f = file;
    rill_nc_variable *const v = f->probe->take(f->probe, 1, sizeof *v);
    if (!v) return RILL_ERR_NO_MEMORY;
    rill_nc_lock();
    rill_status status = f->handle.open ? rill_nc_describe(f, name, v, out) : RILL_OK;
    rill_nc_unlock();
    const bool found = !status && out->dataset.name;
    if (f->hdf5 && status != RILL_ERR_NO_MEMORY && (!found || field || v->compound)) {
        status = ask_hdf5(f, name, field, out, &v->other);
        if (!status) *out = *v->other;
    } else if (found && field) {
        status = rill_fail(RILL_ERR_TYPE, "has no field '%s'%s", field,
                           v->compound ? " for a rill built without HDF5"
                                       : ", as it holds no records there");
    }
    out->own = v;
    return status;
}

static void locate_classic(const rill_nc_header *header, const rill_entry *entry,
                           rill_storage *out) {
    const rill_nc_variable *const v = entry->own;
    const rill_nc_place *const place = &header->places[v->id];
    out->dtype = v->dtype;
    out->dtype.swapped = v->dtype.size > 1 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
    out->offset = place->offset;
    uint64_t stride = v->dtype.size;
    for (size_t k = entry->dataset.rank; k--; stride *= entry->dataset.dimensions[k].length)
        out->stride[k] = stride;
    if (place->in_records) out->stride[0] = header->record_size;
}

static bool agree(const rill_dataset *a, const rill_dataset *b) {
    bool same = b->name && a->stored == b->stored && a->rank == b->rank;
    for (size_t k = 0; same && k < a->rank; k++)
        same = a->dimensions[k].length == b->dimensions[k].length;
    return same;
}

static rill_status locate_in_hdf5(const rill_nc_file *f, const rill_entry *entry,
                                  rill_storage *out) {
    rill_entry *other = NULL;
    const rill_status status = ask_hdf5(f, entry->dataset.name, NULL, entry, &other);
    if (status) return status;
    if (!agree(&entry->dataset, &other->dataset))
        return rill_fail(RILL_ERR_FORMAT,
                         "is damaged: the type or shape of '%s' is not that of its stored values",
                         entry->dataset.name);
    return rill_nc_hdf5_format()->locate(f->hdf5, other, out);
}

static rill_status locate(void *file, const rill_entry *entry, rill_storage *out) {
    const rill_nc_file *const f = file;
    const rill_nc_variable *const v = entry->own;
    if (v->other) return rill_nc_hdf5_format()->locate(f->hdf5, v->other, out);
    if (!v->dtype.size)
        return rill_fail(RILL_ERR_TYPE, "holds %s, not numbers", entry->dataset.contents);
    if (f->header.image) {
        locate_classic(&f->header, entry, out);
        return RILL_OK;
    }
    if (f->hdf5 && !entry->characters) return locate_in_hdf5(f, entry, out);
    rill_nc_lock();
    const rill_status status = rill_nc_locate_serial(f, entry, out);
    rill_nc_unlock();
    return status;
}

const rill_format *rill_netcdf_format(void) {
    static const rill_format format = {"netCDF", open_file, close_file, list,
                                       describe, locate,    attributes};
    return &format;
}

rill_stream rill_of_netcdf(const char *const *paths, size_t n,
                           const rill_dataset_options *options) {
    rill_dataset_options o = {0};
    if (options && rill_adopt_struct(&o, sizeof o, RILL_SIZE_THROUGH(rill_dataset_options, context),
                                     options, "options")) {
        rill_stream s = rill_empty(RILL_TYPE(double));
        return *rill_stream_fail(&s, RILL_ERR_ARGUMENT);
    }
    o.struct_size = sizeof o;
    /* The oldest netCDF-4 files bear no mark that sets them apart from HDF5. */
    o.formats = (const rill_format *const[]){rill_netcdf_format(), rill_nc_hdf5_format(), NULL};
    return rill_of_datasets(paths, n, &o);
}

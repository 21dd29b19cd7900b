/* Values of netCDF-4 that libnetcdf reads itself, under the lock. */
#include "io/netcdf/file.h"
#include "io/netcdf/hdf5.h"

#include <netcdf.h>
#include <stdlib.h>

/* A group's id is its file's plus a number that is the same each time the file is opened. */
typedef struct locator {
    int group;
    int id;
    uint32_t rank;
    uint32_t unlimited; /* the number of axes up to the last that is */
    size_t size;        /* of a value */
} locator;

typedef struct reader {
    rill_nc_handle handle;
    locator variable;
} reader;

static rill_status open_reader(const char *path, int fd, const void *variable, void **out) {
    reader *const r = rill_nc_check_room() ? NULL : calloc(1, sizeof *r);
    if (!r) return rill_nc_status(NC_ENOMEM);
    memcpy(&r->variable, variable, sizeof r->variable);
    rill_nc_lock();
    const rill_status status = rill_nc_open_file(&r->handle, path, fd, false);
    rill_nc_unlock();
    if (status)
        free(r);
    else
        *out = r;
    return status;
}

static void close_reader(void *handle) {
    rill_nc_lock();
    rill_nc_close(&((reader *)handle)->handle);
    rill_nc_unlock();
    free(handle);
}

/* Where a variable is shorter than an unlimited dimension, libnetcdf puts the fills in the right
 * places only if that is the first axis, and has no step. Otherwise it gets one index at a time. */
static rill_status read_box(void *handle, const rill_slice_range *box, void *out) {
    const reader *const r = handle;
    const locator *const v = &r->variable;
    const uint32_t singly = v->unlimited == 1 && box->step == 1 ? 0 : v->unlimited;
    size_t start[RILL_MOST_DIMENSIONS];
    size_t count[RILL_MOST_DIMENSIONS];
    ptrdiff_t step[RILL_MOST_DIMENSIONS];
    size_t pieces = 1;
    size_t bytes = v->size;
    for (uint32_t k = 0; k < v->rank; k++) {
        start[k] = box[k].start;
        count[k] = k < singly ? 1 : box[k].count;
        step[k] = count[k] > 1 ? box[k].step : 1;
        *(k < singly ? &pieces : &bytes) *= box[k].count;
    }
    int result = NC_NOERR;
    rill_nc_lock();
    for (size_t i = 0; i < pieces && !result; i++) {
        for (size_t k = singly, rest = i; k--; rest /= box[k].count)
            start[k] = box[k].start + rest % box[k].count * (size_t)box[k].step;
        result = nc_get_vars(r->handle.id + v->group, v->id, start, count, step,
                             (char *)out + i * bytes);
    }
    const rill_status status = rill_nc_status(result);
    rill_nc_unlock();
    return status;
}

rill_status rill_nc_locate_serial(const rill_nc_file *file, const rill_entry *entry,
                                  rill_storage *out) {
    static const rill_chunk_ops ops = {open_reader, read_box, close_reader};
    const rill_nc_variable *const v = entry->own;
    const rill_dataset *const d = &entry->dataset;
    locator *const where = file->probe->take(file->probe, 1, sizeof *where);
    if (!where) return RILL_ERR_NO_MEMORY;
    *where = (locator){v->group - file->handle.id, v->id, (uint32_t)d->rank, 0, v->dtype.size};
    *out = (rill_storage){v->dtype, .ops = &ops, .locator = where, .locator_size = sizeof *where};
    for (uint32_t k = 0; k < where->rank; k++)
        if (d->dimensions[k].unlimited) where->unlimited = k + 1;
    return RILL_OK;
}

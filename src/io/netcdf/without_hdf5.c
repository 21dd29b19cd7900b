#include "base/fpenv.h"
#include "io/netcdf/hdf5.h"

#include <netcdf.h>

/* libnetcdf has brought libhdf5, unless it reads classic files alone. */
extern int H5Eset_auto2(int64_t stack, int (*printer)(int64_t, void *), void *context)
    __attribute__((weak));

/* It loads and runs filters, which may be anybody's code. */
static rill_fpenv outer;

/* libnetcdf silences libhdf5 for good, but only on the thread that first calls it. */
void rill_nc_lock(void) {
    rill_lock_formats();
    rill_fpenv_enter(&outer);
    if (H5Eset_auto2) (void)H5Eset_auto2(0, NULL, NULL);
}

void rill_nc_unlock(void) {
    rill_fpenv_leave(&outer);
    rill_unlock_formats();
}

const rill_format *rill_nc_hdf5_format(void) {
    return NULL;
}

static bool has_signature(const rill_probe *probe) {
    static const char signature[] = "\211HDF\r\n\032\n";
    for (size_t at = 0; at + strlen(signature) <= probe->length; at = at ? 2 * at : 512)
        if (!memcmp(probe->start + at, signature, strlen(signature))) return true;
    return false;
}

static bool is_marked(int file) {
    int format = 0;
    int marked = 0;
    return !nc_inq_attlen(file, NC_GLOBAL, "_NCProperties", &(size_t){0}) ||
           (!nc_inq_format(file, &format) && format == NC_FORMAT_NETCDF4_CLASSIC) ||
           (!nc_get_att_int(file, NC_GLOBAL, "_IsNetcdf4", &marked) && marked);
}

rill_status rill_nc_open_netcdf4(rill_nc_file *f) {
    if (!has_signature(f->probe)) return RILL_OK;
    if (rill_nc_check_room()) return RILL_ERR_NO_MEMORY;
    rill_nc_lock();
    const rill_status status = rill_nc_open_file(&f->handle, f->probe->path, f->probe->fd, false);
    if (!status && !is_marked(f->handle.id)) rill_nc_close(&f->handle);
    rill_nc_unlock();
    return status;
}

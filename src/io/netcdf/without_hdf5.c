#include "io/netcdf/hdf5.h"

#include <netcdf.h>

void rill_nc_lock(void) {
    rill_lock_formats();
}

void rill_nc_unlock(void) {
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

rill_status rill_nc_open_netcdf4(rill_nc_file *f) {
    if (!has_signature(f->probe)) return RILL_OK;
    int is_netcdf = 0;
    rill_nc_lock();
    rill_status status = rill_nc_open_file(&f->handle, f->probe->path, f->probe->fd, false);
    if (!status)
        status = rill_nc_status(nc_get_att_int(f->handle.id, NC_GLOBAL, "_IsNetcdf4", &is_netcdf));
    if (!is_netcdf) rill_nc_close(&f->handle);
    rill_nc_unlock();
    return status;
}

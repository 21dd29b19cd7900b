#include "io/hdf5/shared.h"
#include "io/netcdf/hdf5.h"

#include <rill/hdf5.h>

#include <hdf5.h>
#include <netcdf.h>

void rill_nc_lock(void) {
    rill_private_hdf5_lock();
}

void rill_nc_unlock(void) {
    rill_private_hdf5_unlock();
}

const rill_format *rill_nc_hdf5_format(void) {
    return rill_hdf5_format();
}

/* libnetcdf writes a tree with short names. Other programs may add links to that, which it would
 * follow into other files, or round a circle until the stack ran out. */
static herr_t find_oddity(hid_t root, const char *path, const H5L_info_t *link, void *context) {
    (void)context;
    const char *const slash = strrchr(path, '/');
    if (link->type != H5L_TYPE_HARD || strlen(slash ? slash + 1 : path) >= NC_MAX_NAME) return 1;
#if H5_VERSION_GE(1, 12, 0)
    H5O_info2_t object;
    const herr_t result = H5Oget_info_by_name3(root, path, &object, H5O_INFO_BASIC, H5P_DEFAULT);
#else
    H5O_info_t object;
    const herr_t result = H5Oget_info_by_name2(root, path, &object, H5O_INFO_BASIC, H5P_DEFAULT);
#endif
    return result < 0 || (object.type == H5O_TYPE_GROUP && object.rc > 1);
}

rill_status rill_nc_open_netcdf4(rill_nc_file *f) {
    const rill_format *const hdf5 = rill_hdf5_format();
    void *file = NULL;
    rill_status status = hdf5->open(f->probe, &file);
    if (status || !file) return status;
    const hid_t id = rill_private_hdf5_netcdf(file);
    if (id < 0) {
        hdf5->close(file);
        return RILL_OK;
    }
    f->hdf5 = file;
    rill_nc_lock();
    if (H5Lvisit(id, H5_INDEX_NAME, H5_ITER_NATIVE, find_oddity, NULL) == 0)
        status = rill_nc_open_file(&f->handle, f->probe->path, f->probe->fd, true);
    rill_nc_unlock();
    /* What libnetcdf refuses, the HDF5 format reads or explains. */
    return status == RILL_ERR_NO_MEMORY ? status : RILL_OK;
}

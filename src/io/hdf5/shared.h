/* What librill-netcdf uses of this library. It is not installed. */
#ifndef RILL_IO_HDF5_SHARED_H
#define RILL_IO_HDF5_SHARED_H

#include <rill/dataset.h>

/* rill_lock_formats, under which libhdf5 prints no errors. */
RILL_API void rill_private_hdf5_lock(void);
RILL_API void rill_private_hdf5_unlock(void);

/* The hid_t of a file that the format has open, if it bears netCDF's marks, and otherwise -1. This
 * takes the lock. */
RILL_API int64_t rill_private_hdf5_netcdf(void *file);

#endif

/* All that depends on whether librill-hdf5 is built. */
#ifndef RILL_IO_NETCDF_HDF5_H
#define RILL_IO_NETCDF_HDF5_H

#include "io/netcdf/file.h"

/* rill_lock_formats, with libhdf5 kept from printing. */
void rill_nc_lock(void);
void rill_nc_unlock(void);

/* Null if it is not built. Its functions take the lock themselves. */
const rill_format *rill_nc_hdf5_format(void);

/* Opens the handle, `hdf5` or both, or neither if the file is not netCDF-4. What is open stays so
 * after a failure. */
rill_status rill_nc_open_netcdf4(rill_nc_file *file);

#endif

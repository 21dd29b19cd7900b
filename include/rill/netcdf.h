/* netCDF variables as sources: classic, 64-bit offset, CDF-5 and netCDF-4. Link with
 * librill-netcdf; <rill.h> does not include this. A path is never taken for a URL.
 *
 * If your own threads call libnetcdf or libhdf5 meanwhile, see rill_lock_formats. */
#ifndef RILL_NETCDF_H
#define RILL_NETCDF_H

#include <rill/dataset.h>

RILL_BEGIN_DECLS

/* For the `formats` of rill_dataset_options. It leaves plain HDF5 files to the next format. */
RILL_API const rill_format *rill_netcdf_format(void);

/* rill_of_datasets for netCDF files, whatever `formats` says, and for other HDF5 files if
 * librill-hdf5 is built. A variable in a group is named by its path, as in "ocean/salinity". */
RILL_API rill_stream rill_of_netcdf(const char *const *paths, size_t n,
                                    const rill_dataset_options *options);

RILL_END_DECLS

#endif

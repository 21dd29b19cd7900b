#include "tool/formats.h"

#ifdef HAVE_HDF5
#include <rill/hdf5.h>
#endif
#ifdef HAVE_NETCDF
#include <rill/netcdf.h>
#endif

#include <string.h>

const char cli_format_names[] =
#ifdef HAVE_NETCDF
    "netCDF (classic and netCDF-4), "
#endif
#ifdef HAVE_HDF5
    "HDF5, "
#endif
    ".npy, and raw arrays with --dtype";

const rill_format *const *cli_formats(void) {
    static const rill_format *formats[4];
    size_t n = 0;
#ifdef HAVE_NETCDF
    formats[n++] = rill_netcdf_format();
#endif
#ifdef HAVE_HDF5
    formats[n++] = rill_hdf5_format();
#endif
    formats[n] = rill_npy_format();
    return formats;
}

bool cli_is_nameless(const rill_catalog *catalog) {
    const char *const format = rill_catalog_format_name(catalog);
    return strcmp(format, "npy") == 0 || strcmp(format, "raw") == 0;
}

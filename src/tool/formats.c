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

rill_dataset_options cli_dataset_options(const cli_options *options) {
    static const rill_format *formats[4];
    size_t n = 0;
#ifdef HAVE_NETCDF
    formats[n++] = rill_netcdf_format();
#endif
#ifdef HAVE_HDF5
    formats[n++] = rill_hdf5_format();
#endif
    formats[n] = rill_npy_format();
    return (rill_dataset_options){.struct_size = sizeof(rill_dataset_options),
                                  .formats = formats,
                                  .dtype = options->file.dtype,
                                  .offset = options->offset,
                                  .dataset = options->dataset,
                                  .field = options->file.field,
                                  .slice = options->file.slice,
                                  .raw = options->no_decode,
                                  .skip_absent = options->skip_absent};
}

bool cli_is_nameless(const rill_catalog *catalog) {
    const char *const format = rill_catalog_format(catalog);
    return strcmp(format, "npy") == 0 || strcmp(format, "raw") == 0;
}

/* What libnetcdf says that a file holds. All here is called under rill_nc_lock. */
#ifndef RILL_IO_NETCDF_FILE_H
#define RILL_IO_NETCDF_FILE_H

#include "io/netcdf/handle.h"
#include "io/netcdf/header.h"

typedef struct rill_nc_file {
    rill_probe *probe;
    rill_nc_handle handle; /* closed if the file is left to the HDF5 format */
    rill_nc_header header; /* its image is null for netCDF-4 */
    void *hdf5;            /* the HDF5 format's file, or null */
    /* By number, once they have a name. An unlimited length costs a look at every variable. */
    rill_dimension *dimensions;
    size_t dimension_room;
    /* libnetcdf copies out all of one, which HDF5 lets be this long. */
    char attribute_name[UINT16_MAX + 1];
} rill_nc_file;

/* The `own` of an entry. */
typedef struct rill_nc_variable {
    int group;
    int id;
    rill_dtype dtype; /* its size is 0 unless it holds numbers or characters */
    bool compound;
    rill_entry *other; /* if the HDF5 format described it instead, that entry */
} rill_nc_variable;

/* RILL_RECORD unless it is one of netCDF's types of numbers. */
rill_kind rill_nc_kind(int type);

rill_status rill_nc_list(rill_nc_file *file, rill_names *out);

/* Leaves the dataset's name null if there is no such variable. */
rill_status rill_nc_describe(rill_nc_file *file, const char *name, rill_nc_variable *variable,
                             rill_entry *out);

rill_status rill_nc_attributes(rill_nc_file *file, int group, int variable,
                               const rill_attribute **out, size_t *count);

/* Has libnetcdf read the values of a netCDF-4 variable, for one thread at a time. */
rill_status rill_nc_locate_serial(const rill_nc_file *file, const rill_entry *entry,
                                  rill_storage *out);

#endif

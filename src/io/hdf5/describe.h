/* An open file, and its datasets as entries. */
#ifndef RILL_IO_HDF5_DESCRIBE_H
#define RILL_IO_HDF5_DESCRIBE_H

#include "io/hdf5/inventory.h"

typedef struct rill_h5_file {
    rill_probe *probe;
    hid_t id;
    rill_h5_inventory inventory;
    bool asked; /* for a dataset by its name */
} rill_h5_file;

/* What an entry owns. */
typedef struct rill_h5_own {
    const char *path; /* as it is stored */
    const char *field;
    bool netcdf;
    bool elsewhere; /* a link leads to another file */
} rill_h5_own;

rill_status rill_h5_describe(rill_h5_file *file, const char *name, const char *field,
                             rill_entry *out);

rill_status rill_h5_locate(const rill_h5_file *file, const rill_entry *entry, rill_storage *out);

/* Writes netCDF's default fill for a kind, as the type `value`. `out` has 8 bytes. */
void rill_h5_default_fill(rill_kind kind, hid_t value, void *out);

#endif

/* All the datasets of a file, and the dimensions that they share. netCDF keeps a dimension as a
 * dimension scale, which is its coordinate variable or else a dataset that only stands in. */
#ifndef RILL_IO_HDF5_INVENTORY_H
#define RILL_IO_HDF5_INVENTORY_H

#include "io/hdf5/library.h"

/* Starts the stored name of a variable that shares its own with a dimension. */
#define RILL_H5_NAMESAKE "_nc4_non_coord_"

typedef struct rill_h5_inventory {
    struct rill_h5_object *objects;
    struct rill_h5_object *scales;
    rill_names names; /* of the variables */
    bool taken;
    bool damaged; /* some may be left out */
    bool links;   /* to other files */
    bool netcdf;  /* some dataset has netCDF's marks */
} rill_h5_inventory;

/* Does nothing if it is taken already. */
rill_status rill_h5_inventory_take(rill_h5_inventory *inventory, hid_t file, rill_probe *probe);

/* Whether the file has netCDF's marks, which an old one has only on its dimensions. It may take the
 * inventory. */
bool rill_h5_is_netcdf(rill_h5_inventory *inventory, hid_t file, rill_probe *probe);

/* Names the `rank` dimensions of a dataset, which has their lengths. With `netcdf`, an unlimited
 * one becomes as long as in the longest variable. */
void rill_h5_inventory_name(const rill_h5_inventory *inventory, hid_t data, bool netcdf,
                            rill_dimension *dimensions, size_t rank);

/* Whether an inventory could name any. */
bool rill_h5_has_scales(hid_t data);

bool rill_h5_only_stands_in(hid_t data);

#endif

/* Reading attributes. */
#ifndef RILL_IO_HDF5_ATTRIBUTE_H
#define RILL_IO_HDF5_ATTRIBUTE_H

#include "io/hdf5/library.h"

/* Those of a group or a dataset, without the bookkeeping of netCDF and of dimension scales. */
rill_status rill_h5_attributes(hid_t object, rill_probe *probe, const rill_attribute **out,
                               size_t *count);

/* Reads an attribute as that type. False unless it has just so many values. */
bool rill_h5_values(hid_t object, const char *name, hid_t type, size_t count, void *out);

/* Whether the attribute is one string that starts so, in either case. */
bool rill_h5_says(hid_t object, const char *name, const char *start);

static inline bool rill_h5_is_scale(hid_t object) {
    return rill_h5_says(object, "CLASS", "DIMENSION_SCALE");
}

#endif

/* Datasets whose values are in other files. libhdf5 reads fills from a virtual source that it
 * cannot open, and zeros past the end of an external file, and calls both a success. */
#ifndef RILL_IO_HDF5_SOURCES_H
#define RILL_IO_HDF5_SOURCES_H

#include "io/hdf5/library.h"

/* `creation` is the dataset's property list. */
bool rill_h5_has_sources(hid_t creation);

/* Fails unless all the sources can be had for the rows from `first` to `last` of the first axis. */
rill_status rill_h5_check_sources(hid_t data, hid_t creation, uint64_t first, uint64_t last);

#endif

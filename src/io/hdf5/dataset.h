/* Opening and reading a dataset. All but the first two calls need the lock, and their messages
 * continue a sentence that starts with the file's name. */
#ifndef RILL_IO_HDF5_DATASET_H
#define RILL_IO_HDF5_DATASET_H

#include "io/stamp.h"

#include <rill.h>

#include <hdf5.h>

/* One lock for all of rill's calls to libhdf5. While it is held, libhdf5 prints no errors. */
void rill_h5_lock(void);
void rill_h5_unlock(void);

typedef struct rill_h5_dataset {
    hid_t file; /* these three are negative when closed */
    hid_t data;
    hid_t memory_type;
    /* libhdf5's descriptor of the file with the data, which a link may put elsewhere. It is -1 if
     * there is none, or if this process has the file open for writing. */
    int fd;
    rill_stamp stamp;
    rill_kind kind; /* of what is read */
    bool chunked;
    uint32_t rank;
    uint64_t shape[H5S_MAX_RANK];
    uint64_t chunk[H5S_MAX_RANK]; /* all 1 if it has no chunks */
} rill_h5_dataset;

/* `name` and `field` may be null. It must be closed whether or not this succeeds. A scalar is given
 * one axis of length 1, and a dataset with no dataspace one of length 0. */
rill_status rill_h5_open(rill_h5_dataset *d, const char *path, const char *name, const char *field);
void rill_h5_close(rill_h5_dataset *d);

/* Opens the dataset of that name, or the file's only one. */
rill_status rill_h5_find(hid_t file, const char *name, hid_t *out);

/* Reads a box whose steps are positive, in C order. Fails if the file no longer has its stamp. */
rill_status rill_h5_read(const rill_h5_dataset *d, const rill_slice_range *box, void *out);

#endif

/* What a worker needs to read a dataset that does not simply lie in the file. */
#ifndef RILL_IO_HDF5_LOCATOR_H
#define RILL_IO_HDF5_LOCATOR_H

#include "io/hdf5/filters.h"
#include "io/hdf5/tree.h"
#include "io/hdf5/type.h"

typedef struct rill_h5_locator {
    uint32_t rank;                 /* of the dataspace, after whose axes come the member's */
    uint64_t extent[H5S_MAX_RANK]; /* beyond which all is fill */
    uint64_t chunk[H5S_MAX_RANK];
    rill_h5_array values;
    uint64_t fill;    /* its first bytes are the value of what was never written */
    bool unwritten;   /* all is fill */
    bool has_sources; /* in other files */
    rill_stamp stamp; /* of the file that a link leads to, or all 0 */
    rill_h5_filters filters;
    rill_h5_tree tree;
    size_t field; /* where that starts in `names`, or 0 */
    char names[]; /* the dataset's first */
} rill_h5_locator;

/* These take the lock themselves. The first reads anything, through H5Dread. The second decodes
 * chunks of verbatim values, and calls libhdf5 only to fetch those that are in no tree. */
extern const rill_chunk_ops rill_h5_library_ops;
extern const rill_chunk_ops rill_h5_chunk_ops;

/* Takes the lock. With a handle of the first, reads the stored bytes of the chunk at a corner. */
rill_status rill_h5_fetch(void *handle, const uint64_t *corner, rill_h5_buffer *to,
                          rill_h5_chunk *out);

/* All 0 if this process is writing the dataset's file. */
rill_stamp rill_h5_stamp(hid_t data);

#endif

/* What a worker needs to read a dataset that does not simply lie in the file. */
#ifndef RILL_IO_HDF5_LOCATOR_H
#define RILL_IO_HDF5_LOCATOR_H

#include "io/hdf5/type.h"

typedef struct rill_h5_locator {
    uint32_t rank;                 /* of the dataspace, after whose axes come the member's */
    uint64_t extent[H5S_MAX_RANK]; /* beyond which all is fill */
    uint64_t fill;                 /* its first bytes are the value of what was never written */
    bool unwritten;                /* all is fill */
    rill_dtype dtype;
    uint64_t record; /* these two are the member's */
    uint32_t member_rank;
    rill_stamp stamp; /* of the file that a link leads to, or all 0 */
    size_t field;     /* where that starts in `names`, or 0 */
    char names[];     /* the dataset's first */
} rill_h5_locator;

/* Through H5Dread. These take the lock themselves. */
extern const rill_chunk_ops rill_h5_library_ops;

/* All 0 if this process is writing the dataset's file. */
rill_stamp rill_h5_stamp(hid_t data);

#endif

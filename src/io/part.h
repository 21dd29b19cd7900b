/* One file of a file source. */
#ifndef RILL_IO_PART_H
#define RILL_IO_PART_H

#include "io/axes.h"
#include "io/descriptor.h"
#include "io/dtype.h"

typedef struct rill_part {
    char *path;
    rill_stamp stamp;
    rill_dtype dtype;
    rill_origin origin; /* of the first value to read, within the file */
    uint64_t first;     /* the index of that value in the source */
    uint64_t count;     /* of the values to read */
    uint64_t position;  /* in the source, of the first value that the file holds */
    uint64_t span;      /* how many it holds */
    rill_axis *axis;    /* simplified, in logical order; null if there is nothing to read */
    uint32_t rank;
    bool transposed; /* storage order is not logical order */
} rill_part;

/* What to read from each file. Any member may be null. */
typedef struct rill_selection {
    const char *field;
    const rill_dtype *raw; /* null for a .npy file */
    const rill_slice *slice;
} rill_selection;

/* Checks a file, and fills in all of a zeroed part but `first` and `position`. The file is left
 * closed. Release the part even after a failure. */
rill_status rill_part_inspect(rill_part *part, const char *path, rill_selection wanted);

void rill_part_release(rill_part *part);

#endif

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
    uint64_t offset; /* of the first value in the file */
    uint64_t first;  /* the index of that value in the source */
    uint64_t count;
    rill_axis *axis; /* simplified, in logical order; null if there are no elements */
    uint32_t rank;
    bool transposed; /* storage order is not logical order */
} rill_part;

/* Checks a .npy file, or a raw one if `raw` is not null, and fills in all of a zeroed part but
 * `first`. The file is left closed. Release the part even after a failure. */
rill_status rill_part_inspect(rill_part *part, const char *path, const char *field,
                              const rill_dtype *raw);

void rill_part_release(rill_part *part);

#endif

/* One file of a file source: a dataset, narrowed to the slice that is wanted. */
#ifndef RILL_IO_EXCERPT_H
#define RILL_IO_EXCERPT_H

#include "io/axes.h"
#include "io/cf.h"
#include "io/tiles.h"

/* What an excerpt needs whose format reads it. */
typedef struct rill_chunked {
    const rill_chunk_ops *ops;
    void *locator;
    rill_chunk_axis axis[];
} rill_chunked;

typedef struct rill_excerpt {
    char *path;
    rill_stamp stamp;
    rill_dtype dtype;
    rill_cf cf;
    rill_origin origin; /* of the first value to read, within the file */
    uint64_t first;     /* the index of that value in the source */
    uint64_t count;     /* of the values to read */
    uint64_t position;  /* in the source, of the first value that the file holds */
    uint64_t span;      /* how many positions it takes */
    /* In logical order, and simplified unless it is chunked. Null if there is nothing to read. */
    rill_axis *axis;
    rill_chunked *chunked; /* null if the values simply lie in the file */
    uint32_t rank;
    bool transposed; /* storage order is not logical order */
    bool holds_any;  /* even if the slice has none */
    bool in_flux;
} rill_excerpt;

/* Fills in all of a zeroed excerpt but `first` and `position`. `slice` may be null. Release the
 * excerpt even after a failure. */
rill_status rill_excerpt_make(rill_excerpt *excerpt, const rill_entry *entry,
                              const rill_slice *slice, const rill_dataset_options *options);

void rill_excerpt_release(rill_excerpt *excerpt);

#endif

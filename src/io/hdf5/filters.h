/* Undoing the filters that most files use. No lock is needed. */
#ifndef RILL_IO_HDF5_FILTERS_H
#define RILL_IO_HDF5_FILTERS_H

#include "io/hdf5/buffer.h"

/* HDF5's own numbers. */
enum { RILL_H5_DEFLATE = 1, RILL_H5_SHUFFLE, RILL_H5_FLETCHER32, RILL_H5_MOST_FILTERS = 3 };

/* No two are the same. */
typedef struct rill_h5_filters {
    uint32_t count;
    uint32_t width;                       /* of the elements that are shuffled */
    uint8_t filter[RILL_H5_MOST_FILTERS]; /* in the order in which they were applied */
} rill_h5_filters;

/* One worker's. Starts zeroed. */
typedef struct rill_h5_expander {
    rill_h5_buffer buffer[2]; /* a stored chunk goes in the first */
    struct libdeflate_decompressor *inflater;
} rill_h5_expander;

/* Decodes `stored` bytes to `size`. *chunk is a place for those or null, and becomes where they
 * are, which may be a buffer instead. Damage is RILL_ERR_IO, with a message that reads on from the
 * chunk's name. */
rill_status rill_h5_expand(rill_h5_expander *expander, const rill_h5_filters *filters,
                           uint32_t skipped, size_t stored, size_t size, uint8_t **chunk);

void rill_h5_expander_free(rill_h5_expander *expander);

#endif

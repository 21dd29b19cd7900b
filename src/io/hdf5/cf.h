/* The attributes by which the CF conventions mask and pack values. */
#ifndef RILL_IO_HDF5_CF_H
#define RILL_IO_HDF5_CF_H

#include "io/hdf5/attribute.h"
#include "io/hdf5/dataset.h"

#include <rill/hdf5.h>

enum { RILL_CF_MOST_FILLS = 2 * RILL_H5_MOST_NUMBERS };

/* Long doubles hold every 64-bit integer. Masks apply to stored values, before any scaling. */
typedef struct rill_cf {
    long double fills[RILL_CF_MOST_FILLS];
    long double low;
    long double high;
    double scale;
    double offset;
    size_t fill_count;
    uint32_t applied;
    rill_kind stored; /* after _Unsigned */
    rill_kind result;
} rill_cf;

/* Needs the lock. With `raw` it reads nothing, and the rest change nothing. */
rill_status rill_cf_read(rill_cf *cf, const rill_h5_dataset *d, bool raw);

/* Turns stored values into results. Masked ones become NaN, unless results are integers. */
void rill_cf_decode(const rill_cf *cf, const void *in, size_t n, void *out);

/* Adds the steps that drop masked integers. */
void rill_cf_drop(const rill_cf *cf, rill_stream *s, uint64_t *dropped);

#endif

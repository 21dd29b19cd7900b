/* Reading attributes. Both calls need the lock. */
#ifndef RILL_IO_HDF5_ATTRIBUTE_H
#define RILL_IO_HDF5_ATTRIBUTE_H

#include <hdf5.h>
#include <stdbool.h>

enum { RILL_H5_MOST_NUMBERS = 32 };

typedef struct rill_h5_numbers {
    long double values[RILL_H5_MOST_NUMBERS]; /* which hold every 64-bit integer */
    size_t count;                             /* 0 if they are no numbers, or too many */
    bool exists;
    bool floating;
} rill_h5_numbers;

rill_h5_numbers rill_h5_numbers_of(hid_t object, const char *name);

/* Whether the attribute is one string that starts so, in either case. */
bool rill_h5_says(hid_t object, const char *name, const char *start);

#endif

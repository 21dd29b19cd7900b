/* Writing files with libhdf5. A failure ends the program. */
#ifndef RILL_TESTS_HDF5_WRITE_H
#define RILL_TESTS_HDF5_WRITE_H

#include <hdf5.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef struct layout {
    hsize_t shape[3];
    hsize_t chunk[3]; /* all 0 for none */
    int rank;         /* 0 for a scalar */
    bool unfilled;    /* what is not written has no value */
    bool compressed;
    bool counted; /* by a filter named "tally", which only the writing process has */
} layout;

extern atomic_int chunks_decoded;

hid_t must(hid_t result);
hid_t new_file(const char *path);

/* Returns the open dataset. `values` may be null. */
hid_t add_dataset(hid_t file, const char *name, hid_t stored, layout l, hid_t given,
                  const void *values);

/* A file with one dataset, "v". Closing that closes the file. */
hid_t write_dataset(const char *path, hid_t stored, layout l, hid_t given, const void *values);

/* A virtual "v" of doubles, with `each` from the "v" of each source up to a null. */
void write_virtual(const char *path, hsize_t each, const char *const *sources);

/* Creates a dataset, and closes the space and the property list. */
hid_t create(hid_t file, const char *name, hid_t stored, hid_t space, hid_t creation);

void add_attribute(hid_t data, const char *name, hid_t stored, hsize_t n, hid_t given,
                   const void *values);
void add_text(hid_t data, const char *name, const char *text, bool variable);

#define DOUBLES(...) ((const double[]){__VA_ARGS__})
#define COUNT_OF(...) (sizeof DOUBLES(__VA_ARGS__) / sizeof(double))
#define WRITE_ROW(path, stored, ...)                                                   \
    write_dataset(path, stored, (layout){.rank = 1, .shape = {COUNT_OF(__VA_ARGS__)}}, \
                  H5T_NATIVE_DOUBLE, DOUBLES(__VA_ARGS__))
#define ADD_NUMBERS(data, name, stored, ...)                                    \
    add_attribute(data, name, stored, COUNT_OF(__VA_ARGS__), H5T_NATIVE_DOUBLE, \
                  DOUBLES(__VA_ARGS__))

#endif

/* What the library under test calls in place of some functions; see Makefile.inc. */
#ifndef RILL_TESTS_HDF5_WATCH_H
#define RILL_TESTS_HDF5_WATCH_H

#include "tests/hdf5/write.h"
#include "tests/io/fixture.h"

#include <rill/hdf5.h>

/* These obey fail_each_allocation. */
void *watched_malloc(size_t bytes);
void *watched_calloc(size_t count, size_t size);

/* These count the calls that overlap, outside any lock of libhdf5's own. */
hid_t watched_open(const char *path, unsigned flags, hid_t access);
herr_t watched_close(hid_t file);
herr_t watched_read(hid_t data, hid_t type, hid_t in_memory, hid_t in_file, hid_t transfer,
                    void *out);

extern atomic_int overlapping_calls;
extern atomic_int library_opens;
extern atomic_int library_reads;
extern atomic_size_t largest_allocation;

#define OPTIONS(...) (&(rill_hdf5_options){.struct_size = sizeof(rill_hdf5_options), __VA_ARGS__})
#define OF_HDF5(path, ...) rill_of_hdf5(&(const char *){path}, 1, OPTIONS(__VA_ARGS__))

#define DATASET_OPTIONS(...)                                                               \
    (&(rill_dataset_options){.struct_size = sizeof(rill_dataset_options),                  \
                             .formats = (const rill_format *[]){rill_hdf5_format(), NULL}, \
                             __VA_ARGS__})

/* Consumes the stream. */
static inline rill_status run(rill_stream s) {
    return rill_summarize(&s, &(rill_summary){0});
}

/* Checks the elements as doubles, in order. Any NaN matches any other. */
bool check_values(rill_stream s, const double *want, size_t n);
#define CHECK_VALUES(s, ...) CHECK(check_values(s, DOUBLES(__VA_ARGS__), COUNT_OF(__VA_ARGS__)))

#endif

/* What the library under test calls in place of some functions; see Makefile.inc. */
#ifndef RILL_TESTS_HDF5_WATCH_H
#define RILL_TESTS_HDF5_WATCH_H

#include "tests/hdf5/write.h"
#include "tests/io/fixture.h"

#include <rill/hdf5.h>

/* These obey fail_each_allocation. */
void *watched_malloc(size_t bytes);
void *watched_calloc(size_t count, size_t size);
char *watched_strdup(const char *text);

/* These count the calls that overlap, outside any lock of libhdf5's own. */
hid_t watched_open(const char *path, unsigned flags, hid_t access);
herr_t watched_close(hid_t file);
herr_t watched_read(hid_t data, hid_t type, hid_t in_memory, hid_t in_file, hid_t transfer,
                    void *out);

extern atomic_int overlapping_calls;
extern atomic_size_t largest_allocation;

#define OPTIONS(...) (&(rill_hdf5_options){.struct_size = sizeof(rill_hdf5_options), __VA_ARGS__})
#define OF_HDF5(path, ...) rill_of_hdf5(&(const char *){path}, 1, OPTIONS(__VA_ARGS__))

#endif

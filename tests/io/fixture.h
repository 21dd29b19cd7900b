/* Files for tests, in a temporary folder that goes when the program ends. */
#ifndef RILL_TESTS_IO_FIXTURE_H
#define RILL_TESTS_IO_FIXTURE_H

#include "tests/support/harness.h"

/* Each returns the file's path, which is valid until eight more have been returned. */
const char *fixture_path(const char *name);
const char *write_raw(const char *name, const void *data, size_t bytes);
const char *write_header(const char *name, int version, const char *header, const void *data,
                         size_t bytes);
const char *write_npy(const char *name, const char *descr, bool fortran, const char *shape,
                      const void *data, size_t bytes);

rill_stream of_field(const char *path, const char *field);

/* Checks that a stream holds these n elements, both in order and, for a collector that leaves the
 * order free, at these positions. Consumes both streams. */
void check_elements(rill_stream ordered, rill_stream unordered, const void *want, size_t n);

/* The same for a file, on every number of threads. */
void check_file(const char *path, const char *field, rill_kind kind, const void *want, size_t n);

#endif

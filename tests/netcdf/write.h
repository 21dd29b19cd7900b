/* Files that libnetcdf writes for the tests, and a short way to check what is read from them. */
#ifndef RILL_TESTS_NETCDF_WRITE_H
#define RILL_TESTS_NETCDF_WRITE_H

#include "base/arith.h"
#include "tests/io/fixture.h"

#include <rill/netcdf.h>

#include <netcdf.h>

#define OPTIONS(...) \
    (&(rill_dataset_options){.struct_size = sizeof(rill_dataset_options), __VA_ARGS__})

/* The modes of nc_create: the classic ones first. */
extern const int variants[5];
enum { CLASSIC_VARIANTS = 3 };
#define FOR_FIRST_VARIANTS(mode, n) \
    for (int at_ = 0, mode; at_ < (n) && (mode = variants[at_], true); at_++)
#define FOR_VARIANTS(mode) FOR_FIRST_VARIANTS(mode, (int)RILL_LENGTH(variants))
#define FOR_CLASSIC_VARIANTS(mode) FOR_FIRST_VARIANTS(mode, CLASSIC_VARIANTS)

/* Aborts unless libnetcdf succeeded. */
void must(int result);

int create(const char *path, int mode);
int dimension(int group, const char *name, size_t length);
int define(int group, const char *name, nc_type type, int rank, const int *dimensions);
#define DEFINE(group, name, type, ...) \
    define(group, name, type, RILL_LENGTH(((int[]){__VA_ARGS__})), (int[]){__VA_ARGS__})

/* Ends the definitions, and writes a box of this shape at the origin. */
void put(int group, int variable, const size_t *shape, const double *values);
#define SHAPE(...) ((const size_t[]){__VA_ARGS__})
#define VALUES(...) ((const double[]){__VA_ARGS__})

/* A file with the one variable v(x). Returns its fixture_path. */
const char *write_row(const char *name, int mode, nc_type type, size_t n, const double *values);

rill_stream of_variable(const char *path, const char *name);

/* Consumes the stream, which must hold these values once they are doubles. */
void check_values(rill_stream s, const double *want, size_t n, const char *file, int line);
#define CHECK_VALUES(s, ...) \
    check_values(s, VALUES(__VA_ARGS__), RILL_LENGTH(VALUES(__VA_ARGS__)), __FILE__, __LINE__)

/* Consumes the stream, and says how counting it went. */
rill_status outcome(rill_stream s);

rill_catalog *open_catalog(const char *path);

#endif

#include "tests/netcdf/write.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

const int variants[5] = {NC_CLOBBER, NC_64BIT_OFFSET, NC_64BIT_DATA, NC_NETCDF4,
                         NC_NETCDF4 | NC_CLASSIC_MODEL};

void must(int result) {
    if (result == NC_NOERR) return;
    (void)fprintf(stderr, "libnetcdf failed: %s\n", nc_strerror(result));
    abort();
}

int create(const char *path, int mode) {
    int file;
    (void)remove(path); /* truncating would make some file systems flush */
    must(nc_create(path, mode, &file));
    return file;
}

int dimension(int group, const char *name, size_t length) {
    int id;
    must(nc_def_dim(group, name, length, &id));
    return id;
}

int define(int group, const char *name, nc_type type, int rank, const int *dimensions) {
    int id;
    must(nc_def_var(group, name, type, rank, dimensions, &id));
    return id;
}

void put(int group, int variable, const size_t *shape, const double *values) {
    static const size_t origin[8];
    (void)nc_enddef(group);
    must(nc_put_vara_double(group, variable, origin, shape, values));
}

const char *write_row(const char *name, int mode, nc_type type, size_t n, const double *values) {
    const char *const path = fixture_path(name);
    const int file = create(path, mode);
    const int x = dimension(file, "x", n);
    put(file, DEFINE(file, "v", type, x), &n, values);
    must(nc_close(file));
    return path;
}

rill_stream of_variable(const char *path, const char *name) {
    return rill_of_netcdf(&path, 1, OPTIONS(.dataset = name));
}

void check_values(rill_stream s, const double *want, size_t n, const char *file, int line) {
    rill_array got = {0};
    if (test_check_status(rill_to_array(rill_as_f64(&s), &got), RILL_OK, "", file, line) &&
        test_check_int((int64_t)got.count, (int64_t)n, "the count", file, line))
        for (size_t i = 0; i < n; i++) {
            const double x = ((const double *)got.data)[i];
            if (!test_check(isnan(want[i]) ? isnan(x) : x == want[i], file, line,
                            "value %zu is %g, not %g", i, x, want[i]))
                break;
        }
    rill_array_free(&got);
}

rill_status outcome(rill_stream s) {
    return rill_summarize(&s, &(rill_summary){0});
}

rill_catalog *open_catalog(const char *path) {
    const rill_format *const formats[] = {rill_netcdf_format(), NULL};
    rill_catalog *catalog = NULL;
    CHECK_OK(rill_catalog_open(path, OPTIONS(.formats = formats), &catalog));
    return catalog;
}

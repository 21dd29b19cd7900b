/* An input is a classic netCDF file. Whatever the parser passes, libnetcdf must survive, and the
 * values of a small file must be those that libnetcdf reads from all of it. */
#include "base/arith.h"
#include "io/netcdf/file.h"
#include "tests/fuzz/target.h"

#include <rill/netcdf.h>

#include <netcdf.h>
#include <netcdf_mem.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { READ_AHEAD = 16 << 10 };

static void require_a_cause(rill_status status) {
    REQUIRE(status == RILL_ERR_FORMAT || status == RILL_ERR_LIMIT);
    REQUIRE(*rill_last_error());
}

static void check_values(const rill_dataset *d, int peer, size_t size) {
    const rill_dataset_options options = {sizeof options, .raw = true, .characters = true};
    rill_stream s = rill_of_dataset(d, &options);
    const size_t each = rill_stream_type(&s).size;
    rill_array got = {0};
    const rill_status status = rill_to_array(&s, &got);
    REQUIRE(!status || (status == RILL_ERR_LIMIT && d->rank > RILL_MOST_DIMENSIONS));
    REQUIRE(got.count * each <= size);
    if (got.count && peer >= 0) {
        const rill_nc_variable *const v = ((const rill_entry *)d)->own;
        void *const want = calloc(got.count, each);
        REQUIRE(want && !nc_get_var(peer, v->id, want));
        REQUIRE(!memcmp(got.data, want, got.count * each));
        free(want);
    }
    rill_array_free(&got);
}

static void check_catalog(rill_catalog *catalog, const uint8_t *bytes, size_t size) {
    const rill_attribute *attributes = NULL;
    const rill_dataset *const *all = NULL;
    size_t n = 0;
    REQUIRE(!rill_catalog_attributes(catalog, &attributes, &n));
    REQUIRE(!rill_catalog_list(catalog, &all, &n));
    uint8_t *const copy = copy_of(bytes, size, READ_AHEAD);
    int peer = -1;
    /* libnetcdf takes the mark of streaming for a count. */
    if (bytes[4] != 0xff)
        REQUIRE(!nc_open_mem("/peer", NC_NOWRITE, size + READ_AHEAD, copy, &peer));
    for (size_t i = 0; i < n; i++) check_values(all[i], peer, size);
    REQUIRE(peer < 0 || !nc_close(peer));
    free(copy);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size < 3 || memcmp(bytes, "CDF", 3) != 0 || memmem(bytes, size, "\211HDF", 4)) return 0;
    const int fd = memfd_create("netcdf", 0);
    REQUIRE(write(fd, bytes, size) == (ssize_t)size);
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    const rill_dataset_options options = {
        sizeof options, .formats = (const rill_format *[]){rill_netcdf_format(), NULL}};
    rill_catalog *catalog = NULL;
    const rill_status status = rill_catalog_open(path, &options, &catalog);
    if (status)
        require_a_cause(status);
    else
        check_catalog(catalog, bytes, size);
    rill_catalog_close(catalog);
    (void)close(fd);
    return 0;
}

static void add_file(int mode, int record_variables) {
    static const double values[] = {1, 2, 3, 4, 5, 6};
    static const size_t origin[2];
    int file;
    int axes[2];
    int id;
    REQUIRE(!nc_create_mem("/seed", mode, 0, &file));
    REQUIRE(!nc_def_dim(file, "t", NC_UNLIMITED, axes) && !nc_def_dim(file, "x", 3, axes + 1));
    REQUIRE(!nc_put_att_text(file, NC_GLOBAL, "title", 5, "seeds"));
    REQUIRE(!nc_def_var(file, "x", NC_CHAR, 1, axes + 1, &id));
    REQUIRE(!nc_def_var(file, "scalar", NC_DOUBLE, 0, NULL, &id));
    REQUIRE(!nc_put_att_double(file, id, "valid_range", NC_FLOAT, 2, values));
    for (int i = 0; i < record_variables; i++)
        REQUIRE(!nc_def_var(file, i ? "w" : "v", i ? NC_BYTE : NC_SHORT, 2 - i, axes, &id));
    REQUIRE(!nc_enddef(file));
    for (int i = 0; i < record_variables; i++)
        REQUIRE(!nc_put_vara_double(file, id - i, origin, (size_t[]){2, 3}, values));
    NC_memio image = {0};
    REQUIRE(!nc_close_memio(file, &image));
    add_seed("", 0, image.memory, rill_least(image.size, 512));
    memset((char *)image.memory + 4, 0xff, mode == NC_64BIT_DATA ? 8 : 4);
    add_seed("", 0, image.memory, rill_least(image.size, 512));
    free(image.memory);
}

void make_seeds(void) {
    static const int modes[] = {NC_CLOBBER, NC_64BIT_OFFSET, NC_64BIT_DATA};
    for (size_t i = 0; i < 3 * RILL_LENGTH(modes); i++) add_file(modes[i / 3], (int)(i % 3));
}

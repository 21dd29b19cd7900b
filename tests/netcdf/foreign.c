/* HDF5 files that libnetcdf did not write, or not all of. */
#include "tests/netcdf/write.h"

#include <rill/hdf5.h>

#include <hdf5.h>
#include <math.h>
#include <string.h>

static void add_dataset(hid_t file, const char *name) {
    const hid_t space = H5Screate_simple(1, (hsize_t[]){2}, NULL);
    const hid_t data =
        H5Dcreate2(file, name, H5T_IEEE_F64LE, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    CHECK(H5Dwrite(data, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT,
                   VALUES(5, NC_FILL_DOUBLE)) >= 0);
    CHECK(H5Dclose(data) >= 0 && H5Sclose(space) >= 0);
}

TEST(plain_hdf5_is_another_format_and_has_no_default_fills) {
    const char *const path = fixture_path("plain.h5");
    const hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    add_dataset(file, "v");
    CHECK(H5Fclose(file) >= 0);
    const rill_format *const formats[] = {rill_netcdf_format(), rill_hdf5_format(), NULL};
    rill_catalog *catalog = NULL;
    if (CHECK_OK(rill_catalog_open(path, OPTIONS(.formats = formats), &catalog)))
        CHECK(!strcmp(rill_catalog_format_name(catalog), "HDF5"));
    rill_catalog_close(catalog);
    CHECK_VALUES(of_variable(path, NULL), 5, NC_FILL_DOUBLE);
}

static void add_attribute(hid_t file, const char *name) {
    const hid_t space = H5Screate(H5S_SCALAR);
    CHECK(H5Aclose(H5Acreate_by_name(file, "v", name, H5T_STD_I32LE, space, H5P_DEFAULT,
                                     H5P_DEFAULT, H5P_DEFAULT)) >= 0);
    CHECK(H5Sclose(space) >= 0);
}

TEST(what_other_programs_add_to_a_file_does_no_harm) {
    char name[2000] = "";
    memset(name, 'n', sizeof name - 1);
    for (int addition = 0; addition < 7; addition++) {
        const char *const path =
            write_row("added.nc", NC_NETCDF4, NC_FLOAT, 2, VALUES(1, NC_FILL_FLOAT));
        const hid_t file = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT);
        const hid_t same = H5P_DEFAULT;
        add_dataset(file, "added");
        if (addition == 1) CHECK(H5Lcreate_hard(file, "/", file, "circle", same, same) >= 0);
        if (addition == 2) CHECK(H5Lcreate_soft("/", file, "circle", same, same) >= 0);
        if (addition == 3) CHECK(H5Lcreate_soft("/absent", file, "dangling", same, same) >= 0);
        if (addition == 4)
            CHECK(H5Lcreate_external("absent.h5", "v", file, "far", same, same) >= 0);
        if (addition == 5) add_dataset(file, name);
        if (addition == 6) add_attribute(file, name);
        CHECK(H5Fclose(file) >= 0);
        CHECK_VALUES(of_variable(path, "v"), 1, NAN);
        CHECK_VALUES(of_variable(path, addition == 5 ? name : "added"), 5, NAN);
        CHECK_FAILS(outcome(of_variable(path, NULL)), RILL_ERR_TYPE, "several datasets");
    }
}

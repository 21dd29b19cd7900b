#include "tests/arguments/spoil.h"
#include "tests/hdf5/write.h"

#include <rill/hdf5.h>

#include <stdio.h>
#include <unistd.h>

#define HDF5(...) (&(rill_hdf5_options){.struct_size = sizeof(rill_hdf5_options), __VA_ARGS__})

TEST(datasets) {
    char name[64];
    const char *const path = name;
    (void)snprintf(name, sizeof name, "arguments-%d.h5", (int)getpid());
    must(H5Dclose(WRITE_ROW(path, H5T_IEEE_F64LE, 1, 2, 3)));
    ROW(rill_of_hdf5(OR_BAD(&path, NULL, ARGUMENT, "no file"), COUNT(1),
                     options(HDF5(.dataset = "v"))));
    ROW(rill_of_hdf5((const char *[]){path, NEEDED(OR_BAD(path, "", IO, "No such file"))}, 2,
                     NULL));
    BAD(rill_of_hdf5(&path, 1, HDF5(.dataset = "")), TYPE, "dataset");
    BAD(rill_of_hdf5(&path, 1, HDF5(.field = "x")), TYPE, "field");
    BAD(rill_of_hdf5(&path, 1, HDF5(.slice = "99999999999999999999")), ARGUMENT, "axis");
    CHECK(rill_hdf5_format());
    CHECK(rill_is_hdf5(path) && !rill_is_hdf5(NULL) && !rill_is_hdf5(""));
    CHECK(remove(path) == 0);
}

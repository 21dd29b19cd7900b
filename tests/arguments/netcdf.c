#include "tests/arguments/spoil.h"
#include "tests/netcdf/write.h"

#include <rill/netcdf.h>

TEST(variables) {
    const char *const path = write_row("arguments.nc", 0, NC_DOUBLE, 3, values);
    ROW(rill_of_netcdf(OR_BAD(&path, NULL, ARGUMENT, "no file"), COUNT(1),
                       options(OPTIONS(.dataset = "v"))));
    ROW(rill_of_netcdf((const char *[]){path, NEEDED(OR_BAD(path, "", IO, "No such file"))}, 2,
                       NULL));
    BAD(rill_of_netcdf(&path, 1, OPTIONS(.dataset = "")), TYPE, "dataset");
    BAD(rill_of_netcdf(&path, 1, OPTIONS(.field = "x")), TYPE, "field");
    BAD(rill_of_netcdf(&path, 1, OPTIONS(.slice = "99999999999999999999")), ARGUMENT, "axis");
    const rill_format *const formats[] = {rill_npy_format(), rill_netcdf_format(), NULL};
    ROW(rill_of_datasets(&path, 1, OPTIONS(.formats = formats)));
    ROW(rill_of_netcdf(&path, 1, OPTIONS(.formats = formats + 2)));
}

/* What a file is said to hold. */
#include "io/netcdf/hdf5.h"
#include "tests/netcdf/write.h"

#include <string.h>

static bool same(const char *got, const char *want) {
    return got && want ? strcmp(got, want) == 0 : got == want;
}

static void check_dimension(const rill_dimension *got, rill_dimension want) {
    CHECK(same(got->name, want.name) && same(got->coordinate, want.coordinate));
    CHECK_INT(got->length, want.length);
    CHECK_INT(got->chunk_length, want.chunk_length);
    CHECK_INT(got->unlimited, want.unlimited);
}

static const char *text_of(const rill_dataset *d, const char *name) {
    const rill_attribute *const a = rill_dataset_attribute(d, name);
    return a ? a->text : NULL;
}

TEST(variables_have_dimensions_and_attributes) {
    FOR_VARIANTS(mode) {
        const char *const path = fixture_path("described.nc");
        const int file = create(path, mode);
        const int time = dimension(file, "time", NC_UNLIMITED);
        const int x = dimension(file, "x", 3);
        const int v = DEFINE(file, "v", NC_SHORT, time, x);
        const bool chunked = mode & NC_NETCDF4;
        if (chunked) must(nc_def_var_chunking(file, v, NC_CHUNKED, SHAPE(5, 2)));
        must(nc_put_att_text(file, v, "units", 3, "hPa"));
        must(nc_put_att_text(file, v, "comment", 0, ""));
        must(nc_put_att_double(file, v, "add_offset", NC_FLOAT, 1, VALUES(0.5)));
        must(nc_put_att_double(file, NC_GLOBAL, "levels", NC_INT, 2, VALUES(-1, 70000)));
        put(file, DEFINE(file, "time", NC_DOUBLE, time), SHAPE(2), VALUES(0, 1));
        must(nc_close(file));

        rill_catalog *const catalog = open_catalog(path);
        const rill_dataset *const *all = NULL;
        const rill_attribute *global = NULL;
        size_t n = 0;
        CHECK(same(rill_catalog_format_name(catalog), "netCDF"));
        if (CHECK_OK(rill_catalog_list(catalog, &all, &n)) && CHECK_INT(n, 2) &&
            CHECK(same(all[0]->name, "v") && all[0]->rank == 2 && same(all[1]->name, "time"))) {
            CHECK(all[0]->stored == RILL_I16 && all[0]->decoded == RILL_F64);
            check_dimension(&all[0]->dimensions[0],
                            (rill_dimension){"time", "time", 2, chunked ? 5 : 0, true});
            check_dimension(&all[0]->dimensions[1],
                            (rill_dimension){"x", NULL, 3, chunked ? 2 : 0, false});
            CHECK(same(text_of(all[0], "units"), "hPa") && same(text_of(all[0], "comment"), ""));
            CHECK(all[0]->attribute_count == 3 && all[1]->attribute_count == 0);
        }
        if (CHECK_OK(rill_catalog_attributes(catalog, &global, &n)) && CHECK_INT(n, 1))
            CHECK(global->kind == RILL_I32 && global->count == 2 &&
                  !memcmp(global->values, (int32_t[]){-1, 70000}, 8));
        rill_catalog_close(catalog);
    }
}

TEST(groups_see_the_dimensions_above_them) {
    const char *const path = fixture_path("groups.nc");
    const int file = create(path, NC_NETCDF4);
    int ocean;
    int deep;
    must(nc_def_grp(file, "ocean", &ocean));
    must(nc_def_grp(ocean, "deep", &deep));
    const int t = dimension(file, "t", NC_UNLIMITED);
    const int x = dimension(ocean, "x", 2);
    put(file, DEFINE(file, "t", NC_INT, t), SHAPE(1), VALUES(0));
    put(ocean, DEFINE(ocean, "x", NC_INT, x), SHAPE(2), VALUES(5, 6));
    const int v = DEFINE(deep, "v", NC_FLOAT, t, x);
    must(nc_put_att_string(deep, v, "flags", 3, (const char *[]){"a", "", "bc"}));
    put(deep, v, SHAPE(1, 2), VALUES(1, 2));
    must(nc_close(file));

    CHECK_VALUES(of_variable(path, "/ocean/deep/v"), 1, 2);
    CHECK_VALUES(of_variable(path, "ocean/x"), 5, 6);
    CHECK_FAILS(outcome(of_variable(path, "ocean")), RILL_ERR_TYPE, "t, ocean/x, ocean/deep/v");
    CHECK_FAILS(outcome(of_variable(path, "land/v")), RILL_ERR_TYPE, "no dataset 'land/v'");
    rill_catalog *const catalog = open_catalog(path);
    const rill_dataset *d = NULL;
    if (CHECK_OK(rill_catalog_find(catalog, NULL, NULL, &d)) && CHECK_INT(d->rank, 2)) {
        CHECK(same(d->name, "ocean/deep/v") && same(text_of(d, "flags"), "a  bc"));
        check_dimension(&d->dimensions[0], (rill_dimension){"t", "t", 1, 1, true});
        check_dimension(&d->dimensions[1], (rill_dimension){"x", "ocean/x", 2, 2, false});
    }
    rill_catalog_close(catalog);
}

static const char *write_other_types(void) {
    const char *const path = fixture_path("types.nc");
    const int file = create(path, NC_NETCDF4);
    const int x = dimension(file, "x", 2);
    nc_type cloud;
    nc_type point;
    must(nc_def_enum(file, NC_SHORT, "cloud", &cloud));
    must(nc_insert_enum(file, cloud, "clear", &(int16_t){3}));
    must(nc_insert_enum(file, cloud, "odd", &(int16_t){NC_FILL_SHORT}));
    must(nc_def_compound(file, 2 * sizeof(double), "point", &point));
    must(nc_insert_compound(file, point, "a", 0, NC_DOUBLE));
    must(nc_insert_compound(file, point, "b", sizeof(double), NC_DOUBLE));
    must(nc_put_var(file, DEFINE(file, "sky", cloud, x), (int16_t[]){3, NC_FILL_SHORT}));
    must(nc_put_var(file, DEFINE(file, "points", point, x), VALUES(1, 2, 3, 4)));
    must(nc_put_var(file, DEFINE(file, "names", NC_STRING, x), (const char *[]){"a", "b"}));
    must(nc_put_var(file, define(file, "title", NC_STRING, 0, NULL), (const char *[]){"c"}));
    must(nc_close(file));
    return path;
}

TEST(enums_and_the_fields_of_records_are_numbers) {
    const char *const path = write_other_types();
    CHECK_VALUES(of_variable(path, "sky"), 3, NC_FILL_SHORT);
    CHECK_FAILS(outcome(of_variable(path, "names")), RILL_ERR_TYPE, "holds strings");
    CHECK_FAILS(outcome(of_variable(path, "points")), RILL_ERR_TYPE, "holds records");
    CHECK_FAILS(outcome(rill_of_netcdf(&path, 1, OPTIONS(.dataset = "sky", .field = "b"))),
                RILL_ERR_TYPE, "no field 'b'");
    const rill_stream b = rill_of_netcdf(&path, 1, OPTIONS(.dataset = "points", .field = "b"));
    if (rill_nc_hdf5_format())
        CHECK_VALUES(b, 2, 4);
    else
        CHECK_FAILS(outcome(b), RILL_ERR_TYPE, "without HDF5");
}

TEST(catalogs_of_one_file_close_in_any_order) {
    const char *const path = write_other_types();
    rill_catalog *catalogs[2] = {open_catalog(path)};
    for (size_t i = 1; i < 6; i++) {
        const rill_dataset *const *all = NULL;
        size_t n = 0;
        catalogs[i % 2] = open_catalog(path);
        CHECK_OK(rill_catalog_list(catalogs[1 - i % 2], &all, &n));
        CHECK_INT(n, 4);
        rill_catalog_close(catalogs[1 - i % 2]);
    }
    rill_catalog_close(catalogs[1]);
}

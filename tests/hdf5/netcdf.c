/* netCDF-4 files, laid out by hand as libnetcdf does it. */
#include "tests/hdf5/watch.h"

#include <math.h>
#include <string.h>

#define FLOAT_FILL 9.9692099683868690e+36

typedef struct variable {
    const char *name;
    hid_t type;
    const char *scales[2]; /* null for its own */
    hsize_t shape[2];      /* the second may be 0 for none */
    bool unlimited;        /* along the first, in chunks of 1 */
    double fill;           /* libhdf5's, or 0 for no filling */
    hsize_t rows;          /* that are written, with 1, 2, 3 and so on */
} variable;

static const char *path(void) {
    return fixture_path("n.nc");
}

static hid_t new_netcdf(bool marked) {
    const hid_t creation = must(H5Pcreate(H5P_FILE_CREATE));
    must(H5Pset_link_creation_order(creation, H5P_CRT_ORDER_TRACKED));
    const hid_t file = must(H5Fcreate(path(), H5F_ACC_TRUNC, creation, H5P_DEFAULT));
    must(H5Pclose(creation));
    if (marked) add_text(file, "_NCProperties", "version=2", false);
    return file;
}

static void attach(hid_t file, hid_t data, const char *const *scales, int rank) {
    hobj_ref_t references[2];
    hvl_t lists[2];
    for (int k = 0; k < rank; k++) {
        must(H5Rcreate(&references[k], file, scales[k], H5R_OBJECT, H5I_INVALID_HID));
        lists[k] = (hvl_t){1, &references[k]};
    }
    const hid_t type = must(H5Tvlen_create(H5T_STD_REF_OBJ));
    add_attribute(data, "DIMENSION_LIST", type, (hsize_t)rank, type, lists);
    must(H5Tclose(type));
}

static hid_t add_variable(hid_t file, variable v) {
    const int rank = v.shape[1] ? 2 : 1;
    const hid_t creation = must(H5Pcreate(H5P_DATASET_CREATE));
    must(H5Pset_attr_creation_order(creation, H5P_CRT_ORDER_TRACKED));
    if (v.unlimited) must(H5Pset_chunk(creation, rank, (hsize_t[]){1, v.shape[1]}));
    must(v.fill != 0 ? H5Pset_fill_value(creation, H5T_NATIVE_DOUBLE, &v.fill)
                     : H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER));
    const hsize_t most[] = {v.unlimited ? H5S_UNLIMITED : v.shape[0], v.shape[1]};
    const hid_t data =
        create(file, v.name, v.type, must(H5Screate_simple(rank, v.shape, most)), creation);
    const hid_t space = must(H5Dget_space(data));
    must(H5Sselect_hyperslab(space, H5S_SELECT_SET, (hsize_t[]){0, 0}, NULL,
                             (hsize_t[]){v.rows, v.shape[1]}, NULL));
    if (v.rows)
        must(H5Dwrite(data, H5T_NATIVE_DOUBLE, space, space, H5P_DEFAULT,
                      DOUBLES(1, 2, 3, 4, 5, 6)));
    must(H5Sclose(space));
    if (v.scales[0])
        attach(file, data, v.scales, rank);
    else
        add_text(data, "CLASS", "DIMENSION_SCALE", false);
    return data;
}

#define VARIABLE(file, ...) add_variable(file, (variable){.name = __VA_ARGS__})
#define ADD(file, ...) must(H5Dclose(VARIABLE(file, __VA_ARGS__)))

static void add_dimension(hid_t file, const char *name, hsize_t length, int number) {
    const hid_t d = VARIABLE(file, name, H5T_IEEE_F32BE, .shape = {length}, .unlimited = !length);
    add_text(d, "NAME", "This is a netCDF dimension but not a netCDF variable.         3", false);
    if (number >= 0) ADD_NUMBERS(d, "_Netcdf4Dimid", H5T_STD_I32LE, number);
    must(H5Dclose(d));
}

static rill_stream of(const char *name) {
    return OF_HDF5(path(), .dataset = name);
}

TEST(default_fills_are_missing) {
    for (int marked = 0; marked < 2; marked++) {
        const hid_t file = new_netcdf(marked);
        add_dimension(file, "x", 3, -1);
        ADD(file, "v", H5T_IEEE_F32LE, {"x"}, {3}, .fill = FLOAT_FILL, .rows = 2);
        ADD(file, "k", H5T_STD_I16BE, {"x"}, {3}, .fill = -32767, .rows = 2);
        ADD(file, "b", H5T_STD_I8LE, {"x"}, {3}, .fill = -127, .rows = 2);
        must(H5Dclose(add_dataset(file, "scalar", H5T_IEEE_F64LE, (layout){.rank = 0},
                                  H5T_NATIVE_DOUBLE, DOUBLES(FLOAT_FILL))));
        must(H5Fclose(file));
        CHECK_VALUES(of("v"), 1, 2, NAN);
        CHECK_VALUES(of("k"), 1, 2);
        CHECK_VALUES(of("b"), 1, 2, -127);
        CHECK_VALUES(of("scalar"), NAN);
        CHECK_VALUES(OF_HDF5(path(), .dataset = "k", .raw = true), 1, 2, -32767);
    }
}

TEST(the_oldest_files_are_known_by_their_fills_and_plain_hdf5_has_no_default) {
    const hid_t file = new_netcdf(false);
    ADD(file, "x", H5T_STD_I32LE, .shape = {3}, .rows = 3);
    ADD(file, "v", H5T_IEEE_F32LE, {"x"}, {3}, .fill = FLOAT_FILL, .rows = 2);
    const hid_t plain = add_dataset(file, "plain", H5T_STD_U16LE, (layout){.rank = 1, .shape = {3}},
                                    H5T_NATIVE_DOUBLE, DOUBLES(1, 2, 65535));
    attach(file, plain, (const char *[]){"x"}, 1);
    must(H5Dclose(plain) | H5Fclose(file));
    CHECK_VALUES(of("v"), 1, 2, NAN);
    CHECK_VALUES(of("plain"), 1, 2, 65535);
}

TEST(a_variable_may_be_named_as_a_dimension) {
    const hid_t file = new_netcdf(true);
    must(H5Gclose(H5Gcreate2(file, "g", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)));
    add_dimension(file, "t", 2, 0);
    add_dimension(file, "g/n", 3, 1);
    ADD(file, "g/_nc4_non_coord_n", H5T_STD_I32LE, {"t", "g/n"}, {2, 3}, .rows = 2);
    must(H5Fclose(file));
    CHECK_VALUES(of("/g/n"), 1, 2, 3, 4, 5, 6);
    CHECK_VALUES(of(NULL), 1, 2, 3, 4, 5, 6);
    CHECK_FAILS(run(of("t")), RILL_ERR_TYPE, "has no dataset 't'; it has: g/n");
}

TEST(a_short_variable_is_as_long_as_its_dimension) {
    const hid_t file = new_netcdf(true);
    const hid_t odd = must(H5Tcopy(H5T_STD_I16LE)); /* which libhdf5 has to convert */
    must(H5Tset_precision(odd, 12));
    add_dimension(file, "t", 0, 0);
    add_dimension(file, "x", 2, 1);
    ADD(file, "long", H5T_IEEE_F32LE, {"t"}, {3}, true, .rows = 3);
    ADD(file, "short", H5T_IEEE_F64BE, {"t", "x"}, {1, 2}, true, FLOAT_FILL, 1);
    ADD(file, "none", H5T_IEEE_F32LE, {"t"}, {0}, .unlimited = true);
    ADD(file, "odd", odd, {"t", "x"}, {2, 2}, true, -9, 2);
    must(H5Tclose(odd) | H5Fclose(file));
    CHECK_VALUES(of("short"), 1, 2, NAN, NAN, NAN, NAN);
    CHECK_VALUES(of("none"), NAN, NAN, NAN);
    CHECK_VALUES(OF_HDF5(path(), .dataset = "short", .slice = "::-2, 1"), NAN, 2);
    CHECK_VALUES(OF_HDF5(path(), .dataset = "odd", .slice = "1:"), 3, 4, -9, -9);
    CHECK_VALUES(OF_HDF5(path(), .dataset = "odd", .slice = "2"), -9, -9);
}

TEST(what_was_never_written_is_no_number_without_filling) {
    const hid_t file = new_netcdf(true);
    add_dimension(file, "t", 0, 0);
    add_dimension(file, "x", 2, 1);
    ADD(file, "chunks", H5T_IEEE_F32BE, {"t"}, {3}, true, .rows = 1);
    ADD(file, "whole", H5T_IEEE_F64LE, {"x"}, .shape = {2});
    ADD(file, "bytes", H5T_STD_I8LE, {"t"}, {3}, true, .rows = 2);
    ADD(file, "all_bytes", H5T_STD_I8LE, {"t"}, {3}, true, .rows = 3);
    const hid_t own = VARIABLE(file, "own", H5T_STD_I8LE, {"t"}, {3}, true, .rows = 2);
    ADD_NUMBERS(own, "_FillValue", H5T_STD_I8LE, 9);
    must(H5Dclose(own) | H5Fclose(file));
    CHECK_VALUES(of("chunks"), 1, NAN, NAN);
    CHECK_VALUES(of("whole"), NAN, NAN);
    CHECK_VALUES(of("own"), 1, 2);
    CHECK_VALUES(of("all_bytes"), 1, 2, 3);
    CHECK_FAILS(run(of("bytes")), RILL_ERR_FORMAT, "never written");
}

TEST(an_enum_has_no_default_fill) {
    const hid_t file = new_netcdf(true);
    const hid_t type = must(H5Tenum_create(H5T_NATIVE_UINT16));
    const uint16_t last = UINT16_MAX;
    must(H5Tenum_insert(type, "last", &last));
    must(H5Dclose(add_dataset(file, "e", type, (layout){.rank = 0}, type, &last)));
    must(H5Dclose(add_dataset(file, "blank", type, (layout){.unfilled = true}, type, NULL)));
    must(H5Tclose(type) | H5Fclose(file));
    CHECK_VALUES(of("e"), 65535);
    CHECK_FAILS(run(of("blank")), RILL_ERR_FORMAT, "never written");
}

TEST(characters_stream_on_request) {
    const hid_t file = new_netcdf(true);
    const layout l = {.rank = 1, .shape = {3}, .chunk = {2}, .compressed = true};
    must(H5Dclose(add_dataset(file, "c", H5T_C_S1, l, H5T_C_S1, "a\0b")) | H5Fclose(file));
    CHECK_FAILS(run(of("c")), RILL_ERR_TYPE, "not numbers");
    CHECK_VALUES(rill_of_datasets(&(const char *){path()}, 1, DATASET_OPTIONS(.characters = true)),
                 'a', 0, 'b');
}

static bool same(const char *a, const char *b) {
    return a && b ? !strcmp(a, b) : a == b;
}

static void check_dimensions(const rill_dataset *v, const char *first, const char *coordinate) {
    if (!CHECK_INT(v->rank, 2)) return;
    const rill_dimension *const d = v->dimensions;
    CHECK(same(d[0].name, first) && same(d[0].coordinate, coordinate));
    CHECK(same(d[1].name, "x") && !d[1].coordinate && !d[1].unlimited && d[1].length == 2);
}

static void write_described(void) {
    const hid_t file = new_netcdf(true);
    add_text(file, "title", "run", true);
    add_dimension(file, "x", 2, 5);
    ADD(file, "t", H5T_IEEE_F64LE, .shape = {1}, true, .rows = 1);
    const hid_t s = VARIABLE(file, "s", H5T_STD_I32LE, .shape = {1, 2}, .rows = 1);
    ADD_NUMBERS(s, "_Netcdf4Dimid", H5T_STD_I32LE, 6);
    ADD_NUMBERS(s, "_Netcdf4Coordinates", H5T_STD_I32LE, 6, 5);
    const hid_t v = VARIABLE(file, "v", H5T_IEEE_F32LE, {"t", "x"}, {3, 2}, true, .rows = 3);
    const hid_t word = must(H5Tcopy(H5T_C_S1));
    must(H5Tset_size(word, 3));
    add_attribute(v, "words", word, 2, word, "onetwo");
    ADD_NUMBERS(v, "levels", H5T_STD_I16BE, 7, 300);
    must(H5Tclose(word) | H5Dclose(s) | H5Dclose(v) | H5Fclose(file));
}

TEST(dimensions_and_attributes) {
    write_described();
    rill_catalog *catalog;
    const rill_dataset *const *all;
    const rill_attribute *a;
    size_t n;
    if (!CHECK_OK(rill_catalog_open(path(), DATASET_OPTIONS(), &catalog))) return;
    CHECK(same(rill_catalog_format_name(catalog), "HDF5"));
    if (CHECK_OK(rill_catalog_attributes(catalog, &a, &n)) && CHECK_INT(n, 1))
        CHECK(same(a->name, "title") && same(a->text, "run"));
    if (CHECK_OK(rill_catalog_list(catalog, &all, &n)) && CHECK_INT(n, 3)) {
        check_dimensions(all[0], "s", "s");
        check_dimensions(all[2], "t", "t");
        CHECK(all[1]->dimensions->unlimited && all[1]->dimensions->length == 3);
        CHECK(!all[0]->attribute_count && !all[1]->attribute_count);
        a = all[2]->attributes;
        if (CHECK_INT(all[2]->attribute_count, 2))
            CHECK(same(a[0].text, "one two") && a[1].kind == RILL_I16 && a[1].count == 2 &&
                  ((const int16_t *)a[1].values)[1] == 300);
    }
    rill_catalog_close(catalog);
}

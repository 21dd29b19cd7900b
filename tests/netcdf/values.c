/* The values that are read, in every variant of the format. */
#include "tests/netcdf/write.h"

#include <math.h>

TEST(cells_that_were_never_written_are_missing) {
    FOR_VARIANTS(mode) {
        const char *const path = fixture_path("default-fill.nc");
        const int file = create(path, mode);
        const int x = dimension(file, "x", 4);
        const int ids[] = {DEFINE(file, "v", NC_FLOAT, x), DEFINE(file, "k", NC_SHORT, x),
                           DEFINE(file, "b", NC_BYTE, x)};
        for (size_t i = 0; i < RILL_LENGTH(ids); i++) put(file, ids[i], SHAPE(3), VALUES(1, 2, 3));
        must(nc_close(file));
        uint64_t dropped = 0;
        CHECK_VALUES(of_variable(path, "v"), 1, 2, 3, NAN);
        CHECK_VALUES(rill_of_netcdf(&path, 1, OPTIONS(.dataset = "k", .dropped = &dropped)), 1, 2,
                     3);
        CHECK_INT(dropped, 1);
        CHECK_VALUES(of_variable(path, "b"), 1, 2, 3, NC_FILL_BYTE);
        CHECK_VALUES(rill_of_netcdf(&path, 1, OPTIONS(.dataset = "k", .raw = true)), 1, 2, 3,
                     NC_FILL_SHORT);
    }
}

TEST(every_type_keeps_its_kind_and_has_its_default_fill) {
    static const struct {
        nc_type type;
        rill_kind kind;
        double value;
    } types[] = {{NC_BYTE, RILL_I8, -100},      {NC_SHORT, RILL_I16, -300},
                 {NC_INT, RILL_I32, -70000},    {NC_FLOAT, RILL_F32, 0.375},
                 {NC_DOUBLE, RILL_F64, 0.1},    {NC_UBYTE, RILL_U8, 200},
                 {NC_USHORT, RILL_U16, 40000},  {NC_UINT, RILL_U32, 3e9},
                 {NC_INT64, RILL_I64, -0x3p60}, {NC_UINT64, RILL_U64, 0x3p61}};
    FOR_VARIANTS(mode)
    for (size_t i = 0; i < RILL_LENGTH(types); i++) {
        if (types[i].type > NC_DOUBLE && mode != NC_64BIT_DATA && mode != NC_NETCDF4) continue;
        const char *const path = fixture_path("types.nc");
        const int file = create(path, mode);
        const int x = dimension(file, "x", 3);
        put(file, DEFINE(file, "v", types[i].type, x), SHAPE(2), VALUES(1, types[i].value));
        must(nc_close(file));
        rill_stream s = of_variable(path, NULL);
        const rill_type type = rill_stream_type(&s);
        CHECK_INT(type.kind, types[i].kind);
        const double fill = types[i].type == NC_BYTE ? NC_FILL_BYTE : NC_FILL_UBYTE;
        if (type.size == 1)
            CHECK_VALUES(s, 1, types[i].value, fill);
        else
            CHECK_VALUES(*rill_drop_nan(&s), 1, types[i].value);
    }
}

TEST(a_variable_may_have_the_name_of_a_dimension) {
    FOR_VARIANTS(mode) {
        const char *const path = fixture_path("named-as-dimension.nc");
        const int file = create(path, mode);
        const int t = dimension(file, "t", 2);
        const int n = dimension(file, "n", 3);
        put(file, DEFINE(file, "n", NC_DOUBLE, t, n), SHAPE(2, 3), VALUES(1, 2, 3, 4, 5, 6));
        must(nc_close(file));
        CHECK_VALUES(of_variable(path, "n"), 1, 2, 3, 4, 5, 6);
        CHECK_VALUES(of_variable(path, NULL), 1, 2, 3, 4, 5, 6);
        CHECK_FAILS(outcome(of_variable(path, "t")), RILL_ERR_TYPE, "no dataset 't'; it has: n");
    }
}

TEST(files_of_different_types_and_variants_join) {
    FOR_VARIANTS(mode) {
        const char *const paths[] = {write_row("type-1.nc", mode, NC_FLOAT, 2, VALUES(1, 2)),
                                     write_row("type-2.nc", 0, NC_DOUBLE, 2, VALUES(3, 4))};
        CHECK_VALUES(rill_of_netcdf(paths, 2, NULL), 1, 2, 3, 4);
    }
}

/* Rows of three shorts need padding, unless they are alone in their records. */
TEST(records_are_read_with_and_without_padding) {
    FOR_VARIANTS(mode)
    for (int others = 0; others < 3; others++) {
        const char *const path = fixture_path("records.nc");
        const int file = create(path, mode);
        const int t = dimension(file, "t", NC_UNLIMITED);
        const int x = dimension(file, "x", 3);
        const int v = DEFINE(file, "v", NC_SHORT, t, x);
        const int scalar = define(file, "scalar", NC_DOUBLE, 0, NULL);
        if (others > 1) (void)DEFINE(file, "unwritten", NC_SHORT, t, x);
        if (others) put(file, DEFINE(file, "w", NC_BYTE, t), SHAPE(2), VALUES(7, 8));
        put(file, v, SHAPE(2, 3), VALUES(1, 2, 3, 4, 5, 6));
        put(file, scalar, SHAPE(1), VALUES(9));
        must(nc_close(file));
        CHECK_VALUES(of_variable(path, "v"), 1, 2, 3, 4, 5, 6);
        CHECK_VALUES(of_variable(path, "/scalar"), 9);
        if (others) CHECK_VALUES(of_variable(path, "w"), 7, 8);
        CHECK_VALUES(rill_of_netcdf(&path, 1, OPTIONS(.dataset = "v", .slice = "::-1, ::2")), 4, 6,
                     1, 3);
    }
}

TEST(a_file_without_records_has_empty_variables) {
    FOR_VARIANTS(mode) {
        const char *const path = write_row("empty.nc", mode, NC_FLOAT, NC_UNLIMITED, VALUES(0));
        check_values(of_variable(path, NULL), NULL, 0, __FILE__, __LINE__);
    }
}

TEST(masking_never_shifts_a_pair) {
    FOR_VARIANTS(mode) {
        const char *const paths[] = {
            write_row("x.nc", mode, NC_SHORT, 4, VALUES(1, NC_FILL_SHORT, 3, 4)),
            write_row("y.nc", mode, NC_SHORT, 4, VALUES(10, 20, NC_FILL_SHORT, 40))};
        rill_stream x = of_variable(paths[0], "v");
        rill_stream y = of_variable(paths[1], "v");
        rill_stream pairs = rill_zip(rill_as_f64(&x), rill_as_f64(&y));
        CHECK_FAILS(rill_dot(&pairs, &(double){0}), RILL_ERR_ARGUMENT, "position");
    }
}

TEST(fills_and_ranges_apply_before_unpacking) {
    FOR_VARIANTS(mode) {
        const char *const path = fixture_path("packed.nc");
        const int file = create(path, mode);
        const int x = dimension(file, "x", 5);
        const int v = DEFINE(file, "v", NC_SHORT, x);
        must(nc_put_att_double(file, v, "_FillValue", NC_SHORT, 1, VALUES(20)));
        must(nc_put_att_double(file, v, "valid_max", NC_SHORT, 1, VALUES(35)));
        must(nc_put_att_double(file, v, "scale_factor", NC_FLOAT, 1, VALUES(0.5)));
        put(file, v, SHAPE(5), VALUES(10, 20, 30, 40, NC_FILL_SHORT));
        must(nc_close(file));
        CHECK_VALUES(of_variable(path, NULL), 5, NAN, 15, NAN, NC_FILL_SHORT * 0.5);
    }
}

TEST(characters_stream_only_when_asked_for) {
    FOR_VARIANTS(mode) {
        const char *const path = fixture_path("characters.nc");
        const int file = create(path, mode);
        const int t = dimension(file, "t", NC_UNLIMITED);
        const int x = dimension(file, "x", 3);
        const int v = DEFINE(file, "v", NC_CHAR, t, x);
        must(nc_enddef(file));
        must(nc_put_vara_text(file, v, SHAPE(0, 0), SHAPE(2, 3),
                              "ab\0\xff"
                              "de"));
        must(nc_close(file));
        CHECK_FAILS(outcome(of_variable(path, "v")), RILL_ERR_TYPE, "holds characters");
        CHECK_VALUES(rill_of_netcdf(&path, 1, OPTIONS(.characters = true)), 'a', 'b', 0, 255, 'd',
                     'e');
    }
}

TEST(a_variable_is_as_long_as_its_unlimited_dimensions) {
    const char *const path = fixture_path("short.nc");
    const int file = create(path, NC_NETCDF4);
    const int t = dimension(file, "t", NC_UNLIMITED);
    const int u = dimension(file, "u", NC_UNLIMITED);
    const int x = dimension(file, "x", 2);
    put(file, DEFINE(file, "long", NC_FLOAT, t, u), SHAPE(3, 3), (double[9]){0});
    put(file, DEFINE(file, "first", NC_FLOAT, t, x), SHAPE(1, 2), VALUES(1, 2));
    put(file, DEFINE(file, "last", NC_FLOAT, x, t), SHAPE(2, 2), VALUES(1, 2, 3, 4));
    put(file, DEFINE(file, "both", NC_FLOAT, t, u), SHAPE(2, 1), VALUES(1, 2));
    must(nc_close(file));
    CHECK_VALUES(of_variable(path, "first"), 1, 2, NAN, NAN, NAN, NAN);
    CHECK_VALUES(of_variable(path, "last"), 1, 2, NAN, 3, 4, NAN);
    CHECK_VALUES(of_variable(path, "both"), 1, NAN, NAN, 2, NAN, NAN, NAN, NAN, NAN);
    CHECK_VALUES(rill_of_netcdf(&path, 1, OPTIONS(.dataset = "first", .slice = "::2")), 1, 2, NAN,
                 NAN);
}

TEST(a_field_is_the_same_on_any_number_of_threads) {
    enum { STEPS = 23, ROWS = 67, COLUMNS = 211, N = STEPS * ROWS * COLUMNS };
    static double values[N];
    uint64_t seed = 14;
    for (size_t i = 0; i < N; i++) values[i] = (double)random_below(&seed, 1000);
    FOR_FIRST_VARIANTS(mode, CLASSIC_VARIANTS + 1) {
        const char *const path = fixture_path("field.nc");
        const int file = create(path, mode);
        const int t = dimension(file, "t", NC_UNLIMITED);
        const int y = dimension(file, "y", ROWS);
        const int x = dimension(file, "x", COLUMNS);
        const int v = DEFINE(file, "v", NC_DOUBLE, t, y, x);
        (void)DEFINE(file, "t", NC_SHORT, t);
        if (mode == NC_NETCDF4) {
            must(nc_def_var_chunking(file, v, NC_CHUNKED, SHAPE(4, 30, 100)));
            must(nc_def_var_deflate(file, v, true, true, 1));
            must(nc_def_var_endian(file, v, NC_ENDIAN_BIG));
        }
        put(file, v, SHAPE(STEPS, ROWS, COLUMNS), values);
        must(nc_close(file));
        FOR_THREADS(threads) {
            rill_stream ordered = of_variable(path, NULL);
            rill_stream unordered = of_variable(path, NULL);
            check_elements(*on_threads(&ordered, threads), *on_threads(&unordered, threads), values,
                           N);
        }
    }
}

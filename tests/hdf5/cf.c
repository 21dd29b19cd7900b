/* The CF attributes, as files carry them. */
#include "tests/hdf5/watch.h"

#include <math.h>

static const char *path(void) {
    return fixture_path("cf.h5");
}

/* Closes the dataset, and checks what is left of it without its masked values. */
static void check_left(hid_t data, rill_kind kind, uint32_t flags, uint64_t missing,
                       const double *want, size_t n) {
    must(H5Dclose(data));
    FOR_THREADS(threads) {
        uint32_t applied = 99;
        uint64_t dropped = 99;
        uint64_t nans = 0;
        rill_stream s = OF_HDF5(path(), .applied = &applied, .dropped = &dropped);
        CHECK_INT(rill_stream_type(&s).kind, kind);
        if (kind >= RILL_F32) rill_count_dropped(rill_drop_nan(&s), &nans);
        rill_array got;
        rill_grain(on_threads(rill_as_f64(&s), threads), 1);
        if (!CHECK_OK(rill_to_array(&s, &got))) return;
        CHECK_INT(applied, flags);
        CHECK_INT(dropped + nans, missing);
        if (CHECK_INT(got.count, n))
            for (size_t i = 0; i < n; i++) CHECK_BITS(((const double *)got.data)[i], want[i]);
        rill_array_free(&got);
    }
}

#define CHECK_LEFT(data, kind, flags, missing, ...) \
    check_left(data, kind, flags, missing, DOUBLES(__VA_ARGS__), COUNT_OF(__VA_ARGS__))

TEST(every_type_is_masked_and_unpacked) {
    const hid_t types[] = {H5T_STD_I8LE,   H5T_STD_I16BE, H5T_STD_I32LE, H5T_STD_I64BE,
                           H5T_STD_U8LE,   H5T_STD_U16LE, H5T_STD_U32BE, H5T_STD_U64LE,
                           H5T_IEEE_F32BE, H5T_IEEE_F64LE};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        const hid_t d = WRITE_ROW(path(), types[i], 10, 99, 30);
        ADD_NUMBERS(d, "_FillValue", types[i], 99);
        ADD_NUMBERS(d, "scale_factor", H5T_IEEE_F32BE, 0.5);
        ADD_NUMBERS(d, "add_offset", H5T_STD_I32LE, 100);
        CHECK_LEFT(d, RILL_F64, RILL_CF_FILL | RILL_CF_SCALE, 1, 105, 115);
        rill_stream raw = OF_HDF5(path(), .raw = true);
        rill_summary got = {0};
        CHECK_OK(rill_summarize(&raw, &got));
        CHECK_INT(got.kind, RILL_I8 + i);
        CHECK_BITS(got.sum, 139);
    }
}

TEST(a_scale_or_an_offset_alone_applies_in_double_precision) {
    hid_t d = WRITE_ROW(path(), H5T_STD_I16LE, 12345);
    ADD_NUMBERS(d, "scale_factor", H5T_IEEE_F32LE, 0.01);
    CHECK_LEFT(d, RILL_F64, RILL_CF_SCALE, 0, 12345 * (double)0.01F);
    d = WRITE_ROW(path(), H5T_IEEE_F32LE, 1);
    ADD_NUMBERS(d, "add_offset", H5T_IEEE_F64LE, 273.15);
    CHECK_LEFT(d, RILL_F64, RILL_CF_SCALE, 0, 1 + 273.15);
}

TEST(missing_values_of_another_type) {
    hid_t d = WRITE_ROW(path(), H5T_IEEE_F32LE, 1, 1e20, -999.9, INFINITY);
    ADD_NUMBERS(d, "missing_value", H5T_IEEE_F64BE, 1e20, -999.9, 1e300);
    CHECK_LEFT(d, RILL_F32, RILL_CF_FILL, 2, 1, INFINITY);
    d = WRITE_ROW(path(), H5T_STD_I16LE, -9, 0, -8, 2, -9, 7);
    ADD_NUMBERS(d, "_FillValue", H5T_STD_I16LE, -9);
    ADD_NUMBERS(d, "missing_value", H5T_IEEE_F64LE, -9, 1e9, 2.5, -8, NAN, INFINITY, 65543);
    CHECK_LEFT(d, RILL_I16, RILL_CF_FILL, 3, 0, 2, 7);
}

TEST(a_nan_fill) {
    const hid_t d = WRITE_ROW(path(), H5T_IEEE_F64BE, -0.0, NAN, 3);
    ADD_NUMBERS(d, "_FillValue", H5T_IEEE_F64BE, NAN);
    CHECK_LEFT(d, RILL_F64, RILL_CF_FILL, 1, -0.0, 3);
}

TEST(a_fill_is_compared_to_all_64_bits) {
    const int64_t values[] = {INT64_MIN + 2, INT64_MIN + 1, INT64_MIN + 3};
    for (uint32_t scaled = 0; scaled < 2; scaled++) {
        const hid_t type = H5T_NATIVE_INT64;
        const hid_t d =
            write_dataset(path(), type, (layout){.rank = 1, .shape = {3}}, type, values);
        add_attribute(d, "_FillValue", H5T_STD_I64BE, 1, type, values);
        if (scaled) ADD_NUMBERS(d, "scale_factor", H5T_IEEE_F64LE, 1);
        CHECK_LEFT(d, scaled ? RILL_F64 : RILL_I64, RILL_CF_FILL | scaled * RILL_CF_SCALE, 1,
                   -0x1p63, -0x1p63);
    }
}

TEST(valid_ranges) {
    hid_t d = WRITE_ROW(path(), H5T_STD_I32LE, -1, 0, 5, 6, 3);
    ADD_NUMBERS(d, "valid_range", H5T_IEEE_F32LE, -0.5, 5.5);
    ADD_NUMBERS(d, "_FillValue", H5T_STD_I32LE, 3);
    CHECK_LEFT(d, RILL_I32, RILL_CF_RANGE | RILL_CF_FILL, 3, 0, 5);
    d = WRITE_ROW(path(), H5T_STD_U8LE, 1, 2, 255);
    ADD_NUMBERS(d, "valid_min", H5T_STD_I32LE, 2);
    CHECK_LEFT(d, RILL_U8, RILL_CF_RANGE, 1, 2, 255);
    d = WRITE_ROW(path(), H5T_IEEE_F32LE, -5, 0.1, 0.2);
    ADD_NUMBERS(d, "valid_max", H5T_IEEE_F64LE, 0.1);
    CHECK_LEFT(d, RILL_F32, RILL_CF_RANGE, 1, -5, 0.1F);
    d = WRITE_ROW(path(), H5T_STD_I8LE, 1);
    ADD_NUMBERS(d, "valid_range", H5T_STD_I8LE, 0, -1);
    must(H5Dclose(d));
    rill_stream s = OF_HDF5(path(), .raw = false);
    CHECK_FAILS(rill_stream_status(&s), RILL_ERR_FORMAT, "empty valid range, from 0 to -1");
    rill_close(&s);
}

TEST(the_type_of_a_range_says_whether_it_is_packed) {
    for (int unpacked = 0; unpacked < 2; unpacked++) {
        const hid_t d = WRITE_ROW(path(), H5T_STD_I16LE, -21, -20, 40, 41);
        ADD_NUMBERS(d, "scale_factor", H5T_IEEE_F32LE, -0.5);
        ADD_NUMBERS(d, "add_offset", H5T_IEEE_F32LE, 300);
        if (unpacked)
            ADD_NUMBERS(d, "valid_range", H5T_IEEE_F32LE, 280, 310);
        else
            ADD_NUMBERS(d, "valid_range", H5T_STD_I32LE, -20, 40);
        CHECK_LEFT(d, RILL_F64, RILL_CF_RANGE | RILL_CF_SCALE, 2, 310, 280);
    }
}

TEST(unsigned_values) {
    for (int variable = 0; variable < 2; variable++) {
        const hid_t d = WRITE_ROW(path(), H5T_STD_I8LE, 1, -128, -6, -5, -1);
        add_text(d, "_Unsigned", variable ? "True" : "true", variable);
        ADD_NUMBERS(d, "_FillValue", H5T_STD_I8LE, -1);
        ADD_NUMBERS(d, "valid_range", variable ? H5T_STD_I16LE : H5T_STD_I8LE, 0,
                    variable ? 250 : -6);
        CHECK_LEFT(d, RILL_U8, RILL_CF_UNSIGNED | RILL_CF_FILL | RILL_CF_RANGE, 2, 1, 128, 250);
    }
    hid_t d = WRITE_ROW(path(), H5T_STD_U8LE, 1, 254, 255);
    add_text(d, "_Unsigned", "false", false);
    ADD_NUMBERS(d, "_FillValue", H5T_STD_U8LE, 255);
    CHECK_LEFT(d, RILL_I8, RILL_CF_UNSIGNED | RILL_CF_FILL, 1, 1, -2);
    d = WRITE_ROW(path(), H5T_STD_I8LE, -1);
    add_text(d, "_Unsigned", "false", false);
    CHECK_LEFT(d, RILL_I8, 0, 0, -1);
}

TEST(a_range_may_say_that_bytes_are_unsigned) {
    hid_t d = WRITE_ROW(path(), H5T_STD_I8LE, 1, -128, -6, -5);
    ADD_NUMBERS(d, "valid_range", H5T_STD_I16LE, 0, 250);
    CHECK_LEFT(d, RILL_U8, RILL_CF_UNSIGNED | RILL_CF_RANGE, 1, 1, 128, 250);
    d = WRITE_ROW(path(), H5T_STD_I8LE, 1, -1);
    ADD_NUMBERS(d, "valid_min", H5T_STD_I32LE, 0);
    ADD_NUMBERS(d, "valid_max", H5T_STD_I32LE, 255);
    CHECK_LEFT(d, RILL_U8, RILL_CF_UNSIGNED | RILL_CF_RANGE, 0, 1, 255);
    d = WRITE_ROW(path(), H5T_STD_I8LE, 1, -1);
    ADD_NUMBERS(d, "valid_range", H5T_STD_I16LE, -1, 200);
    CHECK_LEFT(d, RILL_I8, RILL_CF_RANGE, 0, 1, -1);
    d = WRITE_ROW(path(), H5T_STD_I8LE, 1, -1);
    ADD_NUMBERS(d, "valid_range", H5T_STD_I16LE, 0, 255);
    add_text(d, "_Unsigned", "false", false);
    CHECK_LEFT(d, RILL_I8, RILL_CF_RANGE, 1, 1);
}

TEST(unusable_attributes_are_reported) {
    hid_t d = WRITE_ROW(path(), H5T_STD_I32LE, 1, 2);
    add_text(d, "missing_value", "none", false);
    CHECK_LEFT(d, RILL_I32, RILL_CF_UNUSABLE, 0, 1, 2);
    d = WRITE_ROW(path(), H5T_STD_I32LE, 1, 2);
    ADD_NUMBERS(d, "scale_factor", H5T_IEEE_F64LE, 2, 3);
    CHECK_LEFT(d, RILL_I32, RILL_CF_UNUSABLE, 0, 1, 2);
}

TEST(unwritten_chunks_count_without_an_attribute) {
    const hid_t file = new_file(path());
    const hid_t creation = must(H5Pcreate(H5P_DATASET_CREATE));
    const hid_t space = must(H5Screate_simple(1, &(hsize_t){12}, NULL));
    must(H5Pset_chunk(creation, 1, &(hsize_t){4}));
    must(H5Pset_fill_value(creation, H5T_NATIVE_INT, &(int){-3}));
    const hid_t d =
        must(H5Dcreate2(file, "v", H5T_STD_I32LE, space, H5P_DEFAULT, creation, H5P_DEFAULT));
    must(H5Sselect_hyperslab(space, H5S_SELECT_SET, &(hsize_t){0}, NULL, &(hsize_t){4}, NULL));
    must(H5Dwrite(d, H5T_NATIVE_INT, space, space, H5P_DEFAULT, (int[12]){1, 2, 3, 4}));
    must(H5Sclose(space));
    must(H5Pclose(creation));
    must(H5Fclose(file));
    CHECK_LEFT(d, RILL_I32, 0, 0, 1, 2, 3, 4, -3, -3, -3, -3, -3, -3, -3, -3);
}

/* Files as particular programs write them. */
#include "tests/hdf5/watch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

TEST(an_empty_array_of_matlab) {
    const char *const path = fixture_path("empty.mat");
    const hid_t d = WRITE_ROW(path, H5T_STD_U64LE, 0, 3);
    ADD_NUMBERS(d, "MATLAB_empty", H5T_STD_U8LE, 1);
    add_text(d, "MATLAB_class", "single", false);
    must(H5Dclose(d));
    CHECK(check_values(OF_HDF5(path, .raw = false), NULL, 0));
    rill_catalog *catalog;
    const rill_dataset *v;
    if (!CHECK_OK(rill_catalog_open(path, DATASET_OPTIONS(), &catalog))) return;
    if (CHECK_OK(rill_catalog_find(catalog, "v", NULL, &v)) && CHECK_INT(v->rank, 2))
        CHECK(v->stored == RILL_F32 && v->dimensions[0].length == 3 && !v->dimensions[1].length);
    rill_catalog_close(catalog);
}

typedef struct particle {
    int32_t id;
    struct {
        int16_t mass;
        int16_t vel[3];
    } pair[2];
    const char *name;
} particle;

static hid_t particle_type(bool named) {
    const hid_t vel = must(H5Tarray_create2(H5T_NATIVE_INT16, 1, &(hsize_t){3}));
    const hid_t one = must(H5Tcreate(H5T_COMPOUND, 8));
    must(H5Tinsert(one, "mass", 0, H5T_NATIVE_INT16));
    must(H5Tinsert(one, "vel", 2, vel));
    const hid_t pair = must(H5Tarray_create2(one, 1, &(hsize_t){2}));
    const hid_t text = must(H5Tcopy(H5T_C_S1));
    must(H5Tset_size(text, H5T_VARIABLE));
    const hid_t type = must(H5Tcreate(H5T_COMPOUND, sizeof(particle)));
    must(H5Tinsert(type, "id", 0, H5T_NATIVE_INT32));
    must(H5Tinsert(type, "pair", offsetof(particle, pair), pair));
    if (named) must(H5Tinsert(type, "name", offsetof(particle, name), text));
    must(H5Tclose(vel) | H5Tclose(one) | H5Tclose(pair) | H5Tclose(text));
    return type;
}

static void check_particles(const char *path, bool named, uint64_t chunk) {
    CHECK_VALUES(OF_HDF5(path, .field = "id"), 7, 8, 9);
    CHECK_VALUES(OF_HDF5(path, .field = "pair.mass"), -1, -2, -3, -4, -5, -6);
    CHECK_VALUES(OF_HDF5(path, .field = "pair.vel", .slice = "1:"), 7, 8, 9, 10, 11, 12, 13, 14, 15,
                 16, 17, 18);
    CHECK_VALUES(OF_HDF5(path, .field = "pair.vel", .slice = "::2, 1, ::-2"), 6, 4, 18, 16);
    rill_catalog *catalog;
    const rill_dataset *v;
    if (!CHECK_OK(rill_catalog_open(path, DATASET_OPTIONS(), &catalog))) return;
    if (CHECK_OK(rill_catalog_find(catalog, "v", NULL, &v)) && CHECK_INT(v->field_count, 3))
        CHECK(!strcmp(v->contents, "records") && !strcmp(v->fields[2], "pair.vel") &&
              v->has_other_fields == named && v->dimensions[0].chunk_length == chunk);
    rill_catalog_close(catalog);
}

TEST(the_dimensions_of_a_member_come_last) {
    static const particle particles[] = {{7, {{-1, {1, 2, 3}}, {-2, {4, 5, 6}}}, "a"},
                                         {8, {{-3, {7, 8, 9}}, {-4, {10, 11, 12}}}, "b"},
                                         {9, {{-5, {13, 14, 15}}, {-6, {16, 17, 18}}}, "c"}};
    const char *const path = fixture_path("particles.h5");
    for (int way = 0; way < 4; way++) {
        const hid_t type = particle_type(way >= 2);
        const layout l = {
            .rank = 1, .shape = {3}, .chunk = {way % 2 ? 2 : 0}, .compressed = way == 1};
        must(H5Dclose(write_dataset(path, type, l, type, particles)) | H5Tclose(type));
        check_particles(path, way >= 2, l.chunk[0]);
    }
}

TEST(a_few_values_of_long_members_take_little_memory) {
    enum { ROWS = 11, LENGTH = 1 << 20 };
    uint8_t *const bytes = calloc(ROWS, LENGTH);
    if (!bytes) abort();
    for (size_t i = 0; i < ROWS; i++) bytes[i * LENGTH + 5] = (uint8_t)i;
    const char *const path = fixture_path("long.h5");
    const hid_t type = must(H5Tarray_create2(H5T_NATIVE_UINT8, 1, &(hsize_t){LENGTH}));
    const layout l = {.rank = 1, .shape = {ROWS}, .chunk = {1}, .counted = true};
    must(H5Dclose(write_dataset(path, type, l, type, bytes)) | H5Tclose(type));
    free(bytes);
    largest_allocation = 0;
    CHECK_VALUES(OF_HDF5(path, .slice = ":, 5"), 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10);
    CHECK(largest_allocation <= 8 << 20);
}

static rill_status sum_products(const char *a, const char *b, int threads, double *sum) {
    rill_stream x = OF_HDF5(a, .raw = false);
    rill_stream y = OF_HDF5(b, .raw = false);
    rill_stream pairs = rill_zip(rill_as_f64(&x), rill_as_f64(&y));
    rill_array got;
    const rill_status status = rill_to_array(rill_grain(on_threads(&pairs, threads), 1), &got);
    if (status) return status;
    const double *const values = got.data;
    *sum = 0;
    for (size_t i = 0; i < got.count; i++) *sum += values[2 * i] * values[2 * i + 1];
    rill_array_free(&got);
    return RILL_OK;
}

static const char *write_masked(const char *name, const double *values) {
    const char *const path = fixture_path(name);
    const hid_t d = write_dataset(path, H5T_STD_I16LE, (layout){.rank = 1, .shape = {4}},
                                  H5T_NATIVE_DOUBLE, values);
    ADD_NUMBERS(d, "_FillValue", H5T_STD_I16LE, -1);
    must(H5Dclose(d));
    return path;
}

TEST(masking_never_shifts_a_pair) {
    const char *const x = write_masked("x.h5", DOUBLES(1, -1, 3, 4));
    const char *const y = write_masked("y.h5", DOUBLES(10, 20, -1, 40));
    const char *const z = write_masked("z.h5", DOUBLES(10, -1, 30, 40));
    FOR_THREADS(t) {
        double sum = 0;
        CHECK_FAILS(sum_products(x, y, t, &sum), RILL_ERR_ARGUMENT, "position");
        CHECK_OK(sum_products(x, z, t, &sum));
        CHECK_BITS(sum, 260);
    }
}

RILL_FLAT_MAPPER_WITH(values_in, int64_t, int16_t, i, const char *, path) {
    (void)i;
    return OF_HDF5(*path, .raw = false);
}

/* The file's values, by ways that number them afresh. */
static rill_stream renumbered(const char *const *path, int way) {
    rill_stream s = way == 0 ? rill_range(0, 1) : OF_HDF5(*path, .raw = false);
    if (way == 0) return *rill_flat_map(&s, values_in, path);
    if (way == 1) return *rill_prefix_sum(rill_as_f64(&s));
    rill_stream other = way == 2 ? OF_HDF5(*path, .raw = false) : rill_empty(RILL_TYPE(double));
    if (way == 2) s = rill_zip(&s, &other);
    return way == 2 ? *rill_enumerate(&s) : rill_concat(&other, rill_prefix_sum(rill_as_f64(&s)));
}

TEST(new_positions_do_not_hide_a_shift) {
    const char *const holed = write_masked("x.h5", DOUBLES(1, -1, 3, 4));
    const char *const whole = write_masked("y.h5", DOUBLES(1, 2, 3, 4));
    FOR_THREADS(t) {
        for (int i = 0; i < 16; i++) {
            rill_stream sides[] = {renumbered(i & 2 ? &holed : &whole, i / 4), rill_range(0, 4)};
            rill_stream pairs = rill_zip(&sides[i & 1], &sides[!(i & 1)]);
            uint64_t count = 0;
            const rill_status status = rill_count(on_threads(&pairs, t), &count);
            if (i & 2)
                CHECK_FAILS(status, RILL_ERR_ARGUMENT, "new positions");
            else
                CHECK(status == RILL_OK && count == 4);
        }
    }
}

TEST(three_variables_zip_if_their_masks_agree) {
    const char *const paths[] = {write_masked("x.h5", DOUBLES(1, -1, 3, 4)),
                                 write_masked("y.h5", DOUBLES(1, 2, -1, 4))};
    for (int i = 0; i < 16; i++) {
        rill_stream x = OF_HDF5(paths[i & 1], .raw = false);
        rill_stream y = OF_HDF5(paths[i >> 1 & 1], .raw = false);
        rill_stream sides[] = {rill_zip(&x, &y), OF_HDF5(paths[i >> 2 & 1], .raw = false)};
        rill_stream all = rill_zip(&sides[i / 8], &sides[!(i / 8)]);
        uint64_t count = 0;
        const rill_status status = rill_count(&all, &count);
        if (i % 8 == 0 || i % 8 == 7)
            CHECK(status == RILL_OK && count == 3);
        else
            CHECK_FAILS(status, RILL_ERR_ARGUMENT, "positions differ");
    }
}

TEST(a_piece_may_lack_the_dataset_but_not_lose_it) {
    const char *const paths[] = {fixture_path("0.h5"), fixture_path("1.h5"), fixture_path("2.h5")};
    must(H5Dclose(WRITE_ROW(paths[0], H5T_IEEE_F32LE, 1, 2)));
    must(H5Fclose(new_file(paths[1])));
    must(H5Dclose(WRITE_ROW(paths[2], H5T_IEEE_F64LE, 4)));
    const rill_dataset_options *const skip = DATASET_OPTIONS(.dataset = "v", .skip_absent = true);
    CHECK_VALUES(rill_of_datasets(paths, 3, skip), 1, 2, 4);
    CHECK_FAILS(run(rill_of_datasets(paths, 3, DATASET_OPTIONS(.dataset = "v"))), RILL_ERR_TYPE,
                "1.h5: has no dataset 'v'");
    CHECK_FAILS(run(rill_of_datasets(paths + 1, 1, skip)), RILL_ERR_TYPE, "has no dataset 'v'");
    const hid_t file = new_file(paths[1]);
    must(H5Lcreate_external("gone.h5", "/", file, "g", H5P_DEFAULT, H5P_DEFAULT));
    must(H5Fclose(file));
    CHECK_FAILS(
        run(rill_of_datasets(paths, 3, DATASET_OPTIONS(.dataset = "g/v", .skip_absent = true))),
        RILL_ERR_IO, "'g' links to '/' in gone.h5");
}

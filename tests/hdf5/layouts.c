/* Layouts, types and slices. Most datasets hold their own flat indexes. */
#include "tests/hdf5/watch.h"

#include <stdlib.h>
#include <string.h>

enum { MOST = 37 * 101 * 103 }; /* three tiles of doubles */

static double indexes[MOST];
static double want[MOST];

static const char *write_indexes(const char *name, hid_t stored, layout l) {
    for (size_t i = 0; i < MOST; i++) indexes[i] = (double)i;
    const char *const path = fixture_path(name);
    must(H5Dclose(write_dataset(path, stored, l, H5T_NATIVE_DOUBLE, indexes)));
    return path;
}

/* Fills `want`, and returns how many there are. */
static size_t expect_slice(const layout *l, const char *text) {
    rill_slice slice;
    rill_slice_range r[3] = {0};
    const uint64_t shape[] = {l->shape[0], l->shape[1], l->shape[2]};
    if (!CHECK_OK(rill_slice_parse(text, &slice)) ||
        !CHECK_OK(rill_slice_resolve(&slice, shape, 3, r)))
        return 0;
    size_t n = 0;
    for (uint64_t i = 0; i < r[0].count; i++)
        for (uint64_t j = 0; j < r[1].count; j++)
            for (uint64_t k = 0; k < r[2].count; k++) {
                const uint64_t plane = r[0].start + i * (uint64_t)r[0].step;
                const uint64_t row = plane * shape[1] + r[1].start + j * (uint64_t)r[1].step;
                want[n++] = (double)(row * shape[2] + r[2].start + k * (uint64_t)r[2].step);
            }
    return n;
}

static void check_order(rill_stream *s, const double *values, size_t n) {
    rill_array got;
    if (!CHECK_OK(rill_to_array(s, &got))) return;
    if (CHECK_INT(got.count, n) && n) CHECK(!memcmp(got.data, values, n * sizeof *values));
    rill_array_free(&got);
}

/* The greatest few, each of which must be its own position, and the sum. */
static void check_unordered(rill_stream ranked, rill_stream summed, const double *values,
                            size_t n) {
    rill_ranking top = {0};
    CHECK_OK(rill_top_k(&ranked, 300, &top));
    size_t wrong = 0;
    for (size_t i = 0; i < top.count; i++)
        wrong += ((const double *)top.values)[i] != (double)top.positions[i];
    CHECK_INT(wrong, 0);
    rill_ranking_free(&top);
    double sum = 0;
    for (size_t i = 0; i < n; i++) sum += values[i];
    rill_summary got = {0};
    CHECK_OK(rill_summarize(&summed, &got));
    CHECK_INT(got.count, n);
    CHECK_BITS(got.sum, sum);
}

static const layout layouts[] = {
    {.rank = 3, .shape = {37, 101, 103}},
    {.rank = 3, .shape = {37, 101, 103}, .chunk = {8, 30, 50}, .compressed = true},
    {.rank = 3, .shape = {37, 101, 103}, .chunk = {37, 7, 9}},
    {.rank = 3, .shape = {37, 101, 103}, .chunk = {1, 101, 103}},
    {.rank = 3, .shape = {9, 20, 31}, .chunk = {2, 1, 1}},
    {.rank = 3, .shape = {2, 1, 190000}}};

#define FOR_LAYOUTS(l) \
    for (const layout *l = layouts; l < layouts + sizeof layouts / sizeof *l; l++)

static rill_stream sliced(const char *path, const char *slice, int threads) {
    rill_stream s = OF_HDF5(path, .slice = slice);
    return *on_threads(&s, threads);
}

TEST(every_element_is_at_its_position) {
    FOR_LAYOUTS(l) {
        const char *const path = write_indexes("whole.h5", H5T_IEEE_F64BE, *l);
        FOR_THREADS(t)
        check_elements(sliced(path, NULL, t), sliced(path, NULL, t), indexes,
                       expect_slice(l, "..."));
    }
}

TEST(slices) {
    static const char *const texts[] = {
        "1:-1, :, 2:-2", "::-1, ::-1, ::-1", "::3, ::-2, 5::7", "-1",      "..., 4",
        "1:1",           ":, 0, ::-40",      "..., :3",         "::-9, -1"};
    FOR_LAYOUTS(l) {
        const char *const path = write_indexes("sliced.h5", H5T_IEEE_F64LE, *l);
        for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
            const size_t n = expect_slice(l, texts[i]);
            const int t = i % 2 ? 3 : 0;
            rill_stream s = sliced(path, texts[i], 3 - t);
            check_order(&s, want, n);
            check_unordered(sliced(path, texts[i], t), sliced(path, texts[i], t), want, n);
        }
    }
}

TEST(shards_are_consecutive_whatever_the_terminal) {
    const char *const path = write_indexes("shards.h5", H5T_IEEE_F64LE, layouts[2]);
    const size_t n = expect_slice(&layouts[2], "::-1");
    size_t done = 0;
    for (uint64_t k = 0; k < 5; k++) {
        rill_stream s[4];
        for (size_t i = 0; i < 4; i++) {
            s[i] = sliced(path, "::-1", 3);
            rill_shard(&s[i], k, 5);
        }
        rill_summary part = {0};
        CHECK_OK(rill_summarize(&s[0], &part));
        if (!CHECK(part.count <= n - done)) return;
        check_order(&s[1], want + done, part.count);
        check_unordered(s[2], s[3], want + done, part.count);
        done += part.count;
    }
    CHECK_INT(done, n);
}

TEST(each_chunk_is_decoded_once) {
    /* Chunks larger than libhdf5's cache, and many small ones; both with edges. */
    static const layout counted[] = {
        {.rank = 3, .shape = {37, 101, 103}, .chunk = {36, 101, 40}, .counted = true},
        {.rank = 3, .shape = {37, 101, 103}, .chunk = {8, 30, 50}, .counted = true}};
    static const int chunks[] = {2 * 1 * 3, 5 * 4 * 3};
    for (size_t i = 0; i < 2; i++) {
        const char *const path = write_indexes("counted.h5", H5T_IEEE_F64LE, counted[i]);
        FOR_THREADS(t) {
            rill_stream ordered = sliced(path, NULL, t);
            chunks_decoded = 0;
            check_order(&ordered, indexes, MOST);
            CHECK_INT(chunks_decoded, chunks[i]);
            rill_stream thrice =
                rill_of_hdf5((const char *[]){path, path, path}, 3, OPTIONS(.slice = "::-1"));
            CHECK_OK(rill_summarize(on_threads(&thrice, t), &(rill_summary){0}));
            CHECK(chunks_decoded <= 4 * chunks[i]); /* libhdf5 may have some in its cache */
        }
        rill_stream corner = sliced(path, "0, 0, :2", 2);
        chunks_decoded = 0;
        check_order(&corner, indexes, 2);
        CHECK_INT(chunks_decoded, 1);
    }
    CHECK_INT(overlapping_calls, 0);
}

TEST(scalar_and_empty_datasets) {
    const char *path = write_indexes("scalar.h5", H5T_IEEE_F64LE, (layout){.rank = 0});
    check_elements(sliced(path, NULL, 0), sliced(path, NULL, 2), indexes, 1);
    path = write_indexes("empty.h5", H5T_IEEE_F64LE, (layout){.rank = 2, .shape = {0, 3}});
    check_elements(sliced(path, NULL, 0), sliced(path, NULL, 2), indexes, 0);
    const hid_t file = new_file(path);
    const hid_t space = must(H5Screate(H5S_NULL));
    must(H5Dclose(
        H5Dcreate2(file, "v", H5T_IEEE_F64LE, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)));
    must(H5Sclose(space));
    must(H5Fclose(file));
    check_elements(sliced(path, NULL, 0), sliced(path, NULL, 2), indexes, 0);
}

TEST(positions_run_on_through_several_files) {
    const char *const paths[] = {fixture_path("a.h5"),
                                 write_indexes("b.h5", H5T_IEEE_F64LE, (layout){.rank = 1}),
                                 fixture_path("c.h5")};
    must(H5Dclose(WRITE_ROW(paths[0], H5T_IEEE_F64BE, 0, 1, 2)));
    must(H5Dclose(WRITE_ROW(paths[2], H5T_IEEE_F64LE, 3, 4)));
    check_elements(rill_of_hdf5(paths, 3, NULL), rill_of_hdf5(paths, 3, NULL), indexes, 5);
    const rill_hdf5_options *const odd = OPTIONS(.slice = "1::2");
    check_unordered(rill_of_hdf5(paths, 3, odd), rill_of_hdf5(paths, 3, odd), DOUBLES(1, 4), 2);
}

TEST(fields_of_records) {
    typedef struct record {
        int8_t flag;
        double x, y;
    } record;
    const hid_t flag = must(H5Tenum_create(H5T_NATIVE_INT8));
    must(H5Tenum_insert(flag, "FALSE", &(int8_t){0}));
    must(H5Tenum_insert(flag, "TRUE", &(int8_t){1}));
    const hid_t point = must(H5Tcreate(H5T_COMPOUND, 2 * sizeof(double)));
    must(H5Tinsert(point, "x", 0, H5T_NATIVE_DOUBLE));
    must(H5Tinsert(point, "y", sizeof(double), H5T_NATIVE_DOUBLE));
    const hid_t type = must(H5Tcreate(H5T_COMPOUND, sizeof(record)));
    must(H5Tinsert(type, "is.set", 0, flag));
    must(H5Tinsert(type, "at", offsetof(record, x), point));
    static const record records[] = {{1, 2, 3}, {0, 5, 6}, {1, 8, 9}};
    const char *const path = fixture_path("records.h5");
    must(H5Dclose(write_dataset(path, type,
                                (layout){.rank = 1, .shape = {3}, .chunk = {2}, .compressed = true},
                                type, records)));
    must(H5Tclose(type) | H5Tclose(point) | H5Tclose(flag));
    check_elements(OF_HDF5(path, .field = "at.y"), OF_HDF5(path, .field = "at.y"), DOUBLES(3, 6, 9),
                   3);
    check_elements(OF_HDF5(path, .field = "is.set"), OF_HDF5(path, .field = "is.set"),
                   (int8_t[]){1, 0, 1}, 3);
    static const char *const refused[][2] = {{NULL, "fields: is.set, at"},
                                             {"at", "fields: x, y"},
                                             {"at.z", "no field 'z'"},
                                             {"at.x.u", "no field 'u'"}};
    for (size_t i = 0; i < 4; i++) {
        rill_stream s = OF_HDF5(path, .field = refused[i][0]);
        CHECK_FAILS(rill_summarize(&s, &(rill_summary){0}), RILL_ERR_TYPE, refused[i][1]);
    }
}

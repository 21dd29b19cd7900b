/* Datasets whose values are in other files. */
#include "tests/hdf5/watch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void write_source(const char *name, double first) {
    must(H5Dclose(WRITE_ROW(fixture_path(name), H5T_STD_I32LE, first, first + 1)));
}

static rill_stream view(void) {
    return OF_HDF5(fixture_path("view.h5"), .dataset = "v");
}

static void write_view(const char *second) {
    write_source("a.h5", 1);
    write_virtual(fixture_path("view.h5"), 2, (const char *[]){"a.h5", second, NULL});
}

TEST(a_virtual_dataset_needs_every_source) {
    write_view("100%%.h5");
    CHECK_FAILS(run(view()), RILL_ERR_IO, "'v' in 100%.h5, which cannot be found");
    write_raw("100%.h5", "text", 4);
    CHECK_FAILS(run(view()), RILL_ERR_IO, "100%.h5, which cannot be opened: file signature");
    must(H5Fclose(new_file(fixture_path("100%.h5"))));
    CHECK_FAILS(run(view()), RILL_ERR_IO, "100%.h5, which has no such dataset");
    must(H5Dclose(WRITE_ROW(fixture_path("100%.h5"), H5T_STD_I32LE, 3)));
    CHECK_FAILS(run(view()), RILL_ERR_IO, "100%.h5, which has too few values");
    write_source("100%.h5", 3);
    CHECK_VALUES(view(), 1, 2, 3, 4);
    const rill_stream early = view();
    CHECK(remove(fixture_path("100%.h5")) == 0);
    CHECK_FAILS(run(early), RILL_ERR_IO, "100%.h5, which cannot be found");
    CHECK_INT(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL), 0);
}

TEST(sources_have_sources) {
    write_view("inner.h5");
    write_virtual(fixture_path("inner.h5"), 2, (const char *[]){"deep.h5", NULL});
    CHECK_FAILS(run(view()), RILL_ERR_IO, "inner.h5, which takes values from 'v' in deep.h5");
    write_source("deep.h5", 5);
    CHECK_VALUES(view(), 1, 2, 5, 6);
    write_view(".");
    CHECK_FAILS(run(view()), RILL_ERR_LIMIT, "more than 8 deep");
}

TEST(a_source_is_found_where_libhdf5_finds_it) {
    write_source("moved.h5", 7);
    write_view("/no/such/folder/moved.h5");
    CHECK_VALUES(view(), 1, 2, 7, 8);
    write_view("link.h5");
    CHECK(symlink("moved.h5", fixture_path("link.h5")) == 0);
    CHECK_VALUES(view(), 1, 2, 7, 8);
}

TEST(numbered_sources) {
    static const hsize_t endless = H5S_UNLIMITED;
    const hid_t file = new_file(fixture_path("view.h5"));
    const hid_t space = must(H5Screate_simple(1, &(hsize_t){0}, &endless));
    const hid_t part = must(H5Screate_simple(1, &(hsize_t){2}, NULL));
    const hid_t creation = must(H5Pcreate(H5P_DATASET_CREATE));
    for (hsize_t start = 0; start < 4; start += 2) {
        must(H5Sselect_hyperslab(space, H5S_SELECT_SET, &start, &(hsize_t){4}, &endless,
                                 &(hsize_t){2}));
        must(H5Pset_virtual(creation, space, start ? "odd%b.h5" : "even%b.h5", "v", part));
    }
    must(H5Dclose(create(file, "v", H5T_STD_I32LE, space, creation)));
    must(H5Sclose(part) | H5Fclose(file));
    CHECK_FAILS(run(view()), RILL_ERR_IO, "even0.h5");
    write_source("even0.h5", 1);
    write_source("odd0.h5", 3);
    write_source("odd1.h5", 7);
    CHECK_FAILS(run(view()), RILL_ERR_IO, "even1.h5");
    write_source("even1.h5", 5);
    CHECK_VALUES(view(), 1, 2, 3, 4, 5, 6, 7, 8);
}

/* Two bytes from the first, after one that is skipped, and four from the second. */
static void write_external(const char *first, const char *second) {
    const hid_t file = new_file(fixture_path("view.h5"));
    const hid_t creation = must(H5Pcreate(H5P_DATASET_CREATE));
    must(H5Pset_external(creation, first, 1, 2));
    must(H5Pset_external(creation, second, 0, H5F_UNLIMITED));
    const hid_t space = must(H5Screate_simple(2, (hsize_t[]){2, 3}, NULL));
    must(H5Dclose(create(file, "v", H5T_STD_U8LE, space, creation)) | H5Fclose(file));
}

TEST(external_files_must_be_whole) {
    write_external(write_raw("one.raw", "\11\1\2", 3), fixture_path("two.raw"));
    CHECK_FAILS(run(view()), RILL_ERR_IO, "two.raw, which cannot be read: No such file");
    write_raw("two.raw", "\3\4\5", 3);
    CHECK_FAILS(run(view()), RILL_ERR_IO, "two.raw, which is truncated: it has 3 bytes of 4");
    write_raw("two.raw", "\3\4\5\6", 4);
    CHECK_VALUES(view(), 1, 2, 3, 4, 5, 6);
    const rill_stream early = view();
    write_raw("one.raw", "\11\1", 2);
    CHECK_FAILS(run(early), RILL_ERR_IO, "one.raw, which is truncated");
}

ISOLATED_TEST(prefixes) {
    write_raw("one.raw", "\11\1\2", 3);
    write_raw("two.raw", "\3\4\5\6", 4);
    write_external("one.raw", "two.raw");
    CHECK_VALUES(view(), 1, 2, 3, 4, 5, 6);
    CHECK(mkdir(fixture_path("below"), 0700) == 0);
    write_source("below/b.h5", 3);
    write_view("b.h5");
    CHECK_VALUES(view(), 1, 2, 3, 4);
    CHECK(remove(fixture_path("below/b.h5")) == 0 && remove(fixture_path("below")) == 0);
}

TEST(the_prefixes_of_the_environment_apply) {
    CHECK(run_isolated("prefixes", "HDF5_EXTFILE_PREFIX=${ORIGIN}",
                       "HDF5_VDS_PREFIX=${ORIGIN}/below", NULL));
}

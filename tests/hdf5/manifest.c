/* Other people's files, against the exact results in their manifest. */
#include "tests/hdf5/watch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAME, VARIABLE, VIEW, COUNT = 9, SUM = 11, MIN = 13, MAX, MEAN, COLUMNS };

/* The rest of CF without the scale, which no option offers. */
static rill_stream unscaled(const char *path, const char *name) {
    /* As bytes, since H5Ocopy of libhdf5 1.10 crashes on these attributes. */
    static char bytes[4 << 20];
    FILE *const from = fopen(path, "rb");
    const size_t size = from ? fread(bytes, 1, sizeof bytes, from) : 0;
    CHECK(from && feof(from));
    if (from) (void)fclose(from);
    const char *const copy = write_raw("unscaled.h5", bytes, size);
    const hid_t to = must(H5Fopen(copy, H5F_ACC_RDWR, H5P_DEFAULT));
    must(H5Adelete_by_name(to, name, "scale_factor", H5P_DEFAULT));
    must(H5Adelete_by_name(to, name, "add_offset", H5P_DEFAULT));
    must(H5Fclose(to));
    return OF_HDF5(copy, .dataset = name);
}

static void check_row(char *const *row, int threads) {
    char name[256];
    (void)snprintf(name, sizeof name, "arrays/%s", row[NAME]);
    const char *const path = test_data(name);
    rill_stream s = strstr(row[VIEW], "fill removed")
                        ? unscaled(path, row[VARIABLE])
                        : OF_HDF5(path, .dataset = row[VARIABLE], .raw = !strcmp(row[VIEW], "raw"));
    rill_summary got = {0};
    const rill_status status =
        rill_summarize(rill_grain(on_threads(rill_drop_nan(&s), threads), 100), &got);
    if (!row[SUM][0]) {
        CHECK_FAILS(status, RILL_ERR_FORMAT, "nccopy -k nc4");
        return;
    }
    if (!CHECK_OK(status)) return;
    CHECK_INT(got.count, strtoll(row[COUNT], NULL, 10));
    CHECK_BITS(got.sum, strtod(row[SUM], NULL));
    CHECK_BITS(got.min, strtod(row[MIN], NULL));
    CHECK_BITS(got.max, strtod(row[MAX], NULL));
    CHECK_BITS(got.mean, strtod(row[MEAN], NULL));
}

TEST(the_manifest_to_the_bit) {
    const char *path = test_data("arrays/manifest.tsv");
    if (!path) return;
    FILE *manifest = fopen(path, "r");
    if (!manifest) {
        CHECK_THAT(false, "cannot open %s", path);
        return;
    }
    int rows = 0;
    for (char line[2048]; fgets(line, sizeof line, manifest);) {
        char *row[COLUMNS];
        char *rest = line;
        for (size_t i = 0; i < COLUMNS; i++) row[i] = strsep(&rest, "\t");
        if (!row[MEAN] || !(strstr(row[NAME], ".nc") || strstr(row[NAME], ".hdf5"))) continue;
        rows++;
        FOR_THREADS(threads) check_row(row, threads);
    }
    CHECK(rows >= 8);
    CHECK(fclose(manifest) == 0);
}

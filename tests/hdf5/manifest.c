/* Other people's files, against the exact results in their manifest. */
#include "tests/hdf5/watch.h"
#include "tests/io/rows.h"

#include <stdio.h>
#include <string.h>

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

static void check_row(char *const *row, const char *path, int threads) {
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
    if (CHECK_OK(status)) check_summary(row, &got);
}

TEST(the_manifest_to_the_bit) {
    check_rows(".nc", 5, check_row);
    check_rows(".hdf5", 3, check_row);
}

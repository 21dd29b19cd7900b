/* Other people's .npy files, against the exact results in their manifest. */
#include "tests/io/fixture.h"

#include "base/isa.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAME, FIELD, DTYPE = 7, COUNT = 9, NOT_FINITE, SUM, MIN = 13, MAX, MEAN, COLUMNS };

RILL_PREDICATE(finite_f64, double, x) {
    return isfinite(x);
}

static void check_row(char *const *row, int threads) {
    char name[256];
    (void)snprintf(name, sizeof name, "arrays/%s", row[NAME]);
    rill_stream s = of_field(test_data(name), row[FIELD][0] ? row[FIELD] : NULL);
    if (rill_stream_type(&s).kind == RILL_F64) rill_filter(&s, finite_f64, NULL);
    if (threads) rill_grain(on_threads(&s, threads), 100);
    rill_summary got = {0};
    const rill_status status = rill_summarize(&s, &got);
    if (!row[SUM][0]) {
        CHECK_FAILS(status, RILL_ERR_FORMAT, row[DTYPE][1] == 'O' ? "pickle" : "complex");
        return;
    }
    if (!CHECK_OK(status)) return;
    CHECK_INT(got.count, strtoll(row[COUNT], NULL, 10) - strtoll(row[NOT_FINITE], NULL, 10));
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
    const rill_isa active = rill_active_isa();
    int rows = 0;
    for (char line[2048]; fgets(line, sizeof line, manifest);) {
        char *row[COLUMNS];
        char *rest = line;
        for (size_t i = 0; i < COLUMNS; i++) row[i] = strsep(&rest, "\t");
        if (!row[MEAN] || !strstr(row[NAME], ".npy")) continue;
        rows++;
        for (int isa = 0; isa < RILL_ISA_COUNT; isa++) {
            rill_isa_force((rill_isa)isa);
            FOR_THREADS(threads) check_row(row, threads);
        }
    }
    rill_isa_force(active);
    CHECK(rows >= 14);
    CHECK(fclose(manifest) == 0);
}

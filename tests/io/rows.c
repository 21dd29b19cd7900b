#include "tests/io/rows.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void check_rows(const char *ending, int fewest,
                void (*check)(char *const *row, const char *path, int threads)) {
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
        char name[256];
        for (size_t i = 0; i < COLUMNS; i++) row[i] = strsep(&rest, "\t");
        if (!row[MEAN] || !strstr(row[NAME], ending)) continue;
        rows++;
        (void)snprintf(name, sizeof name, "arrays/%s", row[NAME]);
        FOR_THREADS(threads) check(row, test_data(name), threads);
    }
    CHECK(rows >= fewest);
    CHECK(fclose(manifest) == 0);
}

void check_summary(char *const *row, const rill_summary *got) {
    CHECK_INT(got->count, strtoll(row[COUNT], NULL, 10) - strtoll(row[NOT_FINITE], NULL, 10));
    CHECK_BITS(got->sum, strtod(row[SUM], NULL));
    CHECK_BITS(got->min, strtod(row[MIN], NULL));
    CHECK_BITS(got->max, strtod(row[MAX], NULL));
    CHECK_BITS(got->mean, strtod(row[MEAN], NULL));
}

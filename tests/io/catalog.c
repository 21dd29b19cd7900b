/* Catalogs, and the options that all formats share. */
#include "tests/io/fixture.h"

#include "base/arith.h"

#include <string.h>

#define OPTIONS(...) \
    (&(rill_dataset_options){.struct_size = sizeof(rill_dataset_options), __VA_ARGS__})

TEST(a_catalog_describes_records_and_their_fields) {
    const char *path = write_npy("a.npy", "[('t', '<U1'), ('p', [('v', '|u1', (3,))])]", false,
                                 "(2,)", "a\0\0\0\1\2\3b\0\0\0\4\5\6", 14);
    rill_catalog *catalog;
    const rill_dataset *const *all;
    const rill_dataset *d;
    size_t count;
    CHECK_OK(rill_catalog_open(path, NULL, &catalog));
    CHECK(strcmp(rill_catalog_format_name(catalog), "npy") == 0);
    CHECK_OK(rill_catalog_list(catalog, &all, &count));
    CHECK(count == 1 && all[0]->stored == RILL_RECORD && !strcmp(all[0]->contents, "records"));
    CHECK(all[0]->field_count == 1 && !strcmp(all[0]->fields[0], "p.v"));
    CHECK(all[0]->has_other_fields && !all[0]->dimensions[0].chunk_length);
    CHECK_OK(rill_catalog_find(catalog, "other", NULL, &d));
    CHECK(!d);
    CHECK_OK(rill_catalog_find(catalog, NULL, "p.v", &d));
    CHECK(d->decoded == RILL_U8 && d->rank == 2 && d->dimensions[1].length == 3);
    rill_stream s = rill_of_dataset(d, OPTIONS(.slice = "1"));
    rill_catalog_close(catalog);
    uint64_t sum;
    CHECK_OK(rill_sum_u64(&s, &sum));
    CHECK_INT(sum, 15);
}

TEST(padding_is_no_field) {
    const char *path = write_npy("a.npy", "[('a', '|u1'), ('', '|V1')]", false, "(1,)", "ab", 2);
    rill_catalog *catalog;
    const rill_dataset *d;
    CHECK_OK(rill_catalog_open(path, NULL, &catalog));
    CHECK_OK(rill_catalog_find(catalog, NULL, NULL, &d));
    CHECK(d->field_count == 1 && !d->has_other_fields);
    rill_catalog_close(catalog);
}

TEST(an_offset_passes_over_a_header) {
    const char *path = write_raw("a.fits", "SIMPLE  =\0\1\0\2", 13);
    uint64_t sum;
    rill_stream s = rill_of_datasets(&path, 1, OPTIONS(.dtype = ">u2", .offset = 9));
    CHECK_OK(rill_sum_u64(&s, &sum));
    CHECK_INT(sum, 3);
    s = rill_of_datasets(&path, 1, OPTIONS(.dtype = ">u2", .offset = 10));
    CHECK_FAILS(rill_sum_u64(&s, &sum), RILL_ERR_FORMAT, "after the offset, 3 bytes");
    s = rill_of_datasets(&path, 1, OPTIONS(.dtype = ">u2", .offset = 15));
    CHECK_FAILS(rill_sum_u64(&s, &sum), RILL_ERR_FORMAT, "fewer than the offset");
}

TEST(a_known_header_is_not_answered_with_a_dtype) {
    static const struct {
        const char *bytes;
        size_t size;
        const char *words;
    } files[] = {{"SIMPLE  =\1\2\3", 12, "FITS"},
                 {"GRIB\0\0\0\2", 8, "GRIB"},
                 {"\4\0\0\0\1\2\3\4\4\0\0\0", 12, "Fortran"},
                 {"\0\0\0\4\1\2\3\4\0\0\0\4", 12, "Fortran"}};
    for (size_t i = 0; i < RILL_LENGTH(files); i++) {
        rill_catalog *catalog;
        CHECK_FAILS(
            rill_catalog_open(write_raw("a", files[i].bytes, files[i].size), NULL, &catalog),
            RILL_ERR_FORMAT, files[i].words);
        CHECK(!catalog && !strstr(rill_last_error(), "dtype"));
    }
}

static rill_status note_length(void *context, size_t file, rill_catalog *catalog,
                               const rill_dataset *d) {
    ((uint64_t *)context)[file] = d->dimensions[0].length;
    return catalog && file < 2 ? RILL_OK : rill_fail(RILL_ERR_ARGUMENT, "one too many");
}

TEST(a_share_of_files_has_the_type_and_positions_of_all) {
    const char *paths[] = {write_npy("a.npy", "'|u1'", false, "(3,)", "\1\2\3", 3),
                           write_npy("b.npy", "'|u1'", false, "(4,)", "\4\5\7\6", 4), NULL};
    paths[2] = paths[0];
    uint64_t lengths[3] = {0};
    rill_summary all;
    rill_stream s =
        rill_of_datasets(paths, 2,
                         OPTIONS(.least_kind = RILL_F32, .first_position = 100,
                                 .slice = "1:", .visit = note_length, .context = lengths));
    CHECK(rill_stream_type(&s).kind == RILL_F32 && lengths[0] == 3 && lengths[1] == 4);
    CHECK_OK(rill_summarize(&s, &all));
    CHECK(all.sum == 23 && all.argmin == 101 && all.argmax == 105);
    s = rill_of_datasets(paths, 2, OPTIONS(.renumber = true, .slice = "1:"));
    CHECK_OK(rill_summarize(&s, &all));
    CHECK(all.argmin == 0 && all.argmax == 3);
    s = rill_of_datasets(paths, 3, OPTIONS(.visit = note_length, .context = lengths));
    CHECK_FAILS(rill_summarize(&s, &all), RILL_ERR_ARGUMENT, "one too many");
}

/* Classic files that are cut short, damaged or past 4 GiB. */
#include "tests/netcdf/write.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* fixed(x), and 4 records of v(t, x) and w(t), which are 16 bytes each. */
static const char *write_records(int mode) {
    const char *const path = fixture_path("records.nc");
    const int file = create(path, mode);
    const int t = dimension(file, "t", NC_UNLIMITED);
    const int x = dimension(file, "x", 3);
    const int fixed = DEFINE(file, "fixed", NC_INT, x);
    (void)DEFINE(file, "v", NC_SHORT, t, x);
    put(file, DEFINE(file, "w", NC_DOUBLE, t), SHAPE(4), VALUES(1, 2, 3, 4));
    put(file, fixed, SHAPE(3), VALUES(5, 6, 7));
    must(nc_close(file));
    return path;
}

static long size_of(const char *path) {
    struct stat file;
    return stat(path, &file) ? -1 : file.st_size;
}

static void patch(const char *path, long at, const char *bytes, size_t n) {
    const int fd = open(path, O_WRONLY);
    CHECK(pwrite(fd, bytes, n, at) == (ssize_t)n && close(fd) == 0);
}

TEST(a_file_that_is_cut_anywhere_is_refused) {
    FOR_CLASSIC_VARIANTS(mode) {
        const char *const path = write_records(mode);
        const long whole = size_of(path);
        for (long size = whole - 1; size >= 4; size--) {
            char words[96] = "is truncated";
            if (size >= whole - 4 * 16 - 12)
                (void)snprintf(words, sizeof words, "declares %ld bytes, but it has %ld", whole,
                               size);
            CHECK(truncate(path, size) == 0);
            CHECK_FAILS(outcome(of_variable(path, "fixed")), RILL_ERR_FORMAT, words);
        }
    }
}

TEST(the_last_padding_may_be_absent_and_more_may_follow) {
    FOR_CLASSIC_VARIANTS(mode) {
        const char *const path = write_row("padding.nc", mode, NC_SHORT, 3, VALUES(1, 2, 3));
        CHECK(truncate(path, size_of(path) - 2) == 0);
        CHECK_VALUES(of_variable(path, NULL), 1, 2, 3);
        CHECK(truncate(path, 5000) == 0);
        CHECK_VALUES(of_variable(path, NULL), 1, 2, 3);
    }
}

TEST(streamed_records_are_counted_from_the_size) {
    FOR_CLASSIC_VARIANTS(mode) {
        const char *const path = write_records(mode);
        patch(path, 4, "\xff\xff\xff\xff\xff\xff\xff\xff", mode == NC_64BIT_DATA ? 8 : 4);
        CHECK_VALUES(of_variable(path, "w"), 1, 2, 3, 4);
        CHECK(truncate(path, size_of(path) - 16) == 0);
        CHECK_VALUES(of_variable(path, "w"), 1, 2, 3);
        CHECK(truncate(path, size_of(path) - 1) == 0);
        CHECK_FAILS(outcome(of_variable(path, "w")), RILL_ERR_FORMAT, "is truncated");
    }
}

TEST(a_damaged_header_is_refused_with_its_cause) {
    static const struct {
        long at;
        const char *bytes;
        const char *words;
    } faults[] = {{4, "\x7f\xff\xff\xff", "is truncated"},
                  {8, "\0\0\0\13", "wrong tag"},
                  {12, "\x7f\xff\xff\xff", "header needs at least"},
                  {16, "\0\0\1\1", "name is too long"},
                  {16, "\0\0\0\0", "name is empty"},
                  {36, "\0\0\0\0", "unlimited dimension is not"},
                  {68, "\0\1\0\0", "too many dimensions"},
                  {72, "\0\0\0\2", "dimension is unknown"},
                  {84, "\0\0\0\14", "type is unknown"},
                  {92, "\0\0\0\4", "cannot be read"},
                  {168, "\0\0\0\4", "overlap"},
                  {168, "\0\0\1\0", "outside its record"}};
    for (size_t i = 0; i < RILL_LENGTH(faults); i++) {
        const char *const path = write_records(NC_CLOBBER);
        patch(path, faults[i].at, faults[i].bytes, 4);
        CHECK_FAILS(outcome(of_variable(path, "w")), RILL_ERR_FORMAT, faults[i].words);
    }
    const char *const path = write_records(NC_CLOBBER);
    patch(path, 12, "\1\0\0\0", 4);
    CHECK(truncate(path, 1L << 30) == 0);
    CHECK_FAILS(outcome(of_variable(path, "w")), RILL_ERR_LIMIT, "64 MiB");
}

TEST(a_name_need_not_be_utf8) {
    const char *const path = write_records(NC_CLOBBER);
    patch(path, 60, "f\xe9", 2);
    CHECK_VALUES(of_variable(path, "f\xe9xed"), 5, 6, 7);
}

TEST(a_header_may_be_long) {
    static char history[300000];
    memset(history, 'h', sizeof history);
    FOR_CLASSIC_VARIANTS(mode) {
        const char *const path = fixture_path("long.nc");
        const int file = create(path, mode);
        must(nc_put_att_text(file, NC_GLOBAL, "history", sizeof history, history));
        for (int i = 0; i < 500; i++) {
            char name[16];
            (void)snprintf(name, sizeof name, "v%d", i);
            (void)define(file, name, NC_INT, 0, NULL);
        }
        put(file, 499, SHAPE(1), VALUES(7));
        must(nc_close(file));
        CHECK_VALUES(of_variable(path, "v499"), 7);
    }
}

/* The files are sparse. */
TEST(a_variable_or_a_record_may_pass_4_gib) {
    enum { LENGTH = 700000000 };
    FOR_CLASSIC_VARIANTS(mode)
    for (int records = 0; records < 2; records++) {
        const char *const path = fixture_path("large.nc");
        const int file = create(path, mode);
        must(nc_set_fill(file, NC_NOFILL, NULL));
        const int t = dimension(file, "t", records ? NC_UNLIMITED : 2);
        const int x = dimension(file, "x", LENGTH);
        const int small = DEFINE(file, "small", NC_INT, t);
        const int v = DEFINE(file, "v", NC_DOUBLE, t, x);
        put(file, small, SHAPE(2), VALUES(1, 2));
        for (size_t i = 0; i < 2; i++)
            must(nc_put_var1_double(file, v, SHAPE(i, LENGTH - 1), VALUES(3, 4) + i));
        must(nc_close(file));
        CHECK_VALUES(of_variable(path, "small"), 1, 2);
        CHECK_VALUES(rill_of_netcdf(&path, 1, OPTIONS(.dataset = "v", .slice = ":, -1")), 3, 4);
        CHECK(remove(path) == 0);
    }
}

/* What is refused, and with which words. */
#include "tests/io/fixture.h"

#include "base/arith.h"
#include "io/npy.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void check_refused(rill_stream s, const char *path, rill_status want, const char *words) {
    double sum;
    const rill_status status = rill_sum_f64(&s, &sum);
    CHECK_FAILS(status, want, words);
    CHECK_FAILS(status, want, path);
}

static void check_npy(const char *path, rill_status want, const char *words) {
    check_refused(rill_of_npy(path), path, want, words);
}

TEST(other_formats) {
    static const char *const files[][2] = {
        {"", "is empty"},
        {"PK\3\4\1", ".npz"},
        {"\x1f\x8b\x08\1", "gzip"},
        {"\x89HDF\r\n\x1a\n", "HDF5"},
        {"CDF\1", "classic netCDF"},
        {"\x80\4\x95", "pickle"},
        {"x,y\r\n1,2\r\n", "text file"},
        {"\1\2\3\4", "give its dtype"},
        {"\x93NUMPY\1", "truncated"},
        {"\x93NUMPY\4\1\1\1\1\1", "format 4.1"},
    };
    for (size_t i = 0; i < RILL_LENGTH(files); i++)
        check_npy(write_raw("a.npy", files[i][0], strlen(files[i][0])), RILL_ERR_FORMAT,
                  files[i][1]);
}

TEST(not_regular_files) {
    check_npy(fixture_path("absent"), RILL_ERR_IO, "No such file");
    check_npy(fixture_path("."), RILL_ERR_IO, "folder");
    const char *pipe = fixture_path("fifo");
    CHECK(mkfifo(pipe, 0600) == 0);
    check_npy(pipe, RILL_ERR_IO, "pipe");
}

TEST(other_contents) {
    static const char *const descrs[][2] = {
        {"'|O'", "pickle"},
        {"[('a', '<f8'), ('b', '|O')]", "pickle"},
        {"'<c16'", "complex"},
        {"'<f16'", "long doubles"},
        {"'<U4'", "strings"},
        {"'<m8[s]'", "time spans"},
        {"'<i3'", "width"},
        {"'<q9'", "expected a NumPy type"},
        {"[]", "no field of real numbers"},
    };
    for (size_t i = 0; i < RILL_LENGTH(descrs); i++)
        check_npy(write_npy("a.npy", descrs[i][0], false, "(0,)", NULL, 0), RILL_ERR_FORMAT,
                  descrs[i][1]);
    const char *path = write_npy("a.npy", "'<f8'", false, "(0,)", NULL, 0);
    check_refused(of_field(path, "x"), path, RILL_ERR_TYPE, "not a structured array");
    path = write_npy("a.npy", "[('a.b', '<f8'), ('a', [('b', '<f8')])]", false, "(0,)", NULL, 0);
    check_refused(of_field(path, "a.b"), path, RILL_ERR_TYPE, "more than one field");
}

TEST(wrong_sizes) {
    static const double zeros[101];
    check_npy(write_npy("a.npy", "'<f8'", false, "(100,)", zeros, 720), RILL_ERR_FORMAT,
              "declares 100 values (800 bytes), but it holds 90 (720 bytes)");
    check_npy(write_npy("a.npy", "'<f8'", false, "(100,)", zeros, 801), RILL_ERR_FORMAT,
              "declares 800 bytes of data, but it holds 801");
    const char *path = write_npy("a.npy", "'|u1'", false, "(1,)", "\1\x93NUMPY\1", 8);
    check_npy(path, RILL_ERR_FORMAT, "second array");
    CHECK(truncate(path, 30) == 0);
    check_npy(path, RILL_ERR_FORMAT, "truncated: its header takes");
}

TEST(raw_files) {
    const char *path = write_raw("a.bin", "\x1f\x8b\x08\1\2\3\4\5\6\7\1\2", 12);
    check_refused(rill_of_raw(path, "f64"), path, RILL_ERR_FORMAT,
                  "12 bytes, is not a multiple of 8");
    rill_stream s = rill_of_raw(path, "f32"); /* numbers may start as gzip does */
    CHECK_OK(rill_stream_status(&s));
    rill_close(&s);
    path = write_raw("a.gz", "\x1f\x8b\x08\1", 4);
    check_refused(rill_of_raw(path, "f32"), path, RILL_ERR_FORMAT, "gzip");
    path = write_raw("a.csv", "1,2\n", 4);
    check_refused(rill_of_raw(path, "f32"), path, RILL_ERR_FORMAT, "text");
    path = write_npy("a.npy", "'|u1'", false, "(1,)", "\1", 1);
    check_refused(rill_of_raw(path, "u8"), path, RILL_ERR_FORMAT, "leave out the dtype");
}

TEST(wrong_calls) {
    const char *path = "a";
    static const char *const dtypes[] = {"", "<", "c8", "f128", "<f16", "f64 ", "S4"};
    for (size_t i = 0; i < RILL_LENGTH(dtypes); i++)
        check_refused(rill_of_raw(path, dtypes[i]), dtypes[i], RILL_ERR_ARGUMENT, "the type");
    check_refused(rill_of_raw(path, NULL), "", RILL_ERR_ARGUMENT, "needs a dtype");
    check_refused(rill_of_npy(NULL), "", RILL_ERR_ARGUMENT, "null");
    check_refused(rill_of_files(&path, 0, NULL), "", RILL_ERR_ARGUMENT, "no file");
    rill_file_options options = {.field = "x", .dtype = "f64"};
    check_refused(rill_of_files(&path, 1, &options), "", RILL_ERR_ARGUMENT, "struct_size");
    options.struct_size = sizeof options;
    check_refused(rill_of_files(&path, 1, &options), "", RILL_ERR_ARGUMENT, "no fields");
}

TEST(damaged_headers) {
    static const char *const headers[] = {
        "",
        "{'descr': '<f8', 'shape': (0,)}",
        "{'descr': '<f8', 'fortran_order': 0, 'shape': (0,)}",
        "{'descr': '<f8', 'fortran_order': False, 'shape': (-1,)}",
        "{'descr': '<f8', 'fortran_order': False, 'shape': (0 1)}",
        "{'descr': '<f8', 'fortran_order': False, 'shape': (0,), 'shape': (0,)}",
        "{'descr': '<f8', 'fortran_order': False, 'shape': (0,), 'other': 1}",
        "{'descr': '<f8', 'fortran_order': False, 'shape': (0,)} x",
        "{'descr': [('\\x4', '<f8')], 'fortran_order': False, 'shape': (0,)}",
    };
    for (size_t i = 0; i < RILL_LENGTH(headers); i++)
        check_npy(write_header("a.npy", 1, headers[i], NULL, 0), RILL_ERR_FORMAT, "damaged");
}

TEST(limits) {
    static char text[RILL_NPY_MAX_NAME + 16];
    check_npy(write_npy("a.npy", "'<f8'", false, "(4294967296, 4294967296)", NULL, 0),
              RILL_ERR_LIMIT, "2^63");
    check_npy(write_npy("a.npy", "'|u1'", false, "(18446744073709551617,)", "\1", 1),
              RILL_ERR_LIMIT, "2^63");
    check_npy(write_raw("a.npy", "\x93NUMPY\2\0\xff\xff\xff\xff", 12), RILL_ERR_LIMIT, "header");
    text[0] = '(';
    for (size_t rank = 1; rank <= RILL_NPY_MAX_DIMENSIONS + 1; rank++) {
        memcpy(text + 2 * rank - 1, "1,)", 4);
        if (rank == RILL_NPY_MAX_DIMENSIONS)
            check_file(write_npy("a.npy", "'|u1'", true, text, "\1", 1), NULL, RILL_U8, "\1", 1);
    }
    check_npy(write_npy("a.npy", "'|u1'", true, text, "\1", 1), RILL_ERR_LIMIT, "dimensions");
    memset(text, '(', sizeof text - 1);
    check_npy(write_npy("a.npy", text, false, "()", NULL, 0), RILL_ERR_LIMIT, "nesting");
    text[0] = '[';
    text[2] = '\'';
    check_npy(write_npy("a.npy", text, false, "()", NULL, 0), RILL_ERR_LIMIT, "in a name");
}

/* Whatever the bytes, a header that is accepted places every value inside the data it declares. */
TEST(mutated_headers_stay_in_bounds) {
    static const char clean[] = "\x93NUMPY\1\0\x71\0{'descr': [(('t', 'a'), '<U2'), ('p', [('x', "
                                "'>i2', (2, 3))], (4,))], 'fortran_order': True, 'shape': (5, 6L)}";
    static const char alphabet[] = "()[]{},:'\"\\ 0199uxL.\xe9";
    uint64_t seed = 4;
    int accepted = 0;
    for (int round = 0; round < 50000; round++) {
        const size_t n = sizeof clean - 1 - (round % 4 ? 0 : random_below(&seed, 100));
        uint8_t *bytes = malloc(n);
        if (!bytes) abort();
        memcpy(bytes, clean, n);
        bytes[8] = (uint8_t)(n - 10);
        for (int i = 0; i <= round % 3; i++)
            bytes[random_below(&seed, n)] = (uint8_t)alphabet[random_below(&seed, sizeof alphabet)];
        rill_npy_values layout;
        if (rill_npy_parse(bytes, n, "p.x", &layout) == RILL_OK && rill_axes_count(&layout.axes)) {
            uint64_t end = layout.offset + layout.dtype.size;
            for (uint32_t k = 0; k < layout.axes.rank; k++)
                end += (layout.axes.axis[k].extent - 1) * layout.axes.axis[k].stride;
            CHECK(end <= n + layout.data_bytes);
            accepted++;
        }
        free(bytes);
    }
    CHECK(accepted > 100);
}

RILL_MAPPER_WITH(cut_file, uint8_t, uint8_t, x, const char *, path) {
    if (x) (void)RILL_REQUIRE(truncate(*path, 1000) == 0);
    return x;
}

TEST(a_file_that_shrinks) {
    static uint8_t data[1 << 20] = {1};
    const char *path = write_raw("a.bin", data, sizeof data);
    rill_stream s = rill_of_raw(path, "u8");
    rill_map(&s, cut_file, (const void *)&path);
    check_refused(s, path, RILL_ERR_IO, "shrank while it was being read");
    FOR_THREADS(threads) {
        path = write_raw("a.bin", data, sizeof data);
        s = rill_of_raw(path, "u8");
        CHECK(truncate(path, 1000) == 0);
        check_refused(*on_threads(&s, threads), path, RILL_ERR_IO, "shrank from 1048576 to 1000");
    }
}

/* Types, byte orders, versions and several files. */
#include "tests/io/fixture.h"

#include "base/arith.h"
#include "base/memory.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static const struct {
    const char *code, *name, *numpy_name;
    rill_kind kind;
} types[] = {
    {"i1", "i8", "int8", RILL_I8},      {"i2", "i16", "int16", RILL_I16},
    {"i4", "i32", "int32", RILL_I32},   {"i8", "i64", "int64", RILL_I64},
    {"u1", "u8", "uint8", RILL_U8},     {"u2", "u16", "uint16", RILL_U16},
    {"u4", "u32", "uint32", RILL_U32},  {"u8", "u64", "uint64", RILL_U64},
    {"f4", "f32", "float32", RILL_F32}, {"f8", "f64", "float64", RILL_F64},
};

static const char native = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>';
static const char foreign = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '>' : '<';

static void check_raw(const char *path, const char *dtype, const void *want, size_t n) {
    check_elements(rill_of_raw(path, dtype), rill_of_raw(path, dtype), want, n);
}

TEST(every_type_in_both_byte_orders) {
    enum { N = 3001 };
    static uint8_t want[N * 8];
    static uint8_t stored[N * 8];
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof want; i++) want[i] = (uint8_t)random_bits(&seed);
    for (size_t t = 0; t < RILL_LENGTH(types); t++) {
        const size_t size = rill_numeric_type(types[t].kind).size;
        for (int swap = 0; swap < 2; swap++) {
            for (size_t i = 0; i < N * size; i++) stored[i] = want[swap ? i ^ (size - 1) : i];
            char code[8];
            char descr[16];
            (void)snprintf(code, sizeof code, "%c%s", swap ? foreign : native, types[t].code);
            (void)snprintf(descr, sizeof descr, "'%s'", code);
            check_file(write_npy("a.npy", descr, false, "(3001,)", stored, N * size), NULL,
                       types[t].kind, want, N);
            check_raw(write_raw("a.bin", stored, N * size), code, want, N);
        }
        const char *path = write_raw("a.bin", want, N * size);
        check_raw(path, types[t].name, want, N);
        check_raw(path, types[t].numpy_name, want, N);
    }
}

TEST(big_endian_sum) {
    rill_stream s =
        rill_of_npy(write_npy("a.npy", "'>i4'", false, "(3,)", "\0\0\0\1\0\0\0\2\0\0\1\2", 12));
    int64_t sum = 0;
    CHECK_OK(rill_sum_i64(&s, &sum));
    CHECK_INT(sum, 261);
}

TEST(any_byte_but_zero_is_true) {
    check_file(write_npy("a.npy", "'|b1'", false, "(4,)", "\0\1\2\xff", 4), NULL, RILL_U8,
               "\0\1\1\1", 4);
}

static float half_by_definition(uint32_t bits) {
    const int exponent = (int)(bits >> 10 & 31);
    const uint32_t fraction = bits & 1023;
    float x =
        exponent ? ldexpf((float)(1024 + fraction), exponent - 25) : ldexpf((float)fraction, -24);
    const uint32_t not_finite = 0x7F800000 | fraction << 13;
    if (exponent == 31) memcpy(&x, &not_finite, sizeof x);
    return copysignf(x, bits >> 15 ? -1.0F : 1.0F);
}

TEST(every_float16) {
    enum { N = 65536 };
    static float want[N];
    static uint8_t stored[2 * N];
    for (uint32_t big = 0; big < 2; big++) {
        for (uint32_t i = 0; i < N; i++) {
            want[i] = half_by_definition(i);
            stored[2 * i + big] = (uint8_t)i;
            stored[2 * i + 1 - big] = (uint8_t)(i >> 8);
        }
        check_file(
            write_npy("a.npy", big ? "'>f2'" : "'<f2'", false, "(65536,)", stored, sizeof stored),
            NULL, RILL_F32, want, N);
    }
}

TEST(versions_and_spellings) {
    static const char *const headers[] = {
        "{'descr': '=f8', 'fortran_order': False, 'shape': (2, 2), }          \n",
        "{'descr': '=f8', 'fortran_order': False, 'shape': (2, 2), }           \n",
        "{'descr': '=f8', 'fortran_order': False, 'shape': (2L, 2L), }\n",
        "{u'descr': u'=f8', u'fortran_order': False, u'shape': (4L,)}\n",
        "{\"shape\":(1,4,1,),\"fortran_order\":True,\"descr\":\"f8\"}",
        " { 'descr' : 'float64' ,\r\n\t'fortran_order' : False , 'shape' : ( 4 ) }\n",
    };
    const double want[] = {1.5, -2, 3, 4};
    for (int version = 1; version <= 3; version++)
        for (size_t i = 0; i < RILL_LENGTH(headers); i++)
            check_file(write_header("a.npy", version, headers[i], want, sizeof want), NULL,
                       RILL_F64, want, 4);
}

TEST(no_dimensions_and_no_elements) {
    double x = 42;
    check_file(write_npy("a.npy", "'=f8'", false, "()", &x, sizeof x), NULL, RILL_F64, &x, 1);
    const char *path = write_npy("a.npy", "'=f8'", true, "(0, 3)", NULL, 0);
    check_file(path, NULL, RILL_F64, NULL, 0);
    rill_stream s = rill_of_npy(path);
    CHECK_FAILS(rill_min(&s, &x, sizeof x), RILL_ERR_EMPTY, "");
    check_raw(write_raw("a.bin", NULL, 0), "f64", NULL, 0);
}

TEST(past_two_to_the_31) {
    const uint64_t n = (UINT64_C(1) << 31) + 5;
    const char *path = write_npy("sparse.npy", "'|u1'", false, "(2147483653,)", "\3", 1);
    FILE *file = fopen(path, "r+b");
    if (!CHECK(file != NULL)) return;
    CHECK(fseeko(file, (off_t)n - 2, SEEK_END) == 0 && fputc(200, file) == 200);
    CHECK(fclose(file) == 0);
    rill_stream s = rill_of_npy(path);
    rill_summary summary = {0};
    CHECK_OK(rill_summarize(rill_parallel(&s), &summary));
    CHECK_INT(summary.count, n);
    CHECK_BITS(summary.sum, 203);
    CHECK_INT(summary.argmax, n - 1);
    CHECK(unlink(path) == 0);
}

/* Writes the type's least and greatest value, or two awkward floats, and returns them. */
static const char *write_extremes(const char *name, size_t t, long double values[2]) {
    const size_t size = rill_numeric_type(types[t].kind).size;
    uint8_t bytes[16] = {0};
    char descr[8];
    (void)snprintf(descr, sizeof descr, "'%c%s'", types[t].code[0] == 'f' ? '=' : '<',
                   types[t].code);
    memset(bytes + size, 255, size);
    values[0] = 0;
    values[1] = ldexpl(1, 8 * (int)size) - 1;
    if (types[t].code[0] == 'i') {
        bytes[size - 1] = 128;
        bytes[2 * size - 1] = 127;
        values[0] = -ldexpl(1, 8 * (int)size - 1);
        values[1] = -values[0] - 1;
    } else if (types[t].code[0] == 'f') {
        const float floats[] = {-0.1F, 0.7F};
        const double doubles[] = {-0.1, 0.7};
        memcpy(bytes, size == 4 ? (const void *)floats : (const void *)doubles, 2 * size);
        for (size_t i = 0; i < 2; i++) values[i] = size == 4 ? floats[i] : doubles[i];
    }
    return write_npy(name, descr, false, "(2,)", bytes, 2 * size);
}

static bool too_wide_for(size_t a, size_t b) {
    return (types[a].kind == RILL_I64 && types[b].code[0] == 'f') ||
           (types[a].kind == RILL_U64 && types[b].code[0] != 'u');
}

TEST(every_pair_of_types_is_exact_or_refused) {
    for (size_t a = 0; a < RILL_LENGTH(types); a++)
        for (size_t b = 0; b < RILL_LENGTH(types); b++) {
            long double v[4];
            const char *paths[] = {write_extremes("a.npy", a, v),
                                   write_extremes("b.npy", b, v + 2)};
            rill_stream s = rill_of_files(paths, 2, NULL);
            rill_summary summary = {0};
            const rill_status status = rill_summarize(&s, &summary);
            if (too_wide_for(a, b) || too_wide_for(b, a)) {
                CHECK_FAILS(status, RILL_ERR_TYPE, "a.npy holds");
                CHECK_FAILS(status, RILL_ERR_TYPE, "b.npy holds");
                continue;
            }
            CHECK_OK(status);
            CHECK_BITS(summary.min, (double)fminl(v[0], v[2]));
            CHECK_BITS(summary.max, (double)fmaxl(v[1], v[3]));
            if (types[a].code[0] != 'f' && types[b].code[0] != 'f')
                CHECK_BITS(summary.sum, (double)((v[0] + v[1]) + (v[2] + v[3])));
        }
}

TEST(thousands_of_files_with_few_descriptors) {
    enum { KINDS = 4, FILES = 4000, EACH_ROUND = 9 };
    const int16_t fortran[] = {1, 4, 2, 5, 3, 6};
    const int16_t round[EACH_ROUND] = {1, 2, 3, 4, 5, 6, 255, 7, -1};
    const char *kinds[KINDS] = {
        write_npy("a.npy", "'=f8'", false, "(0,)", NULL, 0),
        write_npy("b.npy", "'=i2'", true, "(2, 3)", fortran, sizeof fortran),
        write_npy("c.npy", "'|u1'", false, "(2,)", "\xff\7", 2),
        write_npy("d.npy", "'|i1'", false, "()", "\xff", 1),
    };
    static const char *paths[FILES];
    static int16_t want[FILES / KINDS * EACH_ROUND];
    for (size_t i = 0; i < FILES; i++) paths[i] = kinds[i % KINDS];
    for (size_t i = 0; i < RILL_LENGTH(want); i++) want[i] = round[i % EACH_ROUND];

    struct rlimit before;
    CHECK(getrlimit(RLIMIT_NOFILE, &before) == 0);
    CHECK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){64, before.rlim_max}) == 0);
    FOR_THREADS(threads) {
        rill_stream s[] = {rill_of_files(paths, FILES, NULL), rill_of_files(paths, FILES, NULL)};
        for (size_t i = 0; i < 2; i++) rill_grain(on_threads(&s[i], threads), 100);
        check_elements(s[0], s[1], want, RILL_LENGTH(want));
    }
    CHECK(setrlimit(RLIMIT_NOFILE, &before) == 0);
}

TEST(each_allocation_may_fail) {
    const char *path = write_npy("a.npy", "'|u1'", true, "(2, 2)", "\1\2\3\4", 4);
    const char *paths[] = {path, path};
    for (int64_t successes = 0;; successes++) {
        rill_fail_allocation_after(successes);
        rill_stream s = rill_of_files(paths, 2, NULL);
        uint64_t sum = 0;
        const rill_status status = rill_sum_u64(&s, &sum);
        const bool struck = rill_fail_allocation_after(-1) < 0;
        CHECK(status == RILL_OK ? sum == 20 : struck && status == RILL_ERR_NO_MEMORY);
        if (!struck) break;
    }
}

/* The chunks that rill decodes itself, against what libhdf5 reads. */
#include "base/arith.h"
#include "tests/hdf5/watch.h"

#include <libdeflate.h>
#include <stdio.h>
#include <string.h>

enum { MOST = 6000 };

typedef struct trial {
    uint64_t seed;
    int rank;
    hsize_t shape[3];
    hsize_t chunk[3];
    bool latest; /* and so its chunks are in no version 1 tree */
} trial;

static uint64_t pick(trial *t, uint64_t n) {
    return random_below(&t->seed, n);
}

static hid_t any_file(trial *t, const char *path) {
    const hid_t creation = must(H5Pcreate(H5P_FILE_CREATE));
    const hid_t access = must(H5Pcreate(H5P_FILE_ACCESS));
    const uint64_t age = pick(t, 4);
    t->latest = age == 3;
    if (age >= 2)
        must(H5Pset_libver_bounds(access, t->latest ? H5F_LIBVER_LATEST : H5F_LIBVER_V18,
                                  H5F_LIBVER_LATEST));
    else
        must(H5Pset_libver_bounds(access, H5F_LIBVER_EARLIEST, H5F_LIBVER_LATEST));
    if (pick(t, 2)) must(H5Pset_userblock(creation, 512U << pick(t, 6)));
    if (pick(t, 2)) must(H5Pset_istore_k(creation, 2)); /* for a deep tree */
    const hid_t file = must(H5Fcreate(path, H5F_ACC_TRUNC, creation, access));
    must(H5Pclose(creation) | H5Pclose(access));
    return file;
}

/* Any of the filters, in any order. */
static void any_filters(trial *t, hid_t creation) {
    const uint64_t step = 1 + pick(t, 2);
    for (uint64_t i = 0, which = pick(t, 3); i < 3; i++, which = (which + step) % 3)
        if (pick(t, 3))
            must(which == 0   ? H5Pset_shuffle(creation)
                 : which == 1 ? H5Pset_deflate(creation, 1)
                              : H5Pset_fletcher32(creation));
}

static hid_t any_dataset(trial *t, hid_t file) {
    const hid_t types[] = {H5T_STD_U8LE,  H5T_STD_I16LE,  H5T_STD_U16BE,  H5T_STD_I32BE,
                           H5T_STD_I64LE, H5T_IEEE_F32LE, H5T_IEEE_F32BE, H5T_IEEE_F64BE};
    static const hsize_t longest[] = {MOST, 77, 18};
    hsize_t most[3];
    t->rank = 1 + (int)pick(t, 3);
    for (int k = 0; k < t->rank; k++) {
        t->shape[k] = 1 + pick(t, longest[t->rank - 1]);
        t->chunk[k] = rill_divide_up(t->shape[k], 1 + pick(t, pick(t, 2) ? 2 : 9));
        most[k] = pick(t, 3) ? t->shape[k] : H5S_UNLIMITED;
    }
    const hid_t creation = must(H5Pcreate(H5P_DATASET_CREATE));
    must(H5Pset_chunk(creation, t->rank, t->chunk));
    if (pick(t, 2)) must(H5Pset_fill_value(creation, H5T_NATIVE_INT, &(int){77}));
    if (pick(t, 2)) must(H5Pset_attr_creation_order(creation, H5P_CRT_ORDER_TRACKED));
    any_filters(t, creation);
    return create(file, "v", types[pick(t, RILL_LENGTH(types))],
                  must(H5Screate_simple(t->rank, t->shape, most)), creation);
}

/* Writes all of it or some boxes, and attributes, which can move the layout to another block. */
static void write_some(trial *t, hid_t data) {
    static double values[MOST];
    for (size_t i = 0; i < MOST; i++) values[i] = (double)pick(t, 1U << 15);
    const hid_t space = must(H5Dget_space(data));
    for (uint64_t n = pick(t, 5); n--;) {
        hsize_t start[3];
        hsize_t count[3];
        for (int k = 0; k < t->rank; k++) {
            start[k] = n == 3 ? 0 : pick(t, t->shape[k]);
            count[k] = n == 3 ? t->shape[k] : 1 + pick(t, t->shape[k] - start[k]);
        }
        must(H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, count, NULL));
        must(H5Dwrite(data, H5T_NATIVE_DOUBLE, space, space, H5P_DEFAULT, values));
    }
    must(H5Sclose(space));
    for (uint64_t n = pick(t, 12); n--;)
        add_attribute(data, (char[]){(char)('a' + n), 0}, H5T_STD_I8LE, 1 + pick(t, 90),
                      H5T_NATIVE_DOUBLE, values);
    if (pick(t, 4)) return;
    for (int k = 0; k < t->rank; k++) t->shape[k] = 1 + pick(t, t->shape[k]);
    must(H5Dset_extent(data, t->shape));
}

/* Writes a slice's text and values, and returns how many there are. */
static size_t any_slice(trial *t, hid_t data, char *text, double *want) {
    hsize_t start[3];
    hsize_t step[3];
    hsize_t count[3];
    hsize_t n = 1;
    const bool whole = pick(t, 2);
    for (int k = 0; k < t->rank; n *= count[k++]) {
        start[k] = whole ? 0 : pick(t, t->shape[k]);
        step[k] = whole ? 1 : 1 + pick(t, 3);
        count[k] = rill_divide_up(t->shape[k] - start[k], step[k]);
        text += sprintf(text, "%d::%d,", (int)start[k], (int)step[k]);
    }
    const hid_t space = must(H5Dget_space(data));
    const hid_t row = must(H5Screate_simple(1, &n, NULL));
    must(H5Sselect_hyperslab(space, H5S_SELECT_SET, start, step, count, NULL));
    must(H5Dread(data, H5T_NATIVE_DOUBLE, row, space, H5P_DEFAULT, want));
    must(H5Sclose(space) | H5Sclose(row));
    return n;
}

TEST(any_chunks_read_as_libhdf5_reads_them) {
    static double want[MOST];
    const char *const path = fixture_path("any.h5");
    for (uint64_t seed = 0; seed < 400; seed++) {
        trial t = {.seed = seed};
        char slice[64];
        const hid_t file = any_file(&t, path);
        const hid_t data = any_dataset(&t, file);
        write_some(&t, data);
        const size_t n = any_slice(&t, data, slice, want);
        must(H5Dclose(data) | H5Fclose(file));
        library_opens = library_reads = 0;
        rill_stream s = OF_HDF5(path, .slice = slice);
        CHECK_THAT(check_values(*on_threads(&s, (int)(seed % 3)), want, n), "seed %d", (int)seed);
        if (!t.latest) CHECK_THAT(library_opens == 1 && !library_reads, "seed %d", (int)seed);
    }
}

TEST(contiguous_values_are_read_without_libhdf5) {
    const char *const path = fixture_path("plain.h5");
    must(H5Dclose(WRITE_ROW(path, H5T_STD_I16BE, 1, 2, 300)));
    library_opens = library_reads = 0;
    CHECK_VALUES(OF_HDF5(path, .slice = "::-2"), 300, 1);
    CHECK(library_opens == 1 && !library_reads);
}

TEST(other_types_are_converted_by_libhdf5) {
    const char *const path = fixture_path("odd.h5");
    const hid_t type = must(H5Tcopy(H5T_STD_I16BE));
    must(H5Tset_precision(type, 12) | H5Tset_offset(type, 3));
    for (hsize_t chunk = 0; chunk < 3; chunk += 2) {
        const layout l = {.rank = 1, .shape = {3}, .chunk = {chunk}};
        must(H5Dclose(write_dataset(path, type, l, H5T_NATIVE_DOUBLE, DOUBLES(-5, 2, 2047))));
        CHECK_VALUES(OF_HDF5(path, .raw = true), -5, 2, 2047);
    }
    must(H5Tclose(type));
}

/* Shuffled, deflated and summed shorts, in chunks of 2. */
static hid_t new_filtered(const char *path, bool latest, hsize_t length, unsigned options) {
    const hid_t access = must(H5Pcreate(H5P_FILE_ACCESS));
    if (latest) must(H5Pset_libver_bounds(access, H5F_LIBVER_LATEST, H5F_LIBVER_LATEST));
    const hid_t file = must(H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, access));
    const hid_t creation = must(H5Pcreate(H5P_DATASET_CREATE));
    must(H5Pset_chunk(creation, 1, &(hsize_t){2}));
    if (options) must(H5Pset_chunk_opts(creation, options));
    must(H5Pset_shuffle(creation));
    must(H5Pset_deflate(creation, 1));
    must(H5Pset_fletcher32(creation));
    const hid_t data =
        create(file, "v", H5T_STD_I16LE, must(H5Screate_simple(1, &length, NULL)), creation);
    must(H5Fclose(file) | H5Pclose(access));
    return data;
}

enum { UNSHUFFLED = 1, UNDEFLATED = 2, UNSUMMED = 4 };

static void put(hid_t data, hsize_t corner, uint32_t skipped, const char *bytes, size_t n) {
    uint8_t packed[64];
    if (!(skipped & UNDEFLATED)) {
        struct libdeflate_compressor *const deflater = libdeflate_alloc_compressor(1);
        n = libdeflate_zlib_compress(deflater, bytes, n, packed, sizeof packed);
        libdeflate_free_compressor(deflater);
        bytes = (const char *)packed;
    }
    must(H5Dwrite_chunk(data, H5P_DEFAULT, skipped, &corner, n, bytes));
}

TEST(a_chunk_may_skip_filters) {
    const char *const path = fixture_path("skipping.h5");
    for (int latest = 0; latest < 2; latest++) {
        const hid_t data = new_filtered(path, latest, 10, 0);
        put(data, 0, UNSHUFFLED | UNDEFLATED | UNSUMMED, "\1\0\2\0", 4);
        put(data, 2, UNDEFLATED | UNSUMMED, "\3\4\0\0", 4);
        put(data, 4, UNSHUFFLED | UNSUMMED, "\5\0\6\0", 4);
        put(data, 6, UNSHUFFLED | UNDEFLATED, "\7\0\10\0\0\17\0\26", 8);
        put(data, 8, UNSHUFFLED | UNDEFLATED, "\7\0\10\0\17\0\26\0", 8); /* as before 1.6.3 */
        must(H5Dclose(data));
        library_reads = 0;
        CHECK_VALUES(OF_HDF5(path, .raw = true), 1, 2, 3, 4, 5, 6, 7, 8, 7, 8);
        CHECK_INT(library_reads, 0);
    }
    const hid_t data = new_filtered(path, true, 3, H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS);
    must(H5Dwrite(data, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, DOUBLES(1, 2, 3)));
    must(H5Dclose(data));
    CHECK_VALUES(OF_HDF5(path, .raw = true), 1, 2, 3);
}

/* Flips the lowest bit of the byte that lies so far after the last place of a text. */
static void spoil(const char *path, const char *text, long distance) {
    static char bytes[1 << 16];
    FILE *const file = fopen(path, "r+b");
    if (!CHECK(file != NULL)) return;
    long at = (long)(fread(bytes, 1, sizeof bytes, file) - strlen(text));
    while (at > 0 && memcmp(bytes + at, text, strlen(text)) != 0) at--;
    CHECK(at > 0 && !fseek(file, at + distance, SEEK_SET));
    CHECK(fputc(bytes[at + distance] ^ 1, file) != EOF);
    CHECK(!fclose(file));
}

TEST(a_damaged_chunk_is_an_error) {
    static const struct {
        uint32_t skipped;
        const char *bytes;
        const char *words;
    } faults[] = {{UNDEFLATED, "abcdefgh", "bad.h5: cannot be read: the chunk at [2] is damaged"},
                  {UNDEFLATED, "ab", "fails its checksum"},
                  {UNDEFLATED | UNSUMMED, "abcdef", "has 6 bytes instead of 4"},
                  {UNSUMMED, "ab", "has 2 bytes instead of 4"},
                  {UNSUMMED, "abcdefghijklm", "cannot be inflated"}};
    const char *const path = fixture_path("bad.h5");
    for (size_t i = 0; i < 2 * RILL_LENGTH(faults); i++) {
        const hid_t data = new_filtered(path, i % 2, 4, 0);
        put(data, 2, faults[i / 2].skipped, faults[i / 2].bytes, strlen(faults[i / 2].bytes));
        must(H5Dclose(data));
        CHECK_FAILS(run(OF_HDF5(path, .raw = true)), RILL_ERR_IO, faults[i / 2].words);
        CHECK_VALUES(OF_HDF5(path, .slice = ":2"), 0, 0);
    }
}

TEST(a_damaged_index_is_an_error) {
    /* The signature, the level, the count, and the first entry's size, corner and address. */
    static const long places[] = {0, 5, 7, 27, 32, 33, 52};
    const char *const path = fixture_path("bad.h5");
    for (size_t i = 0; i <= RILL_LENGTH(places); i++) {
        const bool latest = i == RILL_LENGTH(places);
        const hid_t data = new_filtered(path, latest, 4, 0);
        must(H5Dwrite(data, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, DOUBLES(1, 2, 3, 4)));
        must(H5Dclose(data));
        spoil(path, latest ? "FADB" : "TREE\1", latest ? 20 : places[i]);
        CHECK_FAILS(run(OF_HDF5(path, .raw = true)), RILL_ERR_IO, "bad.h5: cannot be read");
    }
}

/* Low bits of the corners of the first, a middle and the last entry of each node. */
TEST(a_spoilt_corner_never_passes_for_an_unwritten_chunk) {
    enum { ROWS = 35, COLUMNS = 2, HEAD = 24, ENTRY = 40, CORNER = 8 };
    static uint8_t bytes[1 << 16];
    double values[ROWS * COLUMNS];
    for (size_t i = 0; i < RILL_LENGTH(values); i++) values[i] = 1 + (double)i;
    const char *const path = fixture_path("bad.h5");
    const layout l = {.rank = 2, .shape = {ROWS, COLUMNS}, .chunk = {1, 1}};
    must(H5Dclose(write_dataset(path, H5T_STD_U8LE, l, H5T_NATIVE_DOUBLE, values)));
    FILE *const file = fopen(path, "r+b");
    if (!CHECK(file != NULL)) return;
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    size_t nodes = 0;
    for (size_t node = 0; node + HEAD < size; node++) {
        if (memcmp(bytes + node, "TREE\1", 5) != 0) continue;
        nodes++;
        for (size_t i = 0; i < (size_t)3 * 2 * 16; i++) {
            const size_t entry = i / 32 * (bytes[node + 6] - 1U) / 2;
            const size_t at = node + HEAD + entry * ENTRY + CORNER + i / 16 % 2 * 8 + i / 8 % 2;
            CHECK(!fseek(file, (long)at, SEEK_SET) && fputc(bytes[at] ^ 1 << i % 8, file) != EOF);
            CHECK(!fflush(file));
            rill_summary all;
            rill_stream s = OF_HDF5(path, .raw = true);
            const rill_status status = rill_summarize(&s, &all);
            CHECK_THAT(status ? status == RILL_ERR_IO : all.sum == 2485, "byte %zu", at);
            CHECK(!fseek(file, (long)at, SEEK_SET) && fputc(bytes[at], file) != EOF);
        }
    }
    CHECK(!fclose(file) && nodes == 3);
}

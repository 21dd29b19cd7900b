/* What rill parses of HDF5 by itself. An input is a byte for the filters, a byte for the shuffle's
 * width, and a file that starts with a dataset's object header. Its chunks are 2 by 512 bytes. */
#include "base/arith.h"
#include "io/hdf5/filters.h"
#include "io/hdf5/tree.h"
#include "tests/fuzz/target.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HEAD = 2, BYTES = 1024 };

static const rill_h5_filters pipelines[] = {
    {2, .filter = {RILL_H5_SHUFFLE, RILL_H5_DEFLATE}},
    {3, .filter = {RILL_H5_SHUFFLE, RILL_H5_DEFLATE, RILL_H5_FLETCHER32}},
    {3, .filter = {RILL_H5_FLETCHER32, RILL_H5_SHUFFLE, RILL_H5_DEFLATE}},
    {2, .filter = {RILL_H5_DEFLATE, RILL_H5_SHUFFLE}}};

static bool succeeded(rill_status status) {
    REQUIRE(!status || (status == RILL_ERR_IO && *rill_last_error()));
    return !status;
}

static void decode(const uint8_t *input, rill_h5_chunk chunk) {
    rill_h5_filters filters = pipelines[input[0] % RILL_LENGTH(pipelines)];
    filters.width = 1U + input[1];
    rill_h5_expander expander = {
        {{copy_of(input + HEAD + chunk.offset, chunk.size, 0), chunk.size}}, NULL};
    uint8_t place[BYTES];
    uint8_t *decoded = input[0] & 0x80 ? NULL : place;
    if (succeeded(rill_h5_expand(&expander, &filters, chunk.skipped, chunk.size, BYTES, &decoded)))
        free(copy_of(decoded, BYTES, 0));
    rill_h5_expander_free(&expander);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size < HEAD) return 0;
    rill_h5_tree tree = {.end = size - HEAD};
    rill_h5_trail trail = {0};
    const int fd = memfd_create("input", 0);
    REQUIRE(write(fd, bytes + HEAD, tree.end) == (ssize_t)tree.end);
    const bool found = succeeded(rill_h5_tree_find(&tree, fd, 0)) && tree.rank == 2;
    for (uint64_t i = 0; i < 4 && found; i++) {
        rill_h5_chunk chunk;
        if (!succeeded(rill_h5_tree_search(&tree, fd, &trail, (uint64_t[]){2, 512},
                                           (uint64_t[]){1U << 20, 1U << 20},
                                           (uint64_t[]){i / 2 * 2, i % 2 * 512}, &chunk)))
            continue;
        REQUIRE(chunk.offset + chunk.size <= tree.end);
        if (chunk.size) decode(bytes, chunk);
    }
    rill_h5_trail_free(&trail);
    REQUIRE(close(fd) == 0);
    return 0;
}

enum { BLOCK = 48, ROOT = 80, LEAF = 144, DATA = 248 };

static void put(uint8_t *at, uint64_t value) {
    for (size_t i = 0; value; i++, value >>= 8) at[i] = (uint8_t)value;
}

/* Its first block names a second, which has the layout. */
static void put_header(uint8_t *file, bool old) {
    const size_t prefix = old ? 8 : 4;
    const size_t margin = old ? 0 : 4;
    uint8_t *at = file + (old ? 16 : 7);
    memcpy(file, old ? "\1\0\2\0\1\0\0\0\30" : "OHDR\2\0\24\0\0", 10);
    put(at, old ? 0x100010 : 0x1010);
    put(at + prefix, BLOCK);
    put(at + prefix + 8, prefix + 16 + 2 * margin);
    at = file + BLOCK + margin;
    put(at, old ? 0x100008 : 0x1008);
    put(at + prefix, 0x030203 | (uint64_t)ROOT << 24);
}

void make_seeds(void) {
    static const uint8_t zeros[BYTES];
    for (uint8_t i = 0; i < 8; i++) {
        uint8_t file[DATA + 100] = {0};
        put_header(file, i / 4);
        memcpy(file + ROOT, "TREE\1\1\1", 8);
        put(file + ROOT + 56, LEAF);
        memcpy(file + LEAF, "TREE\1\0\2", 8);
        memset(file + LEAF + 8, 0xff, i % 2 ? 8 : 16); /* no neighbour */
        struct libdeflate_compressor *const deflater = libdeflate_alloc_compressor(6);
        const size_t size = libdeflate_zlib_compress(deflater, zeros, BYTES, file + DATA, 100);
        libdeflate_free_compressor(deflater);
        for (uint64_t k = 0; k < 2; k++) {
            uint8_t *const entry = file + LEAF + 24 + 40 * k;
            put(entry, size);
            put(entry + 8, 2 * k);
            put(entry + 32, DATA);
        }
        add_seed((uint8_t[]){i, i}, HEAD, file, sizeof file);
    }
}

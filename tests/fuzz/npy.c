/* An input is a line for the field, a line for the slice, and a .npy header. A header that claims
 * no length is given its true one. If it declares a small array, that is written out and streamed.
 */
#include "io/npy.h"
#include "base/arith.h"
#include "tests/fuzz/target.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAJOR_AT = 6, LENGTH_AT = 8, MOST_DATA = 4096 };

/* Takes a line off the input. An empty one is null. */
static char *take_line(const uint8_t **bytes, size_t *size) {
    const uint8_t *const end = memchr(*bytes, '\n', *size);
    if (!end) return NULL;
    const size_t length = (size_t)(end - *bytes);
    char *const line = length ? copy_of(*bytes, length, 1) : NULL;
    *bytes += length + 1;
    *size -= length + 1;
    return line;
}

static void mend_length(uint8_t *header, size_t size) {
    if (size < LENGTH_AT + 4 || header[LENGTH_AT] || header[LENGTH_AT + 1]) return;
    const size_t length = size - LENGTH_AT - (header[MAJOR_AT] == 1 ? 2 : 4);
    header[LENGTH_AT] = (uint8_t)length;
    header[LENGTH_AT + 1] = (uint8_t)(length >> 8);
}

static void check_within_data(const rill_npy_values *layout, size_t header_size) {
    REQUIRE(rill_dtype_kind(layout->dtype) != RILL_RECORD);
    REQUIRE(layout->axes.rank <= RILL_NPY_MAX_DIMENSIONS && layout->offset >= header_size);
    if (!rill_axes_count(&layout->axes)) return;
    rill_int128 end = (rill_int128)layout->offset + layout->dtype.size;
    for (uint32_t k = 0; k < layout->axes.rank; k++)
        end += (rill_int128)(layout->axes.axis[k].extent - 1) * layout->axes.axis[k].stride;
    REQUIRE(end <= (rill_int128)header_size + layout->data_bytes);
}

static void check_streamed(const uint8_t *header, size_t size, const rill_npy_values *layout,
                           const rill_file_options *options) {
    const int fd = memfd_create("npy", 0);
    REQUIRE(write(fd, header, size) == (ssize_t)size);
    REQUIRE(ftruncate(fd, (off_t)(size + layout->data_bytes)) == 0);
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    rill_stream s = rill_of_files((const char *[]){path}, 1, options);
    rill_array values = {0};
    const rill_status status = rill_to_array(&s, &values);
    const uint64_t whole = rill_axes_count(&layout->axes);
    if (options->slice)
        REQUIRE(status ? status == RILL_ERR_ARGUMENT || status == RILL_ERR_LIMIT
                       : values.count <= whole);
    else
        REQUIRE(!status && values.count == whole);
    rill_array_free(&values);
    (void)close(fd);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char *const field = take_line(&bytes, &size);
    char *const slice = take_line(&bytes, &size);
    uint8_t *const header = copy_of(bytes, size, 0);
    mend_length(header, size);
    rill_npy_values layout;
    const rill_status status = rill_npy_parse(header, size, field, &layout);
    if (status) {
        REQUIRE(status == RILL_ERR_FORMAT || status == RILL_ERR_TYPE || status == RILL_ERR_LIMIT);
        REQUIRE(*rill_last_error());
    } else {
        REQUIRE(!rill_npy_header_size(header, size, &size));
        check_within_data(&layout, size);
        const rill_file_options options = {sizeof options, .field = field, .slice = slice};
        if (layout.data_bytes <= MOST_DATA) check_streamed(header, size, &layout, &options);
    }
    free(header);
    free(slice);
    free(field);
    return 0;
}

void make_seeds(void) {
    static const struct {
        const char *field, *slice, *descr, *shape;
    } seeds[] = {
        {"", "", "'<f8'", "(3,)"},
        {"", "::-1, 1", "'>i2'", "(2L, 3L)"},
        {"", "..., ::2", "'|b1'", "(4, 1, 5)"},
        {"", "", "'<f2'", "()"},
        {"", "", "'<M8[ns]'", "(0, 9223372036854775807)"},
        {"", "", "('<u4', (2, 2))", "(3,)"},
        {"b", "1:", "[('a', '|S3'), ('', '|V5'), ('b', '<f4', (2, 3)), ('c', '<U2')]", "(2, 2)"},
        {"p.x", "", "[(('title', 'p'), [('x', '>u8'), (u'y', '<c16')], (2,))]", "(3,)"},
        {"\xc3\xa9", "", "[(\"\\xe9\", '<i1'), ('\\u20ac\\n\\U0001f600\\'\\101', '|O')]", "(1,)"},
    };
    for (size_t i = 0; i < 3 * RILL_LENGTH(seeds); i++) {
        const int version = (int)(i % 3) + 1;
        char head[64];
        char text[256];
        const int used = snprintf(memset(head, 0, sizeof head), sizeof head, "%s\n%s\n\x93NUMPY%c",
                                  seeds[i / 3].field, seeds[i / 3].slice, version);
        (void)snprintf(text, sizeof text, "{'descr': %s, 'fortran_order': %s, 'shape': %s, }  \n",
                       seeds[i / 3].descr, i % 2 ? "True" : "False", seeds[i / 3].shape);
        add_seed(head, (size_t)used + (version == 1 ? 3 : 5), text, strlen(text));
    }
}

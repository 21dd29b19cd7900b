#include "io/npy.h"

#include "base/arith.h"

#include <string.h>

/* The magic is followed by the version, then by the length of the text. */
enum { MAGIC_SIZE = 6, MAJOR_AT = 6, MINOR_AT = 7, LENGTH_AT = 8 };

typedef struct header {
    rill_descr descr;
    rill_axes shape;
    bool fortran;
} header;

bool rill_is_npy(const uint8_t *bytes, size_t n) {
    return n >= MAGIC_SIZE && memcmp(bytes, "\x93NUMPY", MAGIC_SIZE) == 0;
}

static size_t text_start(const uint8_t *bytes) {
    return LENGTH_AT + (bytes[MAJOR_AT] == 1 ? 2U : 4U);
}

rill_status rill_npy_header_size(const uint8_t *bytes, size_t n, size_t *out) {
    if (!rill_is_npy(bytes, n)) return rill_fail(RILL_ERR_FORMAT, "is not a .npy file");
    if (n < LENGTH_AT || n < text_start(bytes))
        return rill_fail(RILL_ERR_FORMAT, "is truncated: it ends in its header, after %zu bytes",
                         n);
    if (bytes[MAJOR_AT] < 1 || bytes[MAJOR_AT] > 3 || bytes[MINOR_AT] != 0)
        return rill_fail(RILL_ERR_FORMAT, "is in .npy format %d.%d; rill reads 1.0, 2.0 and 3.0",
                         bytes[MAJOR_AT], bytes[MINOR_AT]);
    size_t length = 0;
    for (size_t i = text_start(bytes); i-- > LENGTH_AT;) length = length << 8 | bytes[i];
    if (length > RILL_NPY_MAX_HEADER)
        return rill_fail(RILL_ERR_LIMIT, "its header of %zu bytes is past the limit of %d", length,
                         RILL_NPY_MAX_HEADER);
    *out = text_start(bytes) + length;
    return RILL_OK;
}

static bool parse_bool(rill_literal *in) {
    if (rill_literal_accept(in, "True")) return true;
    if (!rill_literal_accept(in, "False")) rill_literal_expected(in, "True or False");
    return false;
}

static bool accept_key(rill_literal *in, const char *name, bool *seen) {
    const uint8_t *start = in->at;
    (void)rill_literal_accept(in, "u");
    const char *quote = rill_literal_peek(in) == '"' ? "\"" : "'";
    if (*seen || !rill_literal_accept(in, quote) || !rill_literal_accept(in, name) ||
        !rill_literal_accept(in, quote)) {
        in->at = start;
        return false;
    }
    rill_literal_require(in, ":");
    *seen = true;
    return true;
}

static void parse_dictionary(rill_literal *in, const char *field, header *out) {
    static const char keys[] = "'descr', 'fortran_order' and 'shape', once each,";
    bool has_descr = false;
    bool has_order = false;
    bool has_shape = false;
    rill_literal_require(in, "{");
    for (bool first = true; rill_literal_more(in, first, "}"); first = false) {
        if (accept_key(in, "descr", &has_descr))
            rill_descr_parse(in, field, &out->descr);
        else if (accept_key(in, "fortran_order", &has_order))
            out->fortran = parse_bool(in);
        else if (accept_key(in, "shape", &has_shape))
            rill_literal_shape(in, &out->shape);
        else
            rill_literal_expected(in, keys);
    }
    if (!has_descr || !has_order || !has_shape) rill_literal_expected(in, keys);
    if (rill_literal_peek(in) != -1) rill_literal_expected(in, "only spaces");
}

static rill_status parse(const uint8_t *bytes, size_t n, const char *field, bool numbers,
                         rill_field_lister lister, rill_npy_values *out) {
    size_t size = 0;
    rill_status status = rill_npy_header_size(bytes, n, &size);
    if (status != RILL_OK) return status;
    if (n < size)
        return rill_fail(RILL_ERR_FORMAT,
                         "is truncated: its header takes %zu bytes, but the file has %zu", size, n);

    rill_literal in = {.start = bytes,
                       .at = bytes + text_start(bytes),
                       .end = bytes + size,
                       .utf8 = bytes[MAJOR_AT] == 3};
    header h = {.descr.lister = lister};
    parse_dictionary(&in, field, &h);
    const uint64_t data_bytes =
        rill_descr_repeat(&in, &h.shape, h.fortran, h.descr.item_size, &h.descr.axes);
    status = in.status != RILL_OK || !numbers ? in.status : rill_descr_check(&h.descr, field);
    if (status != RILL_OK) return status;
    if (rill_most(data_bytes, h.descr.item_size) > INT64_MAX)
        return rill_fail(RILL_ERR_LIMIT, "its header declares 2^63 bytes or more");

    *out = (rill_npy_values){h.descr.dtype, size + h.descr.offset, data_bytes, h.descr.axes,
                             h.descr.others};
    return RILL_OK;
}

rill_status rill_npy_parse(const uint8_t *bytes, size_t n, const char *field,
                           rill_npy_values *out) {
    return parse(bytes, n, field, true, (rill_field_lister){0}, out);
}

rill_status rill_npy_describe(const uint8_t *bytes, size_t n, const char *field,
                              rill_field_lister lister, rill_npy_values *out) {
    return parse(bytes, n, field, field, lister, out);
}

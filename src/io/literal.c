#include "io/literal.h"

#include "base/arith.h"

#include <string.h>

void rill_literal_expected(rill_literal *in, const char *what) {
    if (in->status == RILL_OK)
        in->status = rill_fail(RILL_ERR_FORMAT, "the header is damaged: expected %s at byte %td",
                               what, in->at - in->start);
    in->at = in->end;
}

void rill_literal_too_many(rill_literal *in, int limit, const char *what) {
    if (in->status == RILL_OK)
        in->status =
            rill_fail(RILL_ERR_LIMIT, "the header is past the limit of %d %s", limit, what);
    in->at = in->end;
}

int rill_literal_peek(rill_literal *in) {
    while (in->at < in->end && (*in->at == ' ' || (*in->at >= '\t' && *in->at <= '\r'))) in->at++;
    return in->at < in->end ? *in->at : -1;
}

bool rill_literal_accept(rill_literal *in, const char *token) {
    const size_t length = strlen(token);
    if (rill_literal_peek(in) != token[0] || (size_t)(in->end - in->at) < length ||
        memcmp(in->at, token, length) != 0)
        return false;
    in->at += length;
    return true;
}

void rill_literal_require(rill_literal *in, const char *token) {
    const char quoted[] = {'\'', token[0], '\'', 0};
    if (!rill_literal_accept(in, token)) rill_literal_expected(in, token[1] ? token : quoted);
}

bool rill_literal_more(rill_literal *in, bool first, const char *closer) {
    if (first || rill_literal_accept(in, ","))
        return in->status == RILL_OK && !rill_literal_accept(in, closer);
    rill_literal_require(in, closer);
    return false;
}

static uint32_t hexadecimal(rill_literal *in, int digits) {
    static const char alphabet[] = "0123456789abcdef0123456789ABCDEF";
    uint32_t value = 0;
    for (; digits > 0; digits--, in->at++) {
        const char *digit = in->at < in->end && *in->at ? strchr(alphabet, *in->at) : NULL;
        if (!digit) {
            rill_literal_expected(in, "a hexadecimal digit");
            return 0;
        }
        value = value * 16 + (uint32_t)(digit - alphabet) % 16;
    }
    return value;
}

/* The escapes that Python's repr writes. */
static uint32_t escape(rill_literal *in) {
    const uint8_t c = in->at < in->end ? *in->at++ : 0;
    switch (c) {
    case '\\':
    case '\'':
    case '"': return c;
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    case 'x': return hexadecimal(in, 2);
    case 'u': return hexadecimal(in, 4);
    case 'U': return hexadecimal(in, 8);
    default: rill_literal_expected(in, "an escape"); return 0;
    }
}

static size_t encode_utf8(uint32_t code, uint8_t out[4]) {
    static const uint8_t leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    const size_t tail = (size_t)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    for (size_t i = tail; i > 0; i--, code >>= 6) out[i] = (uint8_t)(0x80 | (code & 0x3F));
    out[0] = (uint8_t)(leads[tail] | code);
    return tail + 1;
}

static size_t character(rill_literal *in, uint8_t out[4]) {
    out[0] = *in->at++;
    if (out[0] == '\\') return encode_utf8(escape(in), out);
    return in->utf8 ? 1 : encode_utf8(out[0], out);
}

void rill_literal_string(rill_literal *in, char *out, size_t size) {
    (void)rill_literal_accept(in, "u"); /* Python 2 */
    const int quote = rill_literal_peek(in);
    if (!rill_literal_accept(in, "'") && !rill_literal_accept(in, "\""))
        rill_literal_expected(in, "a string");
    size_t used = 0;
    while (in->at < in->end && *in->at != quote) {
        uint8_t bytes[4];
        const size_t length = character(in, bytes);
        if (used + length >= size) {
            rill_literal_too_many(in, RILL_NPY_MAX_NAME, "bytes in a name");
            break;
        }
        memcpy(out + used, bytes, length);
        used += length;
    }
    out[used] = 0;
    if (in->at < in->end)
        in->at++;
    else
        rill_literal_expected(in, "the end of a string");
}

static uint64_t integer(rill_literal *in) {
    const int first = rill_literal_peek(in);
    if (first < '0' || first > '9') rill_literal_expected(in, "a length");
    uint64_t value = 0;
    for (; in->at < in->end && *in->at >= '0' && *in->at <= '9'; in->at++)
        value = rill_add_saturating(rill_mul_saturating(value, 10), (uint64_t)(*in->at - '0'));
    (void)rill_literal_accept(in, "L"); /* Python 2 */
    return value;
}

void rill_literal_shape(rill_literal *in, rill_axes *out) {
    out->rank = 0;
    if (!rill_literal_accept(in, "(")) {
        out->axis[out->rank++] = (rill_axis){.extent = integer(in)};
        return;
    }
    while (rill_literal_more(in, out->rank == 0, ")")) {
        if (out->rank == RILL_NPY_MAX_DIMENSIONS)
            rill_literal_too_many(in, RILL_NPY_MAX_DIMENSIONS, "dimensions");
        else
            out->axis[out->rank++] = (rill_axis){.extent = integer(in)};
    }
}

#include "io/dtype.h"

#include "base/arith.h"

#include <stdlib.h>
#include <string.h>

static const struct number {
    const char *name;
    const char *numpy_name;
    rill_kind kind;
    char letter;
    uint8_t size;
} numbers[] = {
    {"u8", "uint8", RILL_U8, 'u', 1},     {"i8", "int8", RILL_I8, 'i', 1},
    {"u16", "uint16", RILL_U16, 'u', 2},  {"i16", "int16", RILL_I16, 'i', 2},
    {"u32", "uint32", RILL_U32, 'u', 4},  {"i32", "int32", RILL_I32, 'i', 4},
    {"u64", "uint64", RILL_U64, 'u', 8},  {"i64", "int64", RILL_I64, 'i', 8},
    {"f32", "float32", RILL_F32, 'f', 4}, {"f64", "float64", RILL_F64, 'f', 8},
    {"f16", "float16", RILL_F32, 'f', 2}, {"bool", "bool", RILL_U8, 'b', 1},
};

static const struct number *const numbers_end = numbers + RILL_LENGTH(numbers);

static bool parse_name(const char *text, rill_dtype *out) {
    for (const struct number *n = numbers; n < numbers_end; n++)
        if (strcmp(text, n->name) == 0 || strcmp(text, n->numpy_name) == 0) {
            *out = (rill_dtype){.letter = n->letter, .size = n->size};
            return true;
        }
    return false;
}

static bool parse_code(const char *text, rill_dtype *out) {
    const char letter = text[0];
    if (!letter || !strchr("biufcSaUVMmO", letter)) return false;
    const size_t digits = strspn(text + 1, "0123456789");
    const char *rest = text + 1 + digits;
    const bool has_unit = (letter == 'M' || letter == 'm') && *rest == '[';
    if ((digits == 0 && letter != 'O') || (*rest && !has_unit)) return false;
    const uint64_t count = digits ? strtoull(text + 1, NULL, 10) : 0;
    *out =
        (rill_dtype){.letter = letter, .size = rill_mul_saturating(count, letter == 'U' ? 4 : 1)};
    return true;
}

static bool parse(const char *text, bool codes_first, rill_dtype *out) {
    const char foreign = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '>' : '<';
    const bool has_order = text[0] && strchr("<>=|", text[0]);
    const char *body = text + has_order;
    /* Long doubles are "f12" and "f16", and no other code of a real number has two digits. */
    const bool is_code =
        (codes_first || has_order) && (strlen(body) == 2 || strcmp(body, "f16") == 0);
    if (!(!is_code && parse_name(body, out)) && !parse_code(body, out)) return false;
    out->swapped = text[0] == foreign && out->size > 1;
    return true;
}

bool rill_dtype_of_descr(const char *text, rill_dtype *out) {
    return parse(text, true, out);
}

rill_status rill_dtype_of_name(const char *text, rill_dtype *out) {
    if (parse(text, false, out) && rill_dtype_kind(*out) != RILL_RECORD) return RILL_OK;
    return rill_fail(RILL_ERR_ARGUMENT,
                     "cannot read the type '%.100s': use bool, i8 to i64, u8 to u64, f16 to f64, "
                     "a NumPy name such as float32, or a code such as >i4",
                     text);
}

rill_kind rill_dtype_kind(rill_dtype dtype) {
    for (const struct number *n = numbers; n < numbers_end; n++)
        if (n->letter == dtype.letter && n->size == dtype.size) return n->kind;
    return RILL_RECORD;
}

const char *rill_dtype_contents(rill_dtype dtype) {
    switch (dtype.letter) {
    case 'c': return "complex values";
    case 'S':
    case 'a':
    case 'U': return "strings";
    case 'M': return "dates";
    case 'm': return "time spans";
    case 'O': return "Python objects";
    case 'V': return "untyped bytes";
    case 'f': return dtype.size > 8 ? "long doubles" : "floats of an unknown width";
    default: return "integers of an unknown width";
    }
}

/* Questions about element types. */
#ifndef RILL_BASE_TYPE_H
#define RILL_BASE_TYPE_H

#include <rill/types.h>

static inline bool rill_is_float(rill_kind kind) {
    return kind == RILL_F32 || kind == RILL_F64;
}

static inline bool rill_is_signed(rill_kind kind) {
    return kind >= RILL_I8 && kind <= RILL_I64;
}

static inline bool rill_is_integer(rill_kind kind) {
    return kind >= RILL_I8 && kind <= RILL_U64;
}

static inline bool rill_same_type(rill_type a, rill_type b) {
    return a.kind == b.kind && a.size == b.size && a.align == b.align;
}

/* "f64", or "records of 24 bytes aligned to 8". */
typedef struct rill_type_text {
    char text[64];
} rill_type_text;

rill_type_text rill_describe(rill_type type);

/* Fails unless the type is well formed and within the limits. */
rill_status rill_type_check(rill_type type);

/* These fail with RILL_ERR_TYPE and "<who> takes ... but the stream holds ...". */
rill_status rill_type_expect(const char *who, rill_type takes, rill_type held);
rill_status rill_type_expect_numeric(const char *who, rill_type held);

#endif

#include "base/type.h"

#include "base/arith.h"

#include <stdio.h>

static const struct {
    const char *name;
    uint32_t size;
} kinds[] = {
    [RILL_RECORD] = {"record", 0}, [RILL_I8] = {"i8", 1},   [RILL_I16] = {"i16", 2},
    [RILL_I32] = {"i32", 4},       [RILL_I64] = {"i64", 8}, [RILL_U8] = {"u8", 1},
    [RILL_U16] = {"u16", 2},       [RILL_U32] = {"u32", 4}, [RILL_U64] = {"u64", 8},
    [RILL_F32] = {"f32", 4},       [RILL_F64] = {"f64", 8},
};

static bool known(rill_kind kind) {
    return (size_t)kind < RILL_LENGTH(kinds);
}

rill_type rill_numeric_type(rill_kind kind) {
    if (!known(kind)) return (rill_type){RILL_RECORD, 0, 0};
    return (rill_type){kind, kinds[kind].size, kinds[kind].size};
}

const char *rill_kind_name(rill_kind kind) {
    return known(kind) ? kinds[kind].name : "unknown";
}

rill_type_text rill_describe(rill_type type) {
    rill_type_text out;
    if (type.kind == RILL_RECORD)
        (void)snprintf(out.text, sizeof out.text, "records of %zu bytes aligned to %u", type.size,
                       type.align);
    else
        (void)snprintf(out.text, sizeof out.text, "%s", rill_kind_name(type.kind));
    return out;
}

rill_status rill_type_check(rill_type type) {
    const bool shaped = type.size && type.align && !(type.align & (type.align - 1)) &&
                        !(type.size & (type.align - 1));
    if (!shaped ||
        (type.kind != RILL_RECORD && !rill_same_type(type, rill_numeric_type(type.kind))))
        return rill_fail(RILL_ERR_ARGUMENT,
                         "no type has the kind %s, size %zu and alignment %u; use RILL_TYPE",
                         rill_kind_name(type.kind), type.size, type.align);
    if (type.size > RILL_MAX_RECORD_SIZE || type.align > RILL_MAX_RECORD_ALIGN)
        return rill_fail(RILL_ERR_LIMIT, "%s are past the limit of %zu bytes aligned to %d",
                         rill_describe(type).text, RILL_MAX_RECORD_SIZE, RILL_MAX_RECORD_ALIGN);
    return RILL_OK;
}

static rill_status mismatch(const char *who, const char *takes, rill_type held) {
    return rill_fail(RILL_ERR_TYPE, "%s takes %s but the stream holds %s", who, takes,
                     rill_describe(held).text);
}

rill_status rill_type_expect(const char *who, rill_type takes, rill_type held) {
    return rill_same_type(takes, held) ? RILL_OK : mismatch(who, rill_describe(takes).text, held);
}

rill_status rill_type_expect_numeric(const char *who, rill_type held) {
    return held.kind != RILL_RECORD ? RILL_OK : mismatch(who, "numbers", held);
}

/* A conversion is a map, with one mapper for each pair of kinds. */
#include "base/type.h"
#include "pipeline/pipeline.h"

#include <rill/convert.h>

#include <float.h>
#include <inttypes.h>

/* A conversion takes no mask, so its hundred mappers need no loop for one. */
#undef RILL_MAKES_NUMBERS_
#define RILL_MAKES_NUMBERS_(name) 0

/* clang-format off */
#define TO_FLOAT(name, From, To) RILL_MAPPER(name, From, To, x) { return (To)x; }

/* A value fits if it comes back unchanged and has kept its sign. */
#define FROM_INTEGER(name, From, To, least, bound) \
    RILL_MAPPER(name, From, To, x) { \
        const To y = (To)x; \
        (void)RILL_REQUIRE(((From)y == x) & ((x > 0) == (y > 0))); \
        return y; \
    }

/* `least` and `bound` are exact in either float, though least - 1 may not be. */
#define FROM_FLOAT(name, From, To, least, bound) \
    RILL_MAPPER(name, From, To, x) { \
        return (To)(RILL_REQUIRE((x - (From)(least) > -1) & (x < (From)(bound))) ? x : 0); \
    }

#define MAPPERS(from, From, TO_INTEGER) \
    TO_INTEGER(from##_i8, From, int8_t, -0x1p7, 0x1p7) \
    TO_INTEGER(from##_i16, From, int16_t, -0x1p15, 0x1p15) \
    TO_INTEGER(from##_i32, From, int32_t, -0x1p31, 0x1p31) \
    TO_INTEGER(from##_i64, From, int64_t, -0x1p63, 0x1p63) \
    TO_INTEGER(from##_u8, From, uint8_t, 0, 0x1p8) \
    TO_INTEGER(from##_u16, From, uint16_t, 0, 0x1p16) \
    TO_INTEGER(from##_u32, From, uint32_t, 0, 0x1p32) \
    TO_INTEGER(from##_u64, From, uint64_t, 0, 0x1p64) \
    TO_FLOAT(from##_f32, From, float) \
    TO_FLOAT(from##_f64, From, double) \
    static const rill_mapper *const from_##from[] = { \
        from##_i8, from##_i16, from##_i32, from##_i64, from##_u8, from##_u16, from##_u32, \
        from##_u64, from##_f32, from##_f64};

/* NOLINTBEGIN(bugprone-signed-char-misuse,cert-str34-c): an i8 is a number here */
MAPPERS(i8, int8_t, FROM_INTEGER)
MAPPERS(i16, int16_t, FROM_INTEGER)
MAPPERS(i32, int32_t, FROM_INTEGER)
MAPPERS(i64, int64_t, FROM_INTEGER)
MAPPERS(u8, uint8_t, FROM_INTEGER)
MAPPERS(u16, uint16_t, FROM_INTEGER)
MAPPERS(u32, uint32_t, FROM_INTEGER)
MAPPERS(u64, uint64_t, FROM_INTEGER)
MAPPERS(f32, float, FROM_FLOAT)
MAPPERS(f64, double, FROM_FLOAT)
/* NOLINTEND(bugprone-signed-char-misuse,cert-str34-c) */

static const rill_mapper *const *const mappers[] = {
    from_i8, from_i16, from_i32, from_i64, from_u8, from_u16, from_u32, from_u64, from_f32,
    from_f64};
/* clang-format on */

static const rill_mapper *mapper(rill_kind from, rill_kind to) {
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): rill_convert has checked both kinds */
    return mappers[from - RILL_I8][to - RILL_I8];
}

static rill_status convert_one(const void *value, rill_kind from, rill_kind to, void *out) {
    return mapper(from, to)->batch[RILL_ISA_PORTABLE](NULL, value, 1, out);
}

static rill_status name_misfit(const void *value, rill_kind from, rill_kind to) {
    const char *const kind = rill_kind_name(to);
    if (rill_is_float(from)) {
        double x;
        (void)convert_one(value, from, RILL_F64, &x);
        return rill_fail(RILL_ERR_OVERFLOW, "%.*g does not fit %s",
                         from == RILL_F32 ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG, x, kind);
    }
    int64_t small;
    if (!convert_one(value, from, RILL_I64, &small))
        return rill_fail(RILL_ERR_OVERFLOW, "%" PRId64 " does not fit %s", small, kind);
    return rill_fail(RILL_ERR_OVERFLOW, "%" PRIu64 " does not fit %s", *(const uint64_t *)value,
                     kind);
}

typedef struct convert_sink {
    rill_sink base;
    void *out;
} convert_sink;

static rill_status begin(rill_sink *sink) {
    convert_sink *const c = (convert_sink *)sink;
    c->out = rill_sink_buffer(sink, sink->stage->output);
    return c->out ? RILL_OK : RILL_ERR_NO_MEMORY;
}

static rill_status accept(rill_sink *sink, rill_batch *batch) {
    const rill_stage *const stage = sink->stage;
    const char *in = batch->data;
    void *const out = ((convert_sink *)sink)->out;
    batch->data = out;
    if (!((rill_mapper_fn *)stage->kernel.batch)(NULL, in, batch->count, out)) return RILL_OK;
    while (!convert_one(in, stage->input.kind, stage->output.kind, out)) in += stage->input.size;
    return name_misfit(in, stage->input.kind, stage->output.kind);
}

static const rill_stage_ops exact_ops = {.name = "convert",
                                         .traits = RILL_STAGE_PURE_MAP,
                                         .sink_size = sizeof(convert_sink),
                                         .begin = begin,
                                         .accept = accept};

static const rill_stage_ops inexact_ops = {.name = "convert",
                                           .traits = RILL_STAGE_PURE_MAP,
                                           .clears = RILL_FLAGS_VALUES,
                                           .sink_size = sizeof(convert_sink),
                                           .begin = begin,
                                           .accept = accept};

/* The bits of magnitude that a type holds exactly. */
static size_t digits(rill_type type) {
    if (rill_is_float(type.kind)) return type.kind == RILL_F32 ? FLT_MANT_DIG : DBL_MANT_DIG;
    return 8 * type.size - rill_is_signed(type.kind);
}

static bool holds_all(rill_type to, rill_type from) {
    if (digits(to) < digits(from)) return false;
    if (rill_is_float(to.kind)) return true;
    return rill_is_integer(from.kind) && (rill_is_signed(to.kind) || !rill_is_signed(from.kind));
}

rill_stream *rill_convert(rill_stream *s, rill_kind kind) {
    const rill_pipeline *const p = rill_pipeline_of(s);
    if (!p) return s;
    const rill_type to = rill_numeric_type(kind);
    const rill_status status =
        to.size ? rill_type_expect_numeric(exact_ops.name, p->type)
                : rill_fail(RILL_ERR_ARGUMENT, "convert: %d is not a numeric kind", (int)kind);
    if (status) return rill_stream_mark(s, status);
    if (kind != p->type.kind)
        (void)rill_append_kernel(s, holds_all(to, p->type) ? &exact_ops : &inexact_ops,
                                 sizeof(rill_stage), mapper(p->type.kind, kind), NULL,
                                 RILL_TAKES_AND_MAKES);
    return s;
}

rill_stream *rill_as_f64(rill_stream *s) {
    return rill_convert(s, RILL_F64);
}

rill_stream *rill_as_i64(rill_stream *s) {
    return rill_convert(s, RILL_I64);
}

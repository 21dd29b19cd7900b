/* The grammar:
 *
 *   type  = string | "(" type "," shape ")" | "[" field, ... "]"
 *   field = "(" name "," type ["," shape] ")"
 *   name  = string | "(" title "," string ")"
 *
 * Fields are packed: NumPy writes padding as a field without a name. */
#include "io/npy_descr.h"

#include "base/arith.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct parser {
    rill_literal *in;
    rill_descr *out;
    uint32_t depth;
    rill_axes shape;                  /* scratch */
    char text[RILL_NPY_MAX_NAME + 1]; /* scratch */
    char path[RILL_NPY_MAX_NAME + 2]; /* the dotted name of the present field, and a dot */
} parser;

/* What a type inherits from the fields around it. */
typedef struct place {
    uint64_t offset;
    size_t path_length;
    const char *wanted; /* the rest of the wanted name, or null if this is not the way to it */
    bool named;         /* it is a field, and not padding */
    bool arrived;       /* this is the wanted field */
} place;

uint64_t rill_descr_repeat(rill_literal *in, rill_axes *shape, bool fortran, uint64_t size,
                           rill_axes *axes) {
    for (uint32_t i = 0; i < shape->rank; i++) {
        rill_axis *axis = &shape->axis[fortran ? i : shape->rank - 1 - i];
        axis->stride = size;
        size = rill_mul_saturating(size, axis->extent);
    }
    if (!axes) return size;
    if (axes->rank + shape->rank > RILL_NPY_MAX_DIMENSIONS) {
        rill_literal_too_many(in, RILL_NPY_MAX_DIMENSIONS, "dimensions");
        return size;
    }
    memmove(axes->axis + shape->rank, axes->axis, axes->rank * sizeof(rill_axis));
    memcpy(axes->axis, shape->axis, shape->rank * sizeof(rill_axis));
    axes->rank += shape->rank;
    return size;
}

static void list_field(rill_descr *out, const char *name, size_t length) {
    if (out->lister.add) out->lister.add(out->lister.context, name, length);
    if (out->listed_fields != out->numeric_fields++) return;
    size_t used = strlen(out->list);
    if (used + length + sizeof ", " > sizeof out->list) return;
    if (out->listed_fields++) {
        out->list[used++] = ',';
        out->list[used++] = ' ';
    }
    /* The list ends up on a terminal. */
    for (size_t i = 0; i < length; i++)
        out->list[used++] = (char)((uint8_t)name[i] < ' ' ? '?' : name[i]);
}

static uint64_t parse_scalar(parser *p, place at) {
    rill_dtype dtype;
    const uint8_t *start = p->in->at;
    rill_literal_string(p->in, p->text, sizeof p->text);
    if (!rill_dtype_of_descr(p->text, &dtype)) {
        p->in->at = start;
        rill_literal_expected(p->in, "a NumPy type");
        return 0;
    }
    if (dtype.letter == 'O') p->out->pickled = true;
    if (at.path_length && rill_dtype_kind(dtype) != RILL_RECORD)
        list_field(p->out, p->path, at.path_length - 1);
    else
        p->out->others |= at.named;
    if (at.arrived) {
        p->out->matches++;
        p->out->dtype = dtype;
        p->out->offset = at.offset;
    }
    return dtype.size;
}

static void follow(place *inner, const char *wanted, const char *name) {
    const size_t length = strlen(name);
    if (!wanted || length == 0 || strncmp(wanted, name, length) != 0) return;
    if (wanted[length] == 0) inner->arrived = true;
    if (wanted[length] == '.') inner->wanted = wanted + length + 1;
}

/* A title is usually a string, and may be a number. */
static void parse_title(parser *p) {
    p->text[0] = 0;
    const int first = rill_literal_peek(p->in);
    if (first == '\'' || first == '"' || first == 'u')
        rill_literal_string(p->in, p->text, sizeof p->text);
    else
        while (p->in->at < p->in->end && *p->in->at != ',') p->in->at++;
}

static place parse_name(parser *p, place outer) {
    place inner = {.offset = outer.offset, .path_length = outer.path_length};
    const bool titled = rill_literal_accept(p->in, "(");
    if (titled) {
        parse_title(p);
        follow(&inner, outer.wanted, p->text);
        rill_literal_require(p->in, ",");
    }
    rill_literal_string(p->in, p->text, sizeof p->text);
    follow(&inner, outer.wanted, p->text);
    if (titled) rill_literal_require(p->in, ")");

    const size_t length = strlen(p->text);
    if (outer.path_length + length > RILL_NPY_MAX_NAME) {
        rill_literal_too_many(p->in, RILL_NPY_MAX_NAME, "bytes in a name");
        return inner;
    }
    memcpy(p->path + outer.path_length, p->text, length);
    inner.named = length;
    inner.path_length += length;
    p->path[inner.path_length++] = '.';
    return inner;
}

/* RILL_NPY_MAX_NESTING bounds the recursion. */
static uint64_t parse_type(parser *p, place at);

/* The rest of a tuple: type ["," shape] ")". */
static uint64_t parse_shaped(parser *p, place at) {
    const uint32_t matches = p->out->matches;
    const uint64_t size = parse_type(p, at);
    if (!rill_literal_more(p->in, false, ")")) return size;
    rill_literal_shape(p->in, &p->shape);
    (void)rill_literal_accept(p->in, ",");
    rill_literal_require(p->in, ")");
    rill_axes *axes = p->out->matches != matches ? &p->out->axes : NULL;
    return rill_descr_repeat(p->in, &p->shape, false, size, axes);
}

static uint64_t parse_fields(parser *p, place at) {
    p->out->structured = true;
    uint64_t size = 0;
    for (bool first = true; rill_literal_more(p->in, first, "]"); first = false) {
        rill_literal_require(p->in, "(");
        place field = parse_name(p, at);
        field.offset = rill_add_saturating(at.offset, size);
        rill_literal_require(p->in, ",");
        size = rill_add_saturating(size, parse_shaped(p, field));
    }
    return size;
}

static uint64_t parse_type(parser *p, place at) {
    if (p->depth > RILL_NPY_MAX_NESTING) {
        rill_literal_too_many(p->in, RILL_NPY_MAX_NESTING, "levels of nesting");
        return 0;
    }
    p->depth++;
    const uint64_t size = rill_literal_accept(p->in, "[")   ? parse_fields(p, at)
                          : rill_literal_accept(p->in, "(") ? parse_shaped(p, at)
                                                            : parse_scalar(p, at);
    p->depth--;
    return size;
}

void rill_descr_parse(rill_literal *in, const char *field, rill_descr *out) {
    parser p = {.in = in, .out = out};
    out->item_size = parse_type(&p, (place){.wanted = field, .arrived = !field});
}

static rill_status fail_to_find(const rill_descr *descr, const char *field) {
    if (!descr->structured)
        return rill_fail(RILL_ERR_TYPE, "has no field '%s': it is not a structured array", field);
    if (descr->numeric_fields == 0)
        return rill_fail(RILL_ERR_FORMAT, "is a structured array with no field of real numbers");
    char rest[48] = "";
    if (descr->listed_fields < descr->numeric_fields)
        (void)snprintf(rest, sizeof rest, " and %" PRIu64 " more",
                       descr->numeric_fields - descr->listed_fields);
    if (!field)
        return rill_fail(RILL_ERR_TYPE, "is a structured array; choose a field from: %s%s",
                         descr->list, rest);
    return rill_fail(RILL_ERR_TYPE, "has no numeric field '%s'; choose a field from: %s%s", field,
                     descr->list, rest);
}

rill_status rill_descr_check(const rill_descr *descr, const char *field) {
    if (descr->pickled)
        return rill_fail(RILL_ERR_FORMAT, "holds Python objects as a pickle, which rill does not "
                                          "read; save the array with a numeric dtype");
    if (descr->matches == 0) return fail_to_find(descr, field);
    if (descr->matches > 1)
        return rill_fail(RILL_ERR_TYPE, "has more than one field called '%s'", field);
    if (rill_dtype_kind(descr->dtype) != RILL_RECORD) return RILL_OK;
    return rill_fail(RILL_ERR_FORMAT, "%s%s%sholds %s; rill reads real numbers of up to 64 bits",
                     field ? "the field '" : "", field ? field : "", field ? "' " : "",
                     rill_dtype_contents(descr->dtype));
}

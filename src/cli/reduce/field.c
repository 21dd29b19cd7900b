#include "cli/reduce/field.h"

#include <math.h>
#include <string.h>

reduce_numbers reduce_numbers_new(reduce_arena *arena, rill_kind kind, uint64_t count) {
    return (reduce_numbers){kind, count, reduce_new(arena, count, sizeof(double))};
}

long double reduce_number(const reduce_numbers *numbers, size_t i) {
    if (numbers->kind == RILL_I64) return (long double)((const int64_t *)numbers->data)[i];
    if (numbers->kind == RILL_U64) return (long double)((const uint64_t *)numbers->data)[i];
    return ((const double *)numbers->data)[i];
}

double *reduce_as_doubles(reduce_numbers *numbers) {
    for (size_t i = 0; reduce_is_wide(numbers->kind) && i < numbers->count; i++) {
        const double x = (double)reduce_number(numbers, i);
        memcpy((double *)numbers->data + i, &x, sizeof x);
    }
    numbers->kind = RILL_F64;
    return numbers->data;
}

static bool agree(const reduce_numbers *a, const reduce_numbers *b, long double slack) {
    if (a->count != b->count) return false;
    if (!a->count) return true;
    if (a->kind == b->kind && memcmp(a->data, b->data, a->count * sizeof(double)) == 0) return true;
    const bool floats = a->kind == RILL_F32 || b->kind == RILL_F32;
    for (size_t i = 0; i < a->count; i++) {
        const long double x = reduce_number(a, i);
        const long double y = reduce_number(b, i);
        if (fabsl(x - y) <= slack) continue;
        if ((floats ? (float)x != (float)y : x != y) && !(isnan(x) && isnan(y))) return false;
    }
    return true;
}

bool reduce_numbers_agree(const reduce_numbers *a, const reduce_numbers *b) {
    return agree(a, b, 0);
}

bool reduce_places_agree(const reduce_numbers *a, const reduce_numbers *b) {
    if (agree(a, b, 0)) return true;
    long double greatest = 0;
    for (size_t i = 0; a->kind >= RILL_F32 && i < a->count; i++)
        if (isfinite(reduce_number(a, i))) greatest = fmaxl(greatest, fabsl(reduce_number(a, i)));
    return agree(a, b, greatest * 0x1p-40L);
}

uint64_t reduce_size(const reduce_variable *v) {
    uint64_t size = 1;
    for (size_t k = 0; k < v->rank; k++)
        if (__builtin_mul_overflow(size, v->dimensions[k].length, &size)) size = UINT64_MAX;
    return size;
}

bool reduce_spans(const reduce_variable *v, uint32_t axes) {
    for (size_t k = 0; k < v->rank; k++)
        if (axes >> v->dimensions[k].axis & 1) return true;
    return false;
}

const char *reduce_axis_name(const reduce_field *field, size_t axis) {
    static const char *const numbered[RILL_MAX_AXES] = {"dim_0", "dim_1", "dim_2", "dim_3",
                                                        "dim_4", "dim_5", "dim_6", "dim_7"};
    const char *const name = field->data.dimensions[axis].name;
    return name ? name : numbered[axis];
}

reduce_variable *reduce_variable_find(reduce_variable *list, const char *name) {
    while (list && strcmp(list->name, name) != 0) list = list->next;
    return list;
}

reduce_attribute *reduce_attribute_find(reduce_attribute *list, const char *name) {
    while (list && strcmp(list->name, name) != 0) list = list->next;
    return list;
}

const char *reduce_text_of(const reduce_variable *v, const char *attribute) {
    const reduce_attribute *const a = reduce_attribute_find(v->attributes, attribute);
    return a ? a->text : NULL;
}

void reduce_attribute_set(reduce_arena *arena, reduce_attribute **list, const char *name,
                          const char *text) {
    while (*list && strcmp((*list)->name, name) != 0) list = &(*list)->next;
    reduce_attribute *const next = *list ? (*list)->next : NULL;
    *list = text ? reduce_new(arena, 1, sizeof **list) : next;
    if (text) **list = (reduce_attribute){.next = next, .name = name, .text = text};
}

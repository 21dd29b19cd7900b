/* Compares a file with the first. */
#include "cli/reduce/calendar.h"
#include "cli/reduce/join.h"
#include "tool/units.h"

#include <inttypes.h>
#include <string.h>

/* A failure's message so far says why the files cannot be joined. */
#define MISMATCH(...) rill_fail(RILL_ERR_FORMAT, __VA_ARGS__)

static rill_status compare_shapes(const reduce_field *first, const reduce_field *field) {
    if (first->data.rank != field->data.rank)
        return MISMATCH("they have %" PRIu64 " and %" PRIu64 " dimensions", first->data.rank,
                        field->data.rank);
    for (size_t k = 0; k < first->data.rank; k++) {
        const reduce_dimension *const a = &first->data.dimensions[k];
        const reduce_dimension *const b = &field->data.dimensions[k];
        if (a->name && b->name && strcmp(a->name, b->name) != 0)
            return MISMATCH("dimension %zu is %s in one and %s in the other", k, a->name, b->name);
        if (k && a->length != b->length)
            return MISMATCH("%s has the lengths %" PRIu64 " and %" PRIu64,
                            reduce_axis_name(first, k), a->length, b->length);
        if (!first->coordinates[k] != !field->coordinates[k])
            return MISMATCH("only one has coordinates for %s", reduce_axis_name(first, k));
    }
    return RILL_OK;
}

/* Puts a variable into the units of the first file's. */
static rill_status conform(const reduce_job *job, const reduce_variable *first,
                           reduce_variable *v) {
    const reduce_clock to = reduce_clock_of(first);
    const reduce_clock from = reduce_clock_of(v);
    const int times = reduce_units_are_time(to.units) + reduce_units_are_time(from.units);
    if (times < 2) {
        if (job->options->ignore_units || !(times || cli_units_differ(to.units, from.units)))
            return RILL_OK;
        return MISMATCH("%s is in '%s' and in '%s'; --ignore-units joins them as they are", v->name,
                        to.units ? to.units : "", from.units ? from.units : "");
    }
    const rill_status status = reduce_rebase(&v->values, from, to);
    return status || !v->bounds ? status : reduce_rebase(&v->bounds->values, from, to);
}

static bool attributes_agree(const reduce_attribute *a, const reduce_attribute *b) {
    if (!a->text != !b->text) return false;
    return a->text ? strcmp(a->text, b->text) == 0 : reduce_numbers_agree(&a->numbers, &b->numbers);
}

/* Other text, such as a WKT, can say one thing in many ways. */
static rill_status compare_mappings(const reduce_variable *first, const reduce_variable *v) {
    for (const reduce_attribute *a = first->attributes; a; a = a->next) {
        const reduce_attribute *const b = reduce_attribute_find(v->attributes, a->name);
        const bool defines = a->text ? strcmp(a->name, "grid_mapping_name") == 0 : *a->name != '_';
        if (b && defines && !attributes_agree(a, b))
            return MISMATCH("their grid mappings differ in %s", a->name);
    }
    return RILL_OK;
}

static bool have_one_layout(const reduce_variable *a, const reduce_variable *b) {
    if (a->rank != b->rank || a->is_mapping != b->is_mapping || a->is_text != b->is_text)
        return false;
    for (size_t k = 0; k < a->rank; k++) {
        const reduce_dimension *const d = &a->dimensions[k];
        if (d->axis != b->dimensions[k].axis) return false;
        if (d->axis && d->length != b->dimensions[k].length) return false;
    }
    return true;
}

static reduce_variable *stub_of(const reduce_variable *v, reduce_arena *arena) {
    reduce_variable *const stub = reduce_new(arena, 1, sizeof *stub);
    stub->name = v->name;
    if (reduce_spans(v, 1)) stub->values = v->values;
    return stub;
}

/* Leaves *out null if the variable cannot be joined but may be left out: it is absent, has the
 * first axis in another place, or is a single value, such as a height, that differs. */
static rill_status cut(const reduce_job *job, const reduce_variable *first, reduce_variable *v,
                       reduce_arena *arena, reduce_variable **out) {
    if (!first || !v || !have_one_layout(first, v)) return RILL_OK;
    const bool joins = reduce_spans(v, 1);
    if (joins && v->dimensions[0].axis != 0) return RILL_OK;
    const rill_status status = v->is_mapping ? compare_mappings(first, v) : conform(job, first, v);
    if (status) return v->rank || v->is_mapping ? status : RILL_OK;
    const bool exact = first == job->field.weights;
    if (!joins && !(exact ? reduce_numbers_agree : reduce_places_agree)(&first->values, &v->values))
        return v->rank ? MISMATCH("their values of %s differ", v->name) : RILL_OK;
    *out = stub_of(v, arena);
    if (!first->bounds || !v->bounds || !have_one_layout(first->bounds, v->bounds)) return RILL_OK;
    if (!joins && !reduce_places_agree(&first->bounds->values, &v->bounds->values))
        return v->rank ? MISMATCH("their bounds of %s differ", v->name) : RILL_OK;
    (*out)->bounds = stub_of(v->bounds, arena);
    return RILL_OK;
}

static reduce_attribute *unshared(const reduce_attribute *first, reduce_attribute *own,
                                  reduce_arena *arena) {
    reduce_attribute *list = NULL;
    for (const reduce_attribute *a = first; a; a = a->next) {
        const reduce_attribute *const b = reduce_attribute_find(own, a->name);
        if (!b || !attributes_agree(a, b)) reduce_attribute_set(arena, &list, a->name, "");
    }
    return list;
}

static rill_status cut_variables(const reduce_job *job, reduce_field *field, reduce_arena *arena,
                                 reduce_field *piece) {
    const reduce_field *const first = &job->field;
    rill_status status = RILL_OK;
    for (size_t k = 0; k < first->data.rank && !status; k++)
        status =
            cut(job, first->coordinates[k], field->coordinates[k], arena, &piece->coordinates[k]);
    reduce_variable **end = &piece->others;
    for (const reduce_variable *v = first->others; v && !status; v = v->next) {
        status = cut(job, v, reduce_variable_find(field->others, v->name), arena, end);
        if (*end) end = &(*end)->next;
    }
    if (!status) status = cut(job, first->weights, field->weights, arena, &piece->weights);
    if (status || !first->weights || piece->weights) return status;
    return MISMATCH("their weights must be equal, or start with the dimension %s",
                    reduce_axis_name(first, 0));
}

rill_status reduce_cut_piece(const reduce_job *job, reduce_field *field, reduce_arena *arena,
                             reduce_field *piece) {
    const reduce_field *const first = &job->field;
    *piece = (reduce_field){.file = field->file, .data = field->data};
    piece->data.attributes = unshared(first->data.attributes, field->data.attributes, arena);
    piece->globals = unshared(first->globals, field->globals, arena);
    if (!cli_units_differ(reduce_text_of(&first->data, "units"),
                          reduce_text_of(&field->data, "units")))
        reduce_attribute_set(arena, &piece->data.attributes, "units", NULL);
    rill_status status = compare_shapes(first, field);
    if (!status) status = cut_variables(job, field, arena, piece);
    const char *const *const paths = job->options->operands;
    return status ? rill_fail(status, "%s and %s cannot be joined: %s", paths[first->file],
                              paths[field->file], rill_last_error())
                  : RILL_OK;
}

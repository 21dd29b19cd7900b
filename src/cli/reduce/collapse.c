#include "cli/reduce/collapse.h"

#include "cli/reduce/axis.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

/* Lists of patterns for attributes' names, each up to a null. */
static const char *const of_storage[] = {"_*",
                                         "missing_value",
                                         "scale_factor",
                                         "add_offset",
                                         "*valid_range",
                                         "valid_m[ia][nx]",
                                         "actual_range",
                                         "least_significant_digit",
                                         "CLASS",
                                         "NAME",
                                         "*_LIST",
                                         "DIMENSION_LABELS",
                                         NULL};
static const char *const naming_others[] = {
    "ancillary_variables", "cell_measures", "formula_terms", "edges", "coordinates", NULL};
static const char *const of_single_values[] = {"flag_*", NULL};
static const char *const of_the_quantity[] = {"units", "standard_name", "calendar", NULL};
static const char *const of_spacing[] = {"point_spacing", "modulo", "delta_t", "avg_period", NULL};
static const char *const of_the_file[] = {
    "_*",           "tracking_id", "frequency", "external_variables", "time_coverage_*",
    "geospatial_*", NULL};

static void remove_like(reduce_attribute **list, const char *const *patterns) {
    while (*list) {
        const char *const *p = patterns;
        while (*p && fnmatch(*p, (*list)->name, 0) != 0) p++;
        if (*p)
            *list = (*list)->next;
        else
            list = &(*list)->next;
    }
}

static void tidy(reduce_arena *arena, reduce_variable *v) {
    const bool climatology = !reduce_text_of(v, "bounds") && reduce_text_of(v, "climatology");
    remove_like(&v->attributes, of_storage);
    remove_like(&v->attributes, naming_others);
    reduce_attribute_set(arena, &v->attributes, climatology ? "bounds" : "climatology", NULL);
    reduce_attribute_set(arena, &v->attributes, climatology ? "climatology" : "bounds",
                         v->bounds ? v->bounds->name : NULL);
    if (v->bounds) v->bounds->attributes = NULL; /* they inherit all that holds */
}

/* Null if it has no cells. */
static reduce_variable *collapse_axis(reduce_arena *arena, reduce_variable *c) {
    reduce_gather(c);
    const reduce_span points = reduce_span_of(&c->values);
    const reduce_span span = c->bounds ? reduce_span_of(&c->bounds->values) : points;
    if (isnan(span.low)) return NULL;
    const bool climatology = c->bounds && reduce_text_of(c, "climatology");
    if (!c->bounds) {
        c->bounds = reduce_new(arena, 1, sizeof *c->bounds);
        *c->bounds = (reduce_variable){.name = reduce_print(arena, "%s_bnds", c->name),
                                       .rank = 2,
                                       .dimensions[1] = {"bnds", 2, REDUCE_NO_AXIS, false}};
    }
    c->dimensions[0].length = 1;
    c->bounds->dimensions[0] = c->dimensions[0];
    const reduce_span around = climatology ? points : span;
    double *const numbers = reduce_new(arena, 3, sizeof *numbers);
    numbers[0] = (double)(reduce_spells_dates(c) ? points.low : (around.low + around.high) / 2);
    numbers[1] = (double)span.low;
    numbers[2] = (double)span.high;
    c->values = (reduce_numbers){RILL_F64, 1, numbers};
    c->bounds->values = (reduce_numbers){RILL_F64, 2, numbers + 1};
    remove_like(&c->attributes, of_spacing);
    return c;
}

static const char *append(reduce_arena *arena, const char *list, const char *word) {
    return list && *list ? reduce_print(arena, "%s %s", list, word) : word;
}

static const char *cell_methods(reduce_job *job) {
    static const char *const methods[] = {"mean",
                                          "sum",
                                          "minimum",
                                          "maximum",
                                          "sum (comment: count of values)",
                                          "variance",
                                          "standard_deviation"};
    reduce_arena *const arena = &job->arena;
    const reduce_field *const field = &job->field;
    const char *text = reduce_text_of(&field->data, "cell_methods");
    for (size_t k = 0; k < field->data.rank; k++)
        if (job->axes >> k & 1)
            text = append(arena, text, reduce_print(arena, "%s:", reduce_axis_name(field, k)));
    text = append(arena, text, methods[job->op]);
    if (!job->weighted) return text;
    const char *by = !field->weights         ? NULL
                     : *field->weights->name ? field->weights->name
                                             : "an array";
    if (job->options->extent) by = append(arena, by, by ? "and extent" : "extent");
    return reduce_print(arena, "%s (comment: weighted by %s)", text, by);
}

/* Several mappings need the coordinates that each is for, so their text stays as it is. */
static void list_others(reduce_job *job) {
    reduce_field *const field = &job->field;
    const char *coordinates = NULL;
    const char *mapping = NULL;
    const char *const as_given = reduce_text_of(&field->data, "grid_mapping");
    for (reduce_variable **v = &field->others; *v;) {
        if (reduce_spans(*v, job->axes)) {
            *v = (*v)->next;
            continue;
        }
        tidy(&job->arena, *v);
        if ((*v)->is_mapping)
            mapping = as_given && strchr(as_given, ':') ? as_given : (*v)->name;
        else
            coordinates = append(&job->arena, coordinates, (*v)->name);
        v = &(*v)->next;
    }
    reduce_attribute_set(&job->arena, &field->data.attributes, "coordinates", coordinates);
    reduce_attribute_set(&job->arena, &field->data.attributes, "grid_mapping", mapping);
}

static void describe_data(reduce_job *job) {
    reduce_variable *const data = &job->field.data;
    const bool packed =
        job->options->no_decode && (reduce_attribute_find(data->attributes, "scale_factor") ||
                                    reduce_attribute_find(data->attributes, "add_offset"));
    if (packed || job->op == REDUCE_COUNT || job->op == REDUCE_VARIANCE ||
        (job->op == REDUCE_SUM && job->weighted))
        remove_like(&data->attributes, of_the_quantity);
    if (job->op != REDUCE_MIN && job->op != REDUCE_MAX)
        remove_like(&data->attributes, of_single_values);
    tidy(&job->arena, data);
    reduce_attribute_set(&job->arena, &data->attributes, "cell_methods", cell_methods(job));
    if (!*data->name) data->name = reduce_op_name(job->op);
}

/* As in a matrix whose rows and columns are one dimension. */
static bool keeps_namesake(const reduce_job *job, size_t axis) {
    for (size_t k = 0; k < job->field.data.rank; k++)
        if (!(job->axes >> k & 1) &&
            strcmp(reduce_axis_name(&job->field, k), reduce_axis_name(&job->field, axis)) == 0)
            return true;
    return false;
}

void reduce_collapse(reduce_job *job) {
    reduce_field *const field = &job->field;
    for (size_t k = 0; k < field->data.rank; k++) {
        reduce_variable **const c = &field->coordinates[k];
        if (*c && job->axes >> k & 1)
            *c = keeps_namesake(job, k) ? NULL : collapse_axis(&job->arena, *c);
        if (*c) tidy(&job->arena, *c);
    }
    describe_data(job);
    list_others(job);
    remove_like(&field->globals, of_the_file);
    field->weights = NULL;
}

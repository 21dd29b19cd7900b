#include "cli/reduce/read.h"

#include "cli/reduce/axis.h"
#include "cli/reduce/calendar.h"
#include "cli/reduce/grid.h"
#include "tool/opening.h"
#include "tool/options.h"
#include "tool/units.h"

#include <inttypes.h>
#include <string.h>

typedef struct reading {
    const char *path;
    rill_catalog *catalog;
    reduce_arena *arena;
    reduce_field *field;
    rill_slice_range ranges[RILL_MAX_AXES]; /* of the field's axes */
    bool only_ends;                         /* of the first */
    bool needs_cells;                       /* but all of its coordinate, unless that is a time */
} reading;

static const char *base_name(const char *path) {
    const char *const slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static rill_status copy_attributes(reduce_arena *arena, const rill_attribute *from, size_t n,
                                   reduce_attribute **list) {
    rill_status status = RILL_OK;
    for (size_t i = 0; i < n && !status; i++, list = &(*list)->next) {
        reduce_attribute *const a = *list = reduce_new(arena, 1, sizeof *a);
        a->name = reduce_copy(arena, from[i].name);
        a->text = reduce_copy(arena, from[i].text);
        if (a->text) continue;
        const rill_kind kept = reduce_kept_kind(from[i].kind);
        a->numbers = reduce_numbers_new(arena, from[i].kind, from[i].count);
        rill_stream s = rill_of(from[i].values, from[i].count, rill_numeric_type(from[i].kind));
        status = rill_copy_into(rill_convert(&s, kept), a->numbers.data, a->numbers.count,
                                rill_numeric_type(kept), NULL);
    }
    return status;
}

/* Its dimensions are whole, and on no axis yet. */
static rill_status describe(const reading *r, const rill_dataset *d, reduce_variable *v) {
    v->name = reduce_copy(r->arena, base_name(d->name));
    v->rank = d->rank;
    for (size_t k = 0; k < d->rank; k++) {
        const rill_dimension *const from = &d->dimensions[k];
        const char *const name = from->name ? from->name : from->coordinate;
        v->dimensions[k] = (reduce_dimension){name ? reduce_copy(r->arena, base_name(name)) : NULL,
                                              from->length, REDUCE_NO_AXIS, from->unlimited};
    }
    return copy_attributes(r->arena, d->attributes, d->attribute_count, &v->attributes);
}

/* Makes a dimension the field's axis, unless it has another length. */
static bool put_on_axis(const reading *r, reduce_dimension *d, size_t axis) {
    if (axis >= r->field->data.rank || d->length != r->field->whole[axis]) return false;
    *d = r->field->data.dimensions[axis];
    return true;
}

/* The axis for dimension k: the first of its name that is free. Without names the last dimensions
 * go together, as in NumPy. */
static size_t find_axis(const reading *r, const reduce_variable *v, size_t k) {
    const reduce_variable *const data = &r->field->data;
    const char *const name = v->dimensions[k].name;
    for (size_t axis = 0; name && axis < data->rank; axis++) {
        const char *const other = data->dimensions[axis].name;
        if (other && strcmp(name, other) == 0 && !reduce_spans(v, 1U << axis)) return axis;
    }
    const size_t axis = data->rank - (v->rank - k);
    if (axis >= data->rank || reduce_spans(v, 1U << axis)) return REDUCE_NO_AXIS;
    return name && data->dimensions[axis].name ? REDUCE_NO_AXIS : axis;
}

static rill_stream stream_of(const reading *r, const rill_dataset *d, const reduce_variable *v) {
    const char *slice = NULL;
    for (size_t k = 0; k < v->rank; k++) {
        const reduce_dimension *const own = &v->dimensions[k];
        const rill_slice_range range = own->axis == REDUCE_NO_AXIS
                                           ? (rill_slice_range){0, 1, own->length}
                                           : r->ranges[own->axis];
        const int64_t stop = (int64_t)range.start + (int64_t)range.count * range.step;
        slice = reduce_print(r->arena, "%s%s%" PRIu64 ":%" PRId64 ":%" PRId64, k ? slice : "",
                             k ? "," : "", range.start, stop < 0 ? INT64_MIN : stop, range.step);
    }
    return rill_of_dataset(d, &(rill_dataset_options){.struct_size = sizeof(rill_dataset_options),
                                                      .slice = slice,
                                                      .renumber = true,
                                                      .characters = v->is_text});
}

/* The least and the greatest, in the order in which they come. */
static rill_status read_ends(const reading *r, rill_stream *s, reduce_numbers *out) {
    rill_summary all;
    const rill_status status = rill_summarize(rill_drop_nan(s), &all);
    if (status) return status;
    const size_t falls = all.argmax < all.argmin;
    *out = reduce_numbers_new(r->arena, all.kind, all.count ? 2 : 0);
    if (all.count && reduce_is_wide(all.kind)) {
        ((uint64_t *)out->data)[falls] = all.integer_min.low;
        ((uint64_t *)out->data)[!falls] = all.integer_max.low;
    } else if (all.count) {
        ((double *)out->data)[falls] = all.min;
        ((double *)out->data)[!falls] = all.max;
    }
    return RILL_OK;
}

static rill_status read_values(const reading *r, const rill_dataset *d, reduce_variable *v,
                               bool only_ends) {
    rill_stream s = stream_of(r, d, v);
    const rill_kind kind = rill_stream_type(&s).kind;
    if (only_ends || rill_stream_status(&s)) return read_ends(r, &s, &v->values);
    const size_t n = reduce_size(v);
    const rill_kind kept = reduce_kept_kind(kind);
    size_t count = 0;
    v->values = reduce_numbers_new(r->arena, kind, n);
    const rill_status status =
        rill_copy_into(rill_convert(&s, kept), v->values.data, n, rill_numeric_type(kept), &count);
    if (status || count == n) return status;
    /* Masked integers were dropped. With a cell for each position, they leave NaNs. */
    s = stream_of(r, d, v);
    v->values.kind = RILL_F64;
    return rill_reduce_axes(&s, RILL_OP_MAX, &n, 1, 0, v->values.data, n);
}

/* CF looks for a name in the group of the variable that gives it, and then in those above. */
static rill_status find_near(const reading *r, const char *owner, const char *name,
                             const rill_dataset **out) {
    size_t length = *name == '/' ? 0 : (size_t)(base_name(owner) - owner);
    while (strncmp(name, "../", 3) == 0) name += 3;
    for (;;) {
        const char *const path = reduce_print(r->arena, "%.*s%s", (int)length, owner, name);
        const rill_status status = rill_catalog_find(r->catalog, path, NULL, out);
        if (status || *out || !length) return status;
        for (length--; length && owner[length - 1] != '/';) length--;
    }
}

static bool has_numbers(const rill_dataset *d) {
    return d && d->stored != RILL_RECORD && d->rank <= REDUCE_MOST_DIMENSIONS;
}

/* CF gives bounds their coordinate's units, but xarray chooses those of each on its own. */
static rill_status conform_bounds(const reading *r, const reduce_variable *v) {
    const reduce_clock to = reduce_clock_of(v);
    reduce_clock from = reduce_clock_of(v->bounds);
    if (!from.calendar) from.calendar = to.calendar;
    if (!reduce_units_are_time(from.units) || !reduce_units_are_time(to.units) ||
        !cli_units_differ(from.units, to.units))
        return RILL_OK;
    const rill_status status = reduce_rebase(&v->bounds->values, from, to);
    return status ? rill_fail(status, "%s: %s and %s are in different units: %s", r->path, v->name,
                              v->bounds->name, rill_last_error())
                  : RILL_OK;
}

/* Bounds that are absent or of the wrong shape are as good as none. */
static rill_status read_bounds(const reading *r, const rill_dataset *owner, reduce_variable *v,
                               bool only_ends) {
    const char *name = reduce_text_of(v, "bounds");
    if (!name) name = reduce_text_of(v, "climatology");
    const rill_dataset *d = NULL;
    rill_status status = name && *name ? find_near(r, owner->name, name, &d) : RILL_OK;
    if (status || !d || !has_numbers(d) || d->rank != v->rank + 1) return status;
    reduce_variable *const bounds = reduce_new(r->arena, 1, sizeof *bounds);
    status = describe(r, d, bounds);
    for (size_t k = 0; k < v->rank; k++) {
        const char *const own = bounds->dimensions[k].name;
        const char *const wanted = v->dimensions[k].name;
        if (own && wanted && strcmp(own, wanted) != 0) return status;
        if (!put_on_axis(r, &bounds->dimensions[k], v->dimensions[k].axis)) return status;
    }
    v->bounds = bounds;
    if (!status) status = read_values(r, d, bounds, only_ends);
    return status ? status : conform_bounds(r, v);
}

static rill_status read_coordinate(const reading *r, const char *name, size_t axis) {
    const rill_dataset *d = NULL;
    rill_status status = name ? rill_catalog_find(r->catalog, name, NULL, &d) : RILL_OK;
    if (status || !has_numbers(d) || d->rank != 1) return status;
    reduce_variable *const v = reduce_new(r->arena, 1, sizeof *v);
    status = describe(r, d, v);
    if (status || !put_on_axis(r, v->dimensions, axis)) return status;
    v->name = reduce_axis_name(r->field, axis);
    r->field->coordinates[axis] = v;
    const bool only_ends =
        !axis && r->only_ends && !reduce_is_longitude(v) && (!r->needs_cells || reduce_is_time(v));
    status = read_values(r, d, v, only_ends);
    if (!status) status = read_bounds(r, d, v, only_ends);
    if (v->bounds && v->bounds->dimensions[1].length != 2) v->bounds = NULL;
    return status;
}

static bool has_characters(const rill_dataset *d) {
    return d->contents && strcmp(d->contents, "characters") == 0 && d->rank &&
           d->rank <= REDUCE_MOST_DIMENSIONS;
}

static rill_status read_other(const reading *r, const rill_dataset *d, bool is_mapping) {
    reduce_variable **end = &r->field->others;
    if (!d || (is_mapping ? d->rank > 1 : !has_numbers(d) && !has_characters(d))) return RILL_OK;
    reduce_variable *const v = reduce_new(r->arena, 1, sizeof *v);
    rill_status status = describe(r, d, v);
    if (status || reduce_variable_find(*end, v->name)) return status;
    for (size_t k = 0; k < r->field->data.rank; k++)
        if (r->field->coordinates[k] && !strcmp(r->field->coordinates[k]->name, v->name))
            return RILL_OK;
    v->is_mapping = is_mapping;
    if (is_mapping) v->rank = 0;
    v->is_text = !is_mapping && has_characters(d);
    for (size_t k = 0; k < v->rank - v->is_text; k++)
        if (!put_on_axis(r, &v->dimensions[k], find_axis(r, v, k))) return RILL_OK;
    const bool only_ends = r->only_ends && reduce_spans(v, 1);
    if (only_ends && !reduce_tells_time(r->field, v)) return RILL_OK;
    while (*end) end = &(*end)->next;
    *end = v;
    if (is_mapping) return RILL_OK;
    status = read_values(r, d, v, only_ends);
    return status ? status : read_bounds(r, d, v, only_ends);
}

/* In "crs: x y" only the words before colons are grid mappings. */
static rill_status read_others(const reading *r, const rill_dataset *owner, bool mappings) {
    const char *const text =
        reduce_text_of(&r->field->data, mappings ? "grid_mapping" : "coordinates");
    rill_status status = RILL_OK;
    for (const char *word = text; word && *(word += strspn(word, " \t\n:,")) && !status;) {
        const size_t n = strcspn(word, " \t\n:,");
        const rill_dataset *d = NULL;
        if (!mappings || word[n] == ':' || !strchr(text, ':'))
            status = find_near(r, owner->name, reduce_print(r->arena, "%.*s", (int)n, word), &d);
        if (!status) status = read_other(r, d, mappings);
        word += n;
    }
    return status;
}

static rill_status read_weights(const reading *r, const rill_dataset *d, const char *name) {
    if (!d) return rill_fail(RILL_ERR_TYPE, "%s: has no weights '%s'", r->path, name);
    if (!has_numbers(d))
        return rill_fail(RILL_ERR_TYPE, "%s: the weights are not an array of numbers", r->path);
    reduce_variable *const v = r->field->weights = reduce_new(r->arena, 1, sizeof *v);
    const rill_status status = describe(r, d, v);
    for (size_t k = 0; k < v->rank && !status; k++) {
        reduce_dimension *const own = &v->dimensions[k];
        const size_t axis = find_axis(r, v, k);
        if (put_on_axis(r, own, axis)) continue;
        if (own->length == 1 && (axis == REDUCE_NO_AXIS || !own->name)) continue;
        if (axis == REDUCE_NO_AXIS)
            return rill_fail(RILL_ERR_TYPE,
                             "%s: the weights have a dimension that the data lack: %s", r->path,
                             own->name ? own->name : "their first");
        return rill_fail(
            RILL_ERR_TYPE, "%s: along %s there are %" PRIu64 " weights for %" PRIu64 " values",
            r->path, reduce_axis_name(r->field, axis), own->length, r->field->whole[axis]);
    }
    return status ? status : read_values(r, d, v, false);
}

static rill_status find_ranges(reading *r, const char *text) {
    rill_slice slice = {0};
    const rill_status status = text ? rill_slice_parse(text, &slice) : RILL_OK;
    return status ? status
                  : rill_slice_resolve(&slice, r->field->whole, r->field->data.rank, r->ranges);
}

static rill_status read_shape(reading *r, const rill_dataset *d, const char *slice) {
    reduce_variable *const data = &r->field->data;
    if (!d->rank)
        return rill_fail(RILL_ERR_TYPE, "%s: holds one value, with no dimension", r->path);
    if (d->rank > RILL_MAX_AXES)
        return rill_fail(RILL_ERR_LIMIT, "%s: has %zu dimensions, and reduce takes up to %d",
                         r->path, d->rank, RILL_MAX_AXES);
    rill_status status = describe(r, d, data);
    for (size_t k = 0; k < d->rank; k++) r->field->whole[k] = d->dimensions[k].length;
    if (!status) status = find_ranges(r, slice);
    for (size_t k = 0; k < d->rank; k++) {
        data->dimensions[k].length = r->ranges[k].count;
        data->dimensions[k].axis = k;
    }
    return status;
}

rill_status reduce_read_field(const reduce_job *job, size_t file, rill_catalog *catalog,
                              const rill_dataset *dataset, reduce_arena *arena, reduce_field *out) {
    const cli_options *const o = job->options;
    reading r = {.path = o->operands[file], .catalog = catalog, .arena = arena, .field = out};
    const rill_attribute *globals = NULL;
    const rill_dataset *weights = NULL;
    size_t n = 0;
    uint32_t axes = job->axes;
    *out = (reduce_field){.file = file};
    rill_status status = read_shape(&r, dataset, o->file.slice);
    if (!status && !axes) status = reduce_find_axes(job, out, &axes);
    r.only_ends = (axes & 1) && !o->extent && !job->weights_path;
    r.needs_cells = o->operand_count > 1 && !o->allow_repeats;
    for (size_t k = 0; k < dataset->rank && !status; k++)
        status = read_coordinate(&r, dataset->dimensions[k].coordinate, k);
    if (!status) status = read_others(&r, dataset, false);
    if (!status) status = read_others(&r, dataset, true);
    if (!status) status = rill_catalog_attributes(catalog, &globals, &n);
    if (!status) status = copy_attributes(arena, globals, n, &out->globals);
    if (status || !job->weights_name || job->weights_path) return status;
    status = find_near(&r, dataset->name, job->weights_name, &weights);
    return status ? status : read_weights(&r, weights, job->weights_name);
}

/* Gives the reading's field the coordinates of the weights. A grid file may hold the data's
 * auxiliary ones without naming them. */
static rill_status read_grid(const reading *r, const rill_dataset *d, const reduce_field *data) {
    const reduce_variable *const weights = data->weights;
    rill_status status = RILL_OK;
    r->field->data.attributes = weights->attributes;
    for (size_t k = 0; k < d->rank && !status; k++) {
        const size_t axis = weights->dimensions[k].axis;
        if (axis != REDUCE_NO_AXIS) status = read_coordinate(r, d->dimensions[k].coordinate, axis);
    }
    if (!status) status = read_others(r, d, false);
    for (const reduce_variable *v = data->others; v && !status; v = v->next) {
        const rill_dataset *namesake = NULL;
        if (reduce_places_weights(data, v)) status = find_near(r, d->name, v->name, &namesake);
        if (!status) status = read_other(r, namesake, false);
    }
    return status;
}

/* `own` is a list. */
static rill_status compare_grids(const reading *r, const reduce_variable *wanted,
                                 const reduce_variable *own) {
    if (!reduce_places_weights(r->field, wanted)) return RILL_OK;
    const reduce_variable *different = NULL;
    for (; own && !different; own = own->next)
        if (reduce_grids_differ(wanted, own)) different = own;
    if (!different) return RILL_OK;
    return rill_fail(RILL_ERR_FORMAT,
                     "%s: its %s is not the data's %s; --ignore-grid uses the weights as they are",
                     r->path, different->name, wanted->name);
}

/* Weights from south to north would fit data from north to south, and those of a staggered grid
 * the data of its neighbour. */
static rill_status check_grid(const reading *r, const rill_dataset *d) {
    const reduce_field *const data = r->field;
    reduce_arena arena = {0};
    reduce_field own = {.data = data->data};
    memcpy(own.whole, data->whole, sizeof own.whole);
    reading other = *r;
    other.field = &own;
    other.arena = &arena;
    rill_status status = read_grid(&other, d, data);
    for (size_t k = 0; k < data->data.rank && !status; k++)
        status = compare_grids(r, data->coordinates[k], own.coordinates[k]);
    for (const reduce_variable *v = data->others; v && !status; v = v->next)
        status = compare_grids(r, v, own.others);
    reduce_arena_free(&arena);
    return status;
}

rill_status reduce_read_weights(reduce_job *job, cli_input *input) {
    reduce_field *const field = &job->field;
    reading r = {.path = job->weights_path, .arena = &job->arena, .field = field};
    const rill_dataset_options formats = cli_dataset_options(&(cli_options){0});
    const rill_dataset *d = NULL;
    rill_status status = find_ranges(&r, job->options->file.slice);
    /* Several files were each sliced, and the weights are for what is left. */
    if (job->options->operand_count > 1) {
        field->whole[0] = field->data.dimensions[0].length;
        r.ranges[0] = (rill_slice_range){0, 1, field->whole[0]};
    }
    if (!status) status = rill_catalog_open(r.path, &formats, &r.catalog);
    if (!status) status = cli_input_note(input, r.path);
    if (!status) status = rill_catalog_find(r.catalog, job->weights_name, NULL, &d);
    if (!status) status = read_weights(&r, d, job->weights_name);
    if (!status && d && !job->options->ignore_grid) status = check_grid(&r, d);
    rill_catalog_close(r.catalog);
    return status;
}

#include "cli/reduce/join.h"

#include "cli/reduce/axis.h"
#include "cli/reduce/repeats.h"

#include <math.h>
#include <string.h>

/* The variable that orders the files, or null. */
static const reduce_variable *find_time(const reduce_field *field) {
    const reduce_variable *v = field->coordinates[0];
    if (v) return reduce_is_time(v) ? v : NULL;
    for (v = field->others; v && !reduce_tells_time(field, v);) v = v->next;
    return v;
}

/* A piece that lacks the variable has no times. */
static const reduce_variable *time_in(const reduce_field *piece, const reduce_variable *time) {
    static const reduce_variable none;
    const reduce_variable *const v = piece->coordinates[0]
                                         ? piece->coordinates[0]
                                         : reduce_variable_find(piece->others, time->name);
    return v ? v : &none;
}

static bool times_fall(const reduce_field *pieces, size_t n, const reduce_variable *time) {
    for (size_t i = 0; i < n; i++) {
        const reduce_numbers *const times = &time_in(&pieces[i], time)->values;
        if (times->count < 2) continue;
        const long double change = reduce_number(times, times->count - 1) - reduce_number(times, 0);
        if (change != 0) return change < 0;
    }
    return false;
}

static bool cells_overlap(const reduce_variable *early, const reduce_variable *late) {
    return early->bounds && late->bounds &&
           reduce_bounds_overlap(&early->bounds->values, &late->bounds->values);
}

static rill_status check_order(const reduce_job *job, const reduce_field *pieces, size_t n) {
    const reduce_variable *const time = find_time(&job->field);
    if (!time) return reduce_check_cells(job, pieces, n);
    const bool falls = times_fall(pieces, n, time);
    const reduce_field *before = NULL;
    for (const reduce_field *p = pieces; p < pieces + n; p++) {
        if (isnan(reduce_span_of(&time_in(p, time)->values).low)) continue;
        const reduce_field *const previous = before;
        before = p;
        if (!previous) continue;
        const reduce_variable *const early = time_in(falls ? p : previous, time);
        const reduce_variable *const late = time_in(falls ? previous : p, time);
        const reduce_span a = reduce_span_of(&early->values);
        const reduce_span b = reduce_span_of(&late->values);
        /* The cells of a climatology span many years, and so each other. */
        if (a.high < b.low && (reduce_text_of(time, "climatology") || !cells_overlap(early, late)))
            continue;
        return rill_fail(RILL_ERR_FORMAT, "%s and %s %s %s", job->options->operands[previous->file],
                         job->options->operands[p->file],
                         b.high < a.low ? "are out of order in" : "overlap in", time->name);
    }
    return RILL_OK;
}

/* `stubs` has each piece's stub of the variable. Returns false if one has none. */
static bool join_values(reduce_job *job, reduce_variable *v, reduce_variable **stubs, size_t n) {
    uint64_t count = 0;
    rill_kind kind = v->values.kind;
    for (size_t i = 0; i < n; i++) {
        if (!stubs[i]) return false;
        count += stubs[i]->values.count;
        if (stubs[i]->values.kind != kind) kind = RILL_F64;
    }
    if (!reduce_spans(v, 1)) return true;
    v->dimensions[0].length = job->field.data.dimensions[0].length;
    v->values = reduce_numbers_new(&job->arena, kind, count);
    char *to = v->values.data;
    for (size_t i = 0; i < n; i++) {
        if (kind == RILL_F64) (void)reduce_as_doubles(&stubs[i]->values);
        to = mempcpy(to, stubs[i]->values.data, stubs[i]->values.count * sizeof(double));
    }
    return true;
}

static bool join_variable(reduce_job *job, reduce_variable *v, reduce_variable **stubs, size_t n) {
    if (!v || !join_values(job, v, stubs, n)) return false;
    for (size_t i = 0; i < n; i++) stubs[i] = stubs[i]->bounds;
    if (v->bounds && !join_values(job, v->bounds, stubs, n)) v->bounds = NULL;
    return true;
}

static void remove_attributes(reduce_attribute **list, const reduce_attribute *unshared) {
    for (; unshared; unshared = unshared->next)
        reduce_attribute_set(NULL, list, unshared->name, NULL);
}

rill_status reduce_join(reduce_job *job, reduce_field *pieces, size_t n) {
    reduce_field *const field = &job->field;
    const rill_status status = check_order(job, pieces, n);
    if (status) return status;
    field->data.dimensions[0].length = 0;
    for (size_t i = 0; i < n; i++) {
        field->data.dimensions[0].length += pieces[i].data.dimensions[0].length;
        remove_attributes(&field->data.attributes, pieces[i].data.attributes);
        remove_attributes(&field->globals, pieces[i].globals);
    }
    reduce_variable **const stubs = reduce_new(&job->arena, n, sizeof(reduce_variable *));
    for (size_t k = 0; k < field->data.rank; k++) {
        for (size_t i = 0; i < n; i++) stubs[i] = pieces[i].coordinates[k];
        (void)join_variable(job, field->coordinates[k], stubs, n);
    }
    for (size_t i = 0; i < n; i++) stubs[i] = pieces[i].weights;
    (void)join_variable(job, field->weights, stubs, n);
    for (reduce_variable **v = &field->others; *v;) {
        for (size_t i = 0; i < n; i++)
            stubs[i] = reduce_variable_find(pieces[i].others, (*v)->name);
        if (join_variable(job, *v, stubs, n))
            v = &(*v)->next;
        else
            *v = (*v)->next;
    }
    return RILL_OK;
}

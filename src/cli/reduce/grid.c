#include "cli/reduce/grid.h"

#include "cli/reduce/axis.h"

#include <math.h>
#include <strings.h>

static uint32_t axes_of(const reduce_variable *v) {
    uint32_t axes = 0;
    for (size_t k = 0; k < v->rank; k++) axes |= 1U << v->dimensions[k].axis;
    return axes;
}

/* Times are left alone, so that one year's weights serve another. */
bool reduce_places_weights(const reduce_field *field, const reduce_variable *c) {
    return c && c->rank && !c->is_text && !reduce_is_time(c) &&
           !(axes_of(c) & ~axes_of(field->weights));
}

static bool are_counterparts(const reduce_variable *a, const reduce_variable *b) {
    if (b->is_text || axes_of(a) != axes_of(b)) return false;
    return strcasecmp(a->name, b->name) == 0 || (reduce_is_latitude(a) && reduce_is_latitude(b)) ||
           (reduce_is_longitude(a) && reduce_is_longitude(b));
}

/* Where b has the cell that is a's i-th, as their dimensions may come in different orders. */
static size_t same_cell(const reduce_variable *a, size_t i, const reduce_variable *b) {
    size_t index[RILL_MAX_AXES] = {0};
    for (size_t k = a->rank; k--; i /= a->dimensions[k].length)
        index[a->dimensions[k].axis] = i % a->dimensions[k].length;
    size_t at = 0;
    for (size_t k = 0; k < b->rank; k++)
        at = at * b->dimensions[k].length + index[b->dimensions[k].axis];
    return at;
}

/* Grid files often come from another program, which may have worked in floats. */
static long double slack_of(const reduce_variable *a, const reduce_variable *b) {
    if (a->values.kind < RILL_F32 && b->values.kind < RILL_F32) return 0;
    if (reduce_is_longitude(a)) return reduce_half_turn(a) * 0x1p-22L;
    const reduce_span span = reduce_span_of(&a->values);
    return fmaxl(-span.low, span.high) * 0x1p-22L;
}

/* A missing coordinate, as over land, differs from none. */
bool reduce_grids_differ(const reduce_variable *data, const reduce_variable *weights) {
    if (!are_counterparts(data, weights)) return false;
    const bool longitudes = reduce_is_longitude(data);
    const bool angles = longitudes ? reduce_is_longitude(weights)
                                   : reduce_is_latitude(data) && reduce_is_latitude(weights);
    const long double half_turn = reduce_half_turn(data);
    const long double scale = angles ? half_turn / reduce_half_turn(weights) : 1;
    const long double slack = slack_of(data, weights);
    for (size_t i = 0; i < data->values.count; i++) {
        long double gap = reduce_number(&data->values, i) -
                          reduce_number(&weights->values, same_cell(data, i, weights)) * scale;
        if (longitudes && fabsl(gap) > half_turn) gap = remainderl(gap, 2 * half_turn);
        if (fabsl(gap) > slack) return true;
    }
    return false;
}

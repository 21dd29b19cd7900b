#include "cli/reduce/axis.h"

#include "cli/reduce/calendar.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

static bool is_like(const char *text, const char *pattern) {
    return text && fnmatch(pattern, text, FNM_CASEFOLD) == 0;
}

static bool says(const reduce_variable *v, const char *attribute, const char *pattern) {
    return is_like(reduce_text_of(v, attribute), pattern);
}

bool reduce_is_time(const reduce_variable *c) {
    return reduce_units_are_time(reduce_text_of(c, "units")) || says(c, "axis", "T") ||
           says(c, "standard_name", "time") || is_like(c->name, "time");
}

bool reduce_spells_dates(const reduce_variable *c) {
    return says(c, "units", "* as %*") || says(c, "units", "*yyyy*");
}

bool reduce_tells_time(const reduce_field *field, const reduce_variable *v) {
    return !field->coordinates[0] && is_like(field->data.dimensions[0].name, "time") &&
           v->rank == 1 && reduce_spans(v, 1) &&
           reduce_units_are_time(reduce_text_of(v, "units")) &&
           (!reduce_text_of(v, "standard_name") || says(v, "standard_name", "time"));
}

static bool lacks_units(const reduce_variable *c) {
    return !reduce_text_of(c, "units") || says(c, "units", "");
}

/* Many files leave it to a name to say which angle a coordinate is. */
static bool is_angle_named(const reduce_variable *c, const char *brief, const char *full,
                           const char *axis) {
    const bool angle = says(c, "units", "deg*") || says(c, "units", "rad*");
    if (angle && (says(c, "axis", axis) || strcasestr(c->name, brief))) return true;
    return (angle || lacks_units(c)) &&
           (is_like(c->name, brief) || is_like(c->name, full) || says(c, "standard_name", full) ||
            says(c, "long_name", full));
}

/* As "degrees_north" or "degreeN", and unlike "degrees Kelvin" or "degrees from north". */
static bool points(const reduce_variable *c, const char *direction) {
    const char *const units = reduce_text_of(c, "units");
    if (!is_like(units, "deg*")) return false;
    const char *word = units + strlen("deg");
    if (is_like(word, "ree*")) word += strlen("ree");
    word += strspn(word, "sS");
    word += strspn(word, "_- ");
    const size_t n = strcspn(word, " ");
    return (n == 1 || n == strlen(direction)) && strncasecmp(word, direction, n) == 0;
}

bool reduce_is_latitude(const reduce_variable *c) {
    return points(c, "north") ||
           (!points(c, "east") && is_angle_named(c, "lat", "*latitude*", "Y"));
}

bool reduce_is_longitude(const reduce_variable *c) {
    return points(c, "east") ||
           (!reduce_is_latitude(c) && is_angle_named(c, "lon", "*longitude*", "X"));
}

long double reduce_half_turn(const reduce_variable *c) {
    return says(c, "units", "rad*") ? M_PIl : 180;
}

reduce_span reduce_span_of(const reduce_numbers *numbers) {
    reduce_span span = {NAN, NAN};
    for (size_t i = 0; i < numbers->count; i++) {
        span.low = fminl(span.low, reduce_number(numbers, i));
        span.high = fmaxl(span.high, reduce_number(numbers, i));
    }
    return span;
}

/* Bounds that were meant to touch may have been rounded. */
bool reduce_bounds_overlap(const reduce_numbers *low, const reduce_numbers *high) {
    const reduce_span a = reduce_span_of(low);
    const reduce_span b = reduce_span_of(high);
    const bool floats = low->kind == RILL_F32 || high->kind == RILL_F32;
    const long double rounding = fabsl(a.high) * (floats ? 0x1p-23L : 0x1p-50L);
    return a.high - b.low > rounding + 1e-6L * fminl(a.high - a.low, b.high - b.low);
}

static bool is_monotonic(const reduce_numbers *x) {
    size_t rises = 0;
    size_t falls = 0;
    for (size_t i = 1; i < x->count; i++) {
        rises += reduce_number(x, i) > reduce_number(x, i - 1);
        falls += reduce_number(x, i) < reduce_number(x, i - 1);
    }
    return !x->count || rises == x->count - 1 || falls == x->count - 1;
}

static double nearest_turn(double angle, double to, double turn) {
    return angle - turn * nearbyint((angle - to) / turn);
}

void reduce_unwrap(reduce_variable *c) {
    if (!reduce_is_longitude(c)) return;
    const double turn = (double)(2 * reduce_half_turn(c));
    const bool wraps = !is_monotonic(&c->values);
    double *const x = reduce_as_doubles(&c->values);
    for (size_t i = 1; wraps && i < c->values.count; i++) x[i] = nearest_turn(x[i], x[i - 1], turn);
    if (!c->bounds || c->bounds->values.count != 2 * c->values.count) return;
    for (size_t i = 0; i < c->values.count; i++) {
        double *const edges = reduce_as_doubles(&c->bounds->values) + 2 * i;
        const double side = (edges[0] - x[i]) * (edges[1] - x[i]);
        const double width = fabs(edges[1] - edges[0]);
        /* A longitude may lie on its cell's edge, which says nothing of the way round. */
        if (side < 0 || (side == 0 && (width <= turn / 2 || width >= turn))) continue;
        for (size_t k = 0; k < 2; k++) edges[k] = nearest_turn(edges[k], x[i], turn);
    }
}

/* The step to longitude i from the one before it, round the globe. */
static long double step_to(const reduce_variable *c, size_t i) {
    const size_t n = c->values.count;
    const long double step =
        fabsl(reduce_number(&c->values, i % n) - reduce_number(&c->values, (i + n - 1) % n));
    return i % n ? step : 2 * reduce_half_turn(c) - step;
}

static size_t widest_step(const reduce_variable *c) {
    size_t widest = 0;
    for (size_t i = 1; i < c->values.count; i++)
        if (step_to(c, i) > step_to(c, widest)) widest = i;
    return widest;
}

/* Whether the last longitude is a neighbour of the first, so that neither is an outer cell. */
static bool ends_meet(const reduce_variable *c) {
    if (!reduce_is_longitude(c) || c->values.count < 2 || !is_monotonic(&c->values)) return false;
    return step_to(c, 0) >= 0 && 1.5L * step_to(c, 0) < step_to(c, widest_step(c));
}

/* Such a region may end in the middle of its list. Returns the first point after that, or 0. */
static size_t find_gap(const reduce_variable *c) {
    if (!ends_meet(c)) return 0;
    const size_t i = widest_step(c);
    return step_to(c, i) > 1.5L * fmaxl(step_to(c, i - 1), step_to(c, i + 1)) ? i : 0;
}

void reduce_gather(reduce_variable *c) {
    reduce_unwrap(c);
    const size_t gap = find_gap(c);
    if (!gap) return;
    const size_t n = c->values.count;
    const double turn = (double)(2 * reduce_half_turn(c));
    double *const x = reduce_as_doubles(&c->values);
    const bool rises = x[1] > x[0];
    for (size_t i = rises ? gap : 0; i < (rises ? n : gap); i++) {
        x[i] -= turn;
        for (size_t k = 0; c->bounds && k < 2; k++)
            reduce_as_doubles(&c->bounds->values)[2 * i + k] -= turn;
    }
}

static void extents_round_globe(const reduce_variable *c, double *out) {
    const size_t gap = find_gap(c);
    for (size_t i = 0; i < c->values.count; i++) {
        const long double before = step_to(c, i);
        const long double after = step_to(c, i + 1);
        out[i] = (double)(gap && i == gap ? after : i + 1 == gap ? before : (before + after) / 2);
    }
}

/* As the i and j of an ocean model, whose latitudes are an auxiliary coordinate. */
static bool only_numbers_cells(const reduce_field *field, size_t axis) {
    const reduce_variable *const c = field->coordinates[axis];
    if (reduce_is_latitude(c) || reduce_is_longitude(c)) return false;
    if (!lacks_units(c) && !says(c, "units", "1") && !says(c, "units", "none")) return false;
    for (const reduce_variable *v = field->others; v; v = v->next)
        if (reduce_spans(v, 1U << axis) && (reduce_is_latitude(v) || reduce_is_longitude(v)))
            return true;
    return false;
}

/* Edge i lies before point i. The outer two are as far out as the next are in. */
static long double midpoint(const reduce_numbers *x, size_t i) {
    const size_t n = x->count;
    if (i == 0) return reduce_number(x, 0) - (reduce_number(x, 1) - reduce_number(x, 0)) / 2;
    const long double last = reduce_number(x, i - 1);
    return i == n ? last + (last - reduce_number(x, n - 2)) / 2 : (last + reduce_number(x, i)) / 2;
}

static long double sine(long double latitude, long double pole) {
    return fabsl(latitude) >= pole ? copysignl(1, latitude) : sinl(latitude / pole * M_PI_2l);
}

const char *reduce_extents(const reduce_field *field, size_t axis, double *out) {
    const reduce_variable *const c = field->coordinates[axis];
    if (!c) return "has no coordinates";
    if (only_numbers_cells(field, axis))
        return "only numbers them; give their areas with --weights";
    if (reduce_spells_dates(c)) return "spells out dates; 'cdo -r copy' converts them";
    if (!c->bounds && ends_meet(c)) {
        extents_round_globe(c, out);
        return NULL;
    }
    const bool latitude = reduce_is_latitude(c);
    const long double pole = reduce_half_turn(c) / 2;
    const reduce_span span = reduce_span_of(&c->values);
    if (!c->bounds && c->values.count == 1) return "has one point and no bounds";
    if (!c->bounds && !is_monotonic(&c->values))
        return "has no bounds, and neither rises nor falls throughout";
    if (latitude && fmaxl(-span.low, span.high) > pole * 1.0001L) return "goes beyond a pole";
    for (size_t i = 0; i < c->values.count; i++) {
        long double edges[2];
        for (size_t k = 0; k < 2; k++) {
            edges[k] = c->bounds ? reduce_number(&c->bounds->values, 2 * i + k)
                                 : midpoint(&c->values, i + k);
            if (!isfinite(edges[k])) return "has a cell whose edge is missing or infinite";
            if (latitude) edges[k] = sine(edges[k], pole);
        }
        out[i] = (double)fabsl(edges[1] - edges[0]);
    }
    for (size_t i = 0; i < c->values.count; i++)
        if (out[i] > 0) return NULL;
    return c->values.count ? "has bounds that give its cells no length" : NULL;
}

#include "cli/reduce/axis.h"

#include "cli/reduce/calendar.h"

#include <fnmatch.h>
#include <math.h>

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

/* Many files leave it to a name to say which angle a coordinate is. */
static bool is_angle_named(const reduce_variable *c, const char *brief, const char *full) {
    const bool angle = !reduce_text_of(c, "units") || says(c, "units", "") ||
                       says(c, "units", "deg*") || says(c, "units", "rad*");
    return angle && (is_like(c->name, brief) || is_like(c->name, full) ||
                     says(c, "standard_name", full) || says(c, "long_name", full));
}

static bool is_latitude(const reduce_variable *c) {
    return says(c, "units", "deg*north*") || says(c, "units", "deg*N") ||
           is_angle_named(c, "lat", "*latitude*");
}

bool reduce_is_longitude(const reduce_variable *c) {
    return says(c, "units", "deg*east*") || says(c, "units", "deg*[s_ ]E") ||
           says(c, "units", "degreeE") || is_angle_named(c, "lon", "*longitude*");
}

static long double half_turn(const reduce_variable *c) {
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
    const double turn = (double)(2 * half_turn(c));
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

const char *reduce_extents(const reduce_variable *c, double *out) {
    const bool latitude = is_latitude(c);
    const long double pole = half_turn(c) / 2;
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

#include "cli/reduce/weights.h"

#include "cli/reduce/axis.h"
#include "tool/output.h"
#include "tool/vectors.h"

#include <math.h>

enum { LONGEST_RUN = 1024, MOST_FACTORS = RILL_MAX_AXES + 1 };

/* An array that is broadcast: its pitch is 0 along the axes that it lacks. */
typedef struct factor {
    const double *values;
    uint64_t pitch[RILL_MAX_AXES];
} factor;

/* The last axis makes the rows. At most two factors change along it: the variable and an extent. */
typedef struct weighing {
    size_t rank;
    uint64_t shape[RILL_MAX_AXES];
    size_t factor_count;
    factor factors[MOST_FACTORS];
    double ones[LONGEST_RUN];
} weighing;

/* Part of a row. Its k-th weight is scale * first[k * step] * second[k]. */
typedef struct run {
    uint64_t position;
    size_t length;
    double scale;
    const double *first;
    size_t step;
    const double *second;
} run;

static run run_at(const weighing *w, uint64_t position) {
    const size_t last = w->rank - 1;
    uint64_t index[RILL_MAX_AXES];
    uint64_t rest = position;
    const uint64_t left = w->shape[last] - position % w->shape[last];
    for (size_t k = w->rank; k--; rest /= w->shape[k]) index[k] = rest % w->shape[k];
    run r = {position, left < LONGEST_RUN ? left : LONGEST_RUN, 1, w->ones, 1, w->ones};
    for (const factor *f = w->factors; f < w->factors + w->factor_count; f++) {
        const double *at = f->values;
        for (size_t k = 0; k < w->rank; k++) at += index[k] * f->pitch[k];
        if (!f->pitch[last]) {
            r.scale *= *at;
        } else if (f == w->factors) {
            r.first = at;
            r.step = f->pitch[last];
        } else {
            r.second = at;
        }
    }
    return r;
}

RILL_ENUMERATED(placed_float, float);
RILL_ENUMERATED(placed_double, double);

CLI_INLINED placed_double element(const void *in, size_t i, bool floats) {
    const placed_float *const f = (const placed_float *)in + i;
    return floats ? (placed_double){f->position, f->value} : ((const placed_double *)in)[i];
}

CLI_INLINED void pair_up(rill_pair *out, double value, double weight) {
    const bool missing = isunordered(value, weight);
    const double never_negative_zero = weight + 0.0;
    out->x = missing ? 0.0 : value;
    out->y = missing ? -0.0 : never_negative_zero;
}

/* Takes the elements to be the run's first n, and returns whether they were. */
CLI_INLINED bool weigh_in_order(run r, const void *restrict in, size_t n, rill_pair *restrict out,
                                bool floats) {
    uint64_t astray = 0;
#pragma omp simd reduction(| : astray)
    for (size_t k = 0; k < n; k++) {
        const uint64_t position = element(in, k, floats).position;
        astray |= position ^ (r.position + k);
        pair_up(out + k, element(in, k, floats).value, r.scale * r.first[k] * r.second[k]);
    }
    return !astray;
}

CLI_INLINED rill_status weigh(const weighing *w, const void *in, size_t n, rill_pair *out,
                              bool floats) {
    for (size_t i = 0; i < n;) {
        const run r = run_at(w, element(in, i, floats).position);
        const size_t most = r.length < n - i ? r.length : n - i;
        if (r.step == 1 && element(in, i + most - 1, floats).position == r.position + most - 1 &&
            weigh_in_order(r, (const placed_double *)in + i, most, out + i, floats)) {
            i += most;
            continue;
        }
        for (uint64_t k; i < n && (k = element(in, i, floats).position - r.position) < r.length;
             i++)
            pair_up(out + i, element(in, i, floats).value,
                    r.scale * r.first[k * r.step] * r.second[k]);
    }
    return RILL_OK;
}

_Static_assert(sizeof(placed_float) == sizeof(placed_double), "one stride serves both");

static rill_status weigh_floats(const void *w, const void *in, size_t n, void *out) {
    return weigh(w, in, n, out, true);
}

static rill_status weigh_doubles(const void *w, const void *in, size_t n, void *out) {
    return weigh(w, in, n, out, false);
}

CLI_WIDE_VECTORS static rill_status weigh_floats_wide(const void *w, const void *in, size_t n,
                                                      void *out) {
    return weigh(w, in, n, out, true);
}

CLI_WIDE_VECTORS static rill_status weigh_doubles_wide(const void *w, const void *in, size_t n,
                                                       void *out) {
    return weigh(w, in, n, out, false);
}

/* Pairs hold doubles. */
static rill_status refuse_rounding(const void *kind, const void *in, size_t n) {
    const reduce_numbers numbers = {*(const rill_kind *)kind, n, (void *)in};
    for (size_t i = 0; i < n; i++) {
        const long double x = reduce_number(&numbers, i);
        if ((double)x != x && !isnan(x))
            return rill_fail(RILL_ERR_OVERFLOW,
                             "%.0Lf is no double, so it cannot be weighted exactly", x);
    }
    return RILL_OK;
}

static rill_status add_variable(weighing *w, reduce_variable *v) {
    factor *const f = &w->factors[w->factor_count++];
    uint64_t pitch = 1;
    for (size_t k = v->rank; k--; pitch *= v->dimensions[k].length)
        if (v->dimensions[k].axis != REDUCE_NO_AXIS) f->pitch[v->dimensions[k].axis] = pitch;
    const rill_status status = refuse_rounding(&v->values.kind, v->values.data, v->values.count);
    f->values = reduce_as_doubles(&v->values);
    for (size_t i = 0; i < v->values.count; i++)
        if (isinf(f->values[i])) return rill_fail(RILL_ERR_FORMAT, "a weight is infinite");
    return status;
}

static rill_status add_extent(weighing *w, reduce_job *job, size_t axis) {
    reduce_variable *const c = job->field.coordinates[axis];
    double *const extents = reduce_new(&job->arena, c ? c->values.count : 0, sizeof *extents);
    factor *const f = &w->factors[w->factor_count++];
    f->values = extents;
    f->pitch[axis] = 1;
    if (c) reduce_unwrap(c);
    const char *const fault = reduce_extents(&job->field, axis, extents);
    if (!fault) return RILL_OK;
    return rill_fail(RILL_ERR_FORMAT, "%s: --extent needs the sizes of cells, but %s %s",
                     job->options->operands[job->field.file], reduce_axis_name(&job->field, axis),
                     fault);
}

/* Joins the last two axes while every factor steps through them as through one, for longer rows. */
static void lengthen_rows(weighing *w) {
    for (; w->rank > 1; w->rank--) {
        const size_t last = w->rank - 1;
        const factor *const end = w->factors + w->factor_count;
        for (const factor *f = w->factors; f < end && w->shape[last] != 1; f++)
            if (f->pitch[last - 1] != f->pitch[last] * w->shape[last]) return;
        for (factor *f = w->factors; f < end && w->shape[last] != 1; f++)
            f->pitch[last - 1] = f->pitch[last];
        w->shape[last - 1] *= w->shape[last];
    }
}

/* Why they are unlikely to be the weights of a mean, or null. The cosine of a pole's latitude may
 * come out just below 0. */
static const char *doubt(const reduce_job *job, const reduce_variable *weights) {
    const reduce_span span = reduce_span_of(&weights->values);
    if (fminl(-span.low, span.high) > 1e-6L * (span.high - span.low))
        return "have both signs, as latitudes or an undeclared fill value would";
    if (!reduce_spans(weights, job->axes))
        return "have none of the reduced dimensions, so they cancel out of the mean";
    return NULL;
}

void reduce_weigh(reduce_job *job, rill_stream *s) {
    weighing *const w = reduce_new(&job->arena, 1, sizeof *w);
    const reduce_variable *const data = &job->field.data;
    for (size_t i = 0; i < LONGEST_RUN; i++) w->ones[i] = 1;
    for (; w->rank < data->rank; w->rank++) w->shape[w->rank] = data->dimensions[w->rank].length;
    rill_status status = job->field.weights ? add_variable(w, job->field.weights) : RILL_OK;
    for (size_t k = 0; k < w->rank && job->options->extent && !status; k++)
        if (job->axes >> k & 1) status = add_extent(w, job, k);
    lengthen_rows(w);
    rill_stream_fail(s, status);
    const char *const odd = !status && job->field.weights && job->op == REDUCE_MEAN
                                ? doubt(job, job->field.weights)
                                : NULL;
    if (odd) (void)cli_library_failure(rill_fail(RILL_ERR_FORMAT, "the weights %s", odd));

    const bool floats = job->kind == RILL_F32;
    const rill_consumer check = {sizeof check, "weights", .input = rill_stream_type(s),
                                 .batch = {refuse_rounding}};
    const rill_mapper mapper = {sizeof mapper, "weights", .input = RILL_TYPE(placed_double),
                                .output = RILL_TYPE(rill_pair),
                                .batch = {floats ? weigh_floats : weigh_doubles,
                                          floats ? weigh_floats_wide : weigh_doubles_wide}};
    if (reduce_is_wide(job->kind)) rill_peek(s, &check, &job->kind);
    if (!floats) rill_as_f64(s);
    rill_map(rill_enumerate(s), &mapper, w);
}

#include "cli/reduce/compute.h"

#include "tool/output.h"

#include <math.h>

static rill_collector *reducing(const reduce_job *job, rill_op op) {
    const reduce_variable *const data = &job->field.data;
    size_t shape[RILL_MAX_AXES];
    for (size_t k = 0; k < data->rank; k++) shape[k] = data->dimensions[k].length;
    return rill_reducing_axes(op, shape, data->rank, job->axes);
}

/* Doubles would round these. */
static bool gives_integers(const reduce_job *job) {
    return reduce_is_wide(job->kind) && (job->op == REDUCE_MIN || job->op == REDUCE_MAX);
}

static rill_op op_of(const reduce_job *job) {
    switch (job->op) {
    case REDUCE_MEAN: return job->weighted ? RILL_OP_WEIGHTED_MEAN : RILL_OP_MEAN;
    case REDUCE_SUM: return job->weighted ? RILL_OP_DOT : RILL_OP_SUM;
    case REDUCE_MIN: return gives_integers(job) ? RILL_OP_INTEGER_MIN : RILL_OP_MIN;
    case REDUCE_MAX: return gives_integers(job) ? RILL_OP_INTEGER_MAX : RILL_OP_MAX;
    case REDUCE_COUNT: return RILL_OP_COUNT;
    default: return RILL_OP_VARIANCE;
    }
}

RILL_MAPPER(presence, rill_pair, double, pair) {
    return pair.y == 0 && signbit(pair.y) ? 0 : 1;
}

/* The cells and then their counts. */
static rill_collector *with_counts(const reduce_job *job, rill_collector *cells) {
    rill_collector *const both[] = {
        cells, job->weighted ? rill_mapping(presence, NULL, reducing(job, RILL_OP_SUM))
                             : reducing(job, RILL_OP_COUNT)};
    return rill_teeing(both, 2);
}

/* To tell such a cell from an empty one would take a count for each, and several times the work. */
static void warn_of_undefined(const reduce_result *result) {
    bool missing = false;
    for (size_t i = 0; i < result->cells.count; i++) missing |= reduce_is_missing(result, i);
    if (missing)
        (void)cli_library_failure(rill_fail(RILL_ERR_FORMAT,
                                            "the values include infinities, and a cell that they "
                                            "leave undefined is given as missing; "
                                            "--op count tells it from an empty one"));
}

int reduce_compute(reduce_job *job, cli_input *input, reduce_result *out) {
    const size_t n = reduce_cells(job);
    if (n > RILL_MAX_CELLS)
        return cli_input_finish(
            input, rill_fail(RILL_ERR_LIMIT, "the result would have more than 2^32 cells"));
    const bool integers = gives_integers(job);
    const bool empty_is_zero = integers || job->op == REDUCE_SUM;
    const size_t size = (empty_is_zero ? 2 : 1) * sizeof(double);
    double *const cells = reduce_new(&job->arena, job->options->save ? 0 : n, size);
    rill_collector *const c = reducing(job, op_of(job));
    const int status =
        cli_input_collect(input, empty_is_zero ? with_counts(job, c) : c, cells, n * size);
    if (status != CLI_SUCCESS) return status;
    for (size_t i = 0; job->op == REDUCE_SUM && i < n; i++)
        cells[i] = cells[n + i] == 0 ? NAN : cells[i];
    for (size_t i = 0; job->op == REDUCE_STDDEV && i < n; i++) cells[i] = sqrt(cells[i]);
    *out =
        (reduce_result){{integers ? job->kind : RILL_F64, n, cells}, integers ? cells + n : NULL};
    if (input->infinities.seen) warn_of_undefined(out);
    return CLI_SUCCESS;
}

bool reduce_is_missing(const reduce_result *result, size_t cell) {
    return result->counts ? result->counts[cell] == 0 : isnan(((double *)result->cells.data)[cell]);
}

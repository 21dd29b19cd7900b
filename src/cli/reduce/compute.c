#include "cli/reduce/compute.h"

#include <math.h>

typedef struct grid {
    size_t shape[RILL_MAX_AXES];
    size_t rank;
    uint32_t axes;
} grid;

static rill_collector *reducing(const grid *g, rill_op op) {
    return rill_reducing_axes(op, g->shape, g->rank, g->axes);
}

RILL_MAPPER(presence, rill_pair, double, pair) {
    return pair.y == 0 && signbit(pair.y) ? 0 : 1;
}

/* The sums and then the counts, since a sum of nothing is 0. */
static rill_collector *summing(const grid *g, bool weighted) {
    rill_collector *const both[] = {reducing(g, weighted ? RILL_OP_DOT : RILL_OP_SUM),
                                    weighted
                                        ? rill_mapping(presence, NULL, reducing(g, RILL_OP_SUM))
                                        : reducing(g, RILL_OP_COUNT)};
    return rill_teeing(both, 2);
}

static int compute_doubles(reduce_job *job, cli_input *input, const grid *g, reduce_result *out) {
    static const rill_op ops[] = {RILL_OP_MEAN,  RILL_OP_SUM,      RILL_OP_MIN,     RILL_OP_MAX,
                                  RILL_OP_COUNT, RILL_OP_VARIANCE, RILL_OP_VARIANCE};
    const size_t n = reduce_cells(job);
    const bool sums = job->op == REDUCE_SUM;
    const size_t size = (sums ? 2 : 1) * sizeof(double);
    double *const cells = reduce_new(&job->pool, job->options->save ? 0 : n, size);
    rill_collector *const c =
        sums ? summing(g, job->weighted)
             : reducing(g, job->weighted ? RILL_OP_WEIGHTED_MEAN : ops[job->op]);
    const int status = cli_input_collect(input, c, cells, n * size);
    if (status != CLI_SUCCESS) return status;
    for (size_t i = 0; sums && i < n; i++) cells[i] = cells[n + i] == 0 ? NAN : cells[i];
    for (size_t i = 0; job->op == REDUCE_STDDEV && i < n; i++) cells[i] = sqrt(cells[i]);
    *out = (reduce_result){{RILL_F64, n, cells}, NULL};
    return CLI_SUCCESS;
}

RILL_ENUMERATED(placed_integer, uint64_t);

RILL_KEY_WITH(cell_of, placed_integer, uint64_t, x, grid, g) {
    uint64_t cell = 0;
    uint64_t pitch = 1;
    for (size_t k = g->rank; k--; x.position /= g->shape[k]) {
        if (g->axes >> k & 1) continue;
        cell += x.position % g->shape[k] * pitch;
        pitch *= g->shape[k];
    }
    return cell;
}

RILL_MAPPER(unsigned_value, placed_integer, uint64_t, x) {
    return x.value;
}

RILL_MAPPER(signed_value, placed_integer, int64_t, x) {
    return (int64_t)x.value;
}

/* Cells hold doubles, which would round these. Groups keep their elements' type. */
static int compute_wide_extremes(reduce_job *job, cli_input *input, const grid *g,
                                 reduce_result *out) {
    rill_collector *const extreme =
        rill_mapping(job->kind == RILL_I64 ? signed_value : unsigned_value, NULL,
                     job->op == REDUCE_MIN ? rill_minimizing() : rill_maximizing());
    rill_groups groups;
    if (!job->options->merging) rill_enumerate(&input->values);
    const int status =
        cli_input_collect(input, rill_grouping_by(cell_of, g, extreme), &groups, sizeof groups);
    if (status != CLI_SUCCESS) return status;
    const size_t n = reduce_cells(job);
    bool *const present = reduce_new(&job->pool, n, sizeof *present);
    *out = (reduce_result){reduce_numbers_new(&job->pool, job->kind, n), present};
    for (uint64_t cell = 0; cell < n; cell++) {
        const uint64_t *const value = rill_groups_find(&groups, &cell);
        present[cell] = value;
        if (value) ((uint64_t *)out->cells.data)[cell] = *value;
    }
    rill_groups_free(&groups);
    return CLI_SUCCESS;
}

int reduce_compute(reduce_job *job, cli_input *input, reduce_result *out) {
    grid g = {.rank = job->field.data.rank, .axes = job->axes};
    for (size_t k = 0; k < g.rank; k++) g.shape[k] = job->field.data.dimensions[k].length;
    if (reduce_cells(job) > RILL_MAX_CELLS) {
        rill_close(&input->values);
        return cli_input_finish(
            input, rill_fail(RILL_ERR_LIMIT, "the result would have more than 2^32 cells"));
    }
    const bool extreme = job->op == REDUCE_MIN || job->op == REDUCE_MAX;
    return extreme && reduce_is_wide(job->kind) ? compute_wide_extremes(job, input, &g, out)
                                                : compute_doubles(job, input, &g, out);
}

bool reduce_is_missing(const reduce_result *result, size_t cell) {
    return result->present ? !result->present[cell] : isnan(((double *)result->cells.data)[cell]);
}

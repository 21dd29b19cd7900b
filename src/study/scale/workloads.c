#include "study/scale/workloads.h"

typedef struct keyed {
    int64_t key;
    double value;
} keyed;

RILL_PREDICATE(above_half, double, x) {
    return x > 0.5;
}

RILL_MAPPER(square, double, double, x) {
    return x * x;
}

RILL_INDEXED_WITH(product, double, i, scale_data, data) {
    return data->x[i] * data->y[i];
}

RILL_INDEXED_WITH(keyed_at, keyed, i, scale_data, data) {
    return (keyed){(int32_t)(data->x[i] * SCALE_BINS), data->y[i]};
}

RILL_KEY(key_of, keyed, int64_t, k) {
    return k.key;
}

RILL_MAPPER(value_of, keyed, double, k) {
    return k.value;
}

static rill_stream of_x(const scale_data *data) {
    rill_stream s = rill_of_f64(data->x, data->n);
    rill_parallel(&s);
    return s;
}

static rill_stream of_both(const scale_data *data, const rill_indexed *f) {
    rill_stream s = rill_tabulate(data->n, f, data);
    rill_follow(&s, data->x, sizeof *data->x);
    rill_follow(&s, data->y, sizeof *data->y);
    rill_parallel(&s);
    return s;
}

static rill_status sum(const scale_data *data, scale_result *out) {
    rill_stream s = of_x(data);
    return rill_sum_f64(&s, out->few);
}

static rill_status filter(const scale_data *data, scale_result *out) {
    rill_stream s = of_x(data);
    rill_filter(&s, above_half, NULL);
    rill_map(&s, square, NULL);
    return rill_sum_f64(&s, out->few);
}

static rill_status dot(const scale_data *data, scale_result *out) {
    rill_stream s = of_both(data, product);
    return rill_sum_f64(&s, out->few);
}

static rill_status histogram(const scale_data *data, scale_result *out) {
    rill_stream s = of_x(data);
    rill_histogram h;
    const rill_status status = rill_to_histogram(&s, rill_uniform_bins(SCALE_BINS, 0, 1), &h);
    if (status != RILL_OK) return status;
    for (size_t i = 0; i < SCALE_BINS; i++) out->few[i] = (double)h.counts[i];
    out->count = SCALE_BINS;
    rill_histogram_free(&h);
    return RILL_OK;
}

static rill_status group(const scale_data *data, scale_result *out) {
    rill_stream s = of_both(data, keyed_at);
    rill_groups groups;
    rill_collector *sums =
        rill_grouping_by(key_of, NULL, rill_mapping(value_of, NULL, rill_summing()));
    const rill_status status = rill_collect(&s, sums, &groups, sizeof groups);
    if (status != RILL_OK) return status;
    for (size_t i = 0; i < groups.count; i++)
        out->few[((const int64_t *)groups.keys)[i]] = ((const double *)groups.values)[i];
    out->count = SCALE_BINS;
    rill_groups_free(&groups);
    return RILL_OK;
}

static rill_status sort(const scale_data *data, scale_result *out) {
    rill_stream s = of_x(data);
    const rill_status status = rill_to_array(rill_sorted(&s), &out->owned);
    out->values = out->owned.data;
    out->count = out->owned.count;
    return status;
}

const scale_workload scale_workloads[SCALE_WORKLOADS] = {
    {"bandwidth", NULL, scale_loop_read, 2, false},
    {"sum", sum, scale_loop_sum, 1, false},
    {"filter-map-sum", filter, scale_loop_filter, 1, false},
    {"dot", dot, scale_loop_dot, 2, false},
    {"histogram", histogram, scale_loop_histogram, 1, false},
    {"group", group, scale_loop_group, 2, false},
    {"sort", sort, scale_loop_sort, 1, true},
};

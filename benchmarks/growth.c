/* Each workload against itself on a tenth of the input. A run returns a statistic of uniform values
 * that does not depend on their number, so that the two sizes check each other. */
#include "benchmarks/group.h"

#include <stdlib.h>

#if BENCH_RILL

/* A tenth is 128 MiB. Each run takes the next one, so none finds its input in a cache. */
enum { TENTH = 1 << 24, BINS = 256 };

typedef struct growing growing;
typedef double workload(growing *g, const double *x, size_t n);

struct growing {
    workload *work;
    double *x;
    size_t turn;
    rill_array sorted;
};

static double sum_of(rill_stream *s) {
    double sum;
    bench_ok(rill_sum_f64(rill_parallel(s), &sum));
    return sum;
}

static double sum(growing *g, const double *x, size_t n) {
    (void)g;
    rill_stream s = rill_of_f64(x, n);
    return sum_of(&s) / (double)n;
}

RILL_PREDICATE(above_half, double, x) {
    return x > 0.5;
}

RILL_MAPPER(square, double, double, x) {
    return x * x;
}

static double filter_square(growing *g, const double *x, size_t n) {
    (void)g;
    rill_stream s = rill_of_f64(x, n);
    return sum_of(rill_map(rill_filter(&s, above_half, NULL), square, NULL)) / (double)n;
}

static double summary(growing *g, const double *x, size_t n) {
    (void)g;
    rill_summary result;
    rill_stream s = rill_of_f64(x, n);
    bench_ok(rill_summarize(rill_parallel(&s), &result));
    return result.variance;
}

static double histogram(growing *g, const double *x, size_t n) {
    (void)g;
    rill_histogram h;
    rill_stream s = rill_of_f64(x, n);
    bench_ok(rill_to_histogram(rill_parallel(&s), rill_uniform_bins(BINS, 0, 1), &h));
    uint64_t weighted = 0;
    for (uint64_t i = 0; i < BINS; i++) weighted += h.counts[i] * i;
    rill_histogram_free(&h);
    return (double)weighted / (double)n;
}

RILL_KEY(thousandth, double, int64_t, x) {
    return (int64_t)(x * FEW_KEYS);
}

static double group_few(growing *g, const double *x, size_t n) {
    (void)g;
    rill_groups groups;
    rill_stream s = rill_of_f64(x, n);
    rill_collector *sums = rill_grouping_by(thousandth, NULL, rill_summing());
    bench_ok(rill_collect(rill_parallel(&s), sums, &groups, sizeof groups));
    const double *values = groups.values;
    double squares = 0;
    for (size_t i = 0; i < groups.count; i++) squares += values[i] * values[i];
    rill_groups_free(&groups);
    return squares / (double)n / (double)n;
}

static double top(growing *g, const double *x, size_t n) {
    (void)g;
    rill_ranking best;
    rill_stream s = rill_of_f64(x, n);
    bench_ok(rill_top_k(rill_parallel(&s), 100, &best));
    const double last = ((const double *)best.values)[best.count - 1];
    rill_ranking_free(&best);
    return last;
}

static double median(growing *g, const double *x, size_t n) {
    (void)g;
    double middle;
    rill_stream s = rill_of_f64(x, n);
    bench_ok(rill_median(rill_parallel(&s), &middle));
    return middle;
}

static double sort(growing *g, const double *x, size_t n) {
    rill_stream s = rill_of_f64(x, n);
    bench_ok(rill_to_array(rill_sorted(rill_parallel(&s)), &g->sorted));
    return 0;
}

static double digest_sorted(void *data) {
    const rill_array *sorted = &((const growing *)data)->sorted;
    const double *x = sorted->data;
    for (size_t i = 1; i < sorted->count; i++)
        if (x[i - 1] > x[i]) bench_die("element %zu is out of order", i);
    return x[sorted->count / 2];
}

static double whole(void *data) {
    growing *g = data;
    return g->work(g, g->x, (size_t)10 * TENTH);
}

static double tenth(void *data) {
    growing *g = data;
    return g->work(g, g->x + g->turn++ % 10 * TENTH, TENTH);
}

static size_t peak_of(bench_fn *run, void *data) {
    rill_trim();
    const size_t resident = bench_reset_peak();
    run(data);
    const size_t peak = bench_peak();
    return peak > resident ? peak - resident : 0;
}

static size_t peak_beyond_tenth(void *data) {
    const size_t small = peak_of(tenth, data), large = peak_of(whole, data);
    return large > small ? large - small : 0;
}

static void *create(size_t n, workload *work) {
    growing *g = bench_alloc(sizeof *g);
    *g = (growing){.work = work, .x = bench_uniform(n, 1)};
    rill_trim();
    return g;
}

static void drop_result(void *data) {
    rill_array_free(&((growing *)data)->sorted);
}

static void destroy(void *data) {
    drop_result(data);
    free(((growing *)data)->x);
    free(data);
    rill_trim();
}

/* The tolerance is at least six standard errors of a tenth's statistic. */
#define GROWTH(id, title, limit, ...)                                                              \
    static void *create_##id(size_t n) {                                                           \
        return create(n, id);                                                                      \
    }                                                                                              \
    BENCH_CASE(id, .name = "growth/" title, .elements = (size_t)10 * TENTH, .create = create_##id, \
               .destroy = destroy, .tolerance = 2e-3, __VA_ARGS__,                                 \
               .variants = {{"rill", .run = whole}, {"a tenth", tenth, .at_most = (limit)}})

#define FLAT \
    .needs_mib = 1536, .memory_mib = 4, .peak = peak_beyond_tenth, .peak_name = "added peak memory"

GROWTH(sum, "sum", 12, FLAT)
GROWTH(filter_square, "filter-square", 12, FLAT)
GROWTH(summary, "summary", 12, FLAT)
GROWTH(histogram, "histogram", 12, FLAT)
GROWTH(group_few, "group-few", 12, FLAT)
GROWTH(top, "top", 12, FLAT)
/* Its candidates grow until they fill a fixed room, so it has the bound of order/median. */
GROWTH(median, "median", 12, .needs_mib = 1536, .memory_mib = 48)
GROWTH(sort, "sort", 14, .needs_mib = 5120, .prepare = drop_result, .digest = digest_sorted)

#endif

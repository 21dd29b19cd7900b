/* The cost of a call: sums of arrays that are in cache, as a solver makes them. */
#include "benchmarks/bench.h"

#include <stdlib.h>

typedef struct inputs {
    size_t n;
    const double *x;
} inputs;

/* In a region, so that opening it costs little. */
enum { CALLS_A_REGION = 100 };

bench_fn tuned_call, tuned_calls_in_region;

#if BENCH_TUNED

double tuned_call(void *data) {
    const double *x = ((const inputs *)data)->x;
    const size_t n = ((const inputs *)data)->n;
    double sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
    for (size_t i = 0; i < n; i++) sum += x[i];
    return sum;
}

double tuned_calls_in_region(void *data) {
    const double *x = ((const inputs *)data)->x;
    const size_t n = ((const inputs *)data)->n;
    double sum = 0;
#pragma omp parallel
    for (int call = 0; call < CALLS_A_REGION; call++) {
#pragma omp for simd reduction(+ : sum)
        for (size_t i = 0; i < n; i++) sum += x[i];
    }
    return sum / CALLS_A_REGION;
}

#endif
#if BENCH_RILL

static double sum_array(void *data) {
    const inputs *in = data;
    double sum;
    rill_stream s = rill_of_f64(in->x, in->n);
    bench_ok(rill_sum_f64(rill_parallel(&s), &sum));
    return sum;
}

RILL_INDEXED_WITH(element, double, i, inputs, in) {
    return in->x[i];
}

static double sum_tabulated(void *data) {
    const inputs *in = data;
    double sum;
    rill_stream s = rill_tabulate(in->n, element, in);
    bench_ok(rill_sum_f64(rill_parallel(&s), &sum));
    return sum;
}

RILL_LOOP_WITH(add_leaf, double, sum, begin, end, inputs, in) {
    double leaf = 0;
#pragma omp simd reduction(+ : leaf)
    for (size_t i = begin; i < end; i++) leaf += in->x[i];
    *sum += leaf;
}
RILL_COMBINER(add, double, left, right) {
    *left += *right;
}

static double sum_leaves(void *data) {
    const inputs *in = data;
    double sum;
    rill_stream s = rill_range(0, (int64_t)in->n);
    bench_ok(rill_collect_range(rill_parallel(&s), add_leaf, add, in, &sum, sizeof sum));
    return sum;
}

static double sums_in_region(void *data) {
    const inputs *in = data;
    double sum;
#pragma omp parallel
    for (int call = 0; call < CALLS_A_REGION; call++) {
        rill_stream s = rill_of_f64(in->x, in->n);
        bench_ok(rill_sum_f64(rill_team(&s), &sum));
    }
    return sum;
}

static void *create(size_t n) {
    inputs *in = bench_alloc(sizeof *in);
    *in = (inputs){n, bench_uniform(n, 1)};
    return in;
}

static void destroy(void *data) {
    free((void *)((inputs *)data)->x);
    free(data);
}

#define CALLS(id, title, n, times, work, baseline, target)                                        \
    BENCH_CASE(id, .name = "calls/" title, .elements = (n), .repeats = (times), .create = create, \
               .destroy = destroy, .tolerance = 1e-10,                                            \
               .variants = {{"rill", .run = (work)}, {"tuned", (baseline), .at_most = (target)}})

CALLS(sum_few, "sum-1000", 1000, 2000, sum_array, tuned_call, 1.5)
CALLS(sum_many, "sum-30000", 30000, 500, sum_array, tuned_call, 2.5)
CALLS(tabulate_few, "tabulate-1000", 1000, 2000, sum_tabulated, tuned_call, 1.5)
CALLS(tabulate_many, "tabulate-30000", 30000, 500, sum_tabulated, tuned_call, 0)
CALLS(loop_few, "loop-1000", 1000, 1000, sum_leaves, tuned_call, 0)
CALLS(loop_many, "loop-30000", 30000, 500, sum_leaves, tuned_call, 0)
CALLS(team_few, "team-100x1000", 1000, 20, sums_in_region, tuned_calls_in_region, 0)
CALLS(team_many, "team-100x30000", 30000, 5, sums_in_region, tuned_calls_in_region, 0)

#endif

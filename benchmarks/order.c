/* Order statistics, against the time that it takes to read the data once. */
#include "benchmarks/sum.h"

#include <stdlib.h>

#if BENCH_RILL

static double stream_median(void *data) {
    const vectors *v = data;
    double median;
    rill_stream s = rill_of_f64(v->x, v->n);
    bench_ok(rill_median(rill_parallel(&s), &median));
    return median;
}

static double stream_top(void *data) {
    const vectors *v = data;
    rill_ranking top;
    rill_stream s = rill_of_f64(v->x, v->n);
    bench_ok(rill_top_k(rill_parallel(&s), 100, &top));
    const double last = ((const double *)top.values)[top.count - 1];
    rill_ranking_free(&top);
    return last;
}

/* The baseline computes something else, so it gives what uniform data put rill's result near. */
static double sum_to_middle(void *data) {
    return tuned_sum(data) / (double)((const vectors *)data)->n;
}

static double sum_to_top(void *data) {
    return 2 * sum_to_middle(data);
}

static void *random_values(size_t n) {
    vectors *v = bench_alloc(sizeof *v);
    *v = (vectors){.n = n, .x = bench_uniform(n, 1)};
    return v;
}

static void *rising_values(size_t n) {
    vectors *v = random_values(n);
    for (size_t i = 0; i < n; i++) v->x[i] = (double)i / (double)n;
    return v;
}

static void free_values(void *data) {
    free(((vectors *)data)->x);
    free(data);
}

#define LARGE .elements = 1 << 26, .destroy = free_values, .tolerance = 1e-3

BENCH_CASE(median, .name = "order/median", LARGE, .create = random_values, .memory_mib = 48,
           .variants = {{"rill", stream_median}, {"tuned", sum_to_middle, .at_most = 5}})
BENCH_CASE(top, .name = "order/top", LARGE, .create = random_values,
           .variants = {{"rill", stream_top}, {"tuned", sum_to_top, .at_most = 1.5}})
BENCH_CASE(top_rising, .name = "order/top-rising", LARGE, .create = rising_values,
           .variants = {{"rill", stream_top}, {"tuned", sum_to_top}})

#endif

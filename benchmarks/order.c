/* Order statistics, against their peers and the time that it takes to read the data once. */
#include "benchmarks/order.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#if BENCH_PLAIN

/* Replaces the least of a heap, if x is greater. */
static inline void offer(double *heap, double x) {
    if (x <= heap[0]) return;
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < TOP_COUNT; at = child) {
        if (child + 1 < TOP_COUNT && heap[child + 1] < heap[child]) child++;
        if (x <= heap[child]) break;
        heap[at] = heap[child];
    }
    heap[at] = x;
}

double plain_top(void *data) {
    const double *x = ((const vectors *)data)->x;
    const size_t n = ((const vectors *)data)->n;
    double best[TOP_COUNT];
    for (size_t i = 0; i < TOP_COUNT; i++) best[i] = -INFINITY;
#pragma omp parallel
    {
        double own[TOP_COUNT];
        memcpy(own, best, sizeof own);
#pragma omp for schedule(static)
        for (size_t i = 0; i < n; i++) offer(own, x[i]);
#pragma omp critical
        for (size_t i = 0; i < TOP_COUNT; i++) offer(best, own[i]);
    }
    return best[0];
}

#endif
#if BENCH_RILL

static double stream_median(void *data) {
    const vectors *v = data;
    double median;
    rill_stream s = rill_of_f64(v->x, v->n);
    bench_ok(rill_median(rill_parallel(&s), &median));
    return median;
}

RILL_MAPPER(mirrored, double, double, x) {
    return 1 - x;
}

static double stream_mapped_median(void *data) {
    const vectors *v = data;
    double median;
    rill_stream s = rill_of_f64(v->x, v->n);
    bench_ok(rill_median(rill_map(rill_parallel(&s), mirrored, NULL), &median));
    return median;
}

static double stream_top(void *data) {
    const vectors *v = data;
    rill_ranking top;
    rill_stream s = rill_of_f64(v->x, v->n);
    bench_ok(rill_top_k(rill_parallel(&s), TOP_COUNT, &top));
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

static void *values_and_room(size_t n) {
    vectors *v = random_values(n);
    v->y = bench_uniform(n, 1);
    return v;
}

static void *rising_values(size_t n) {
    vectors *v = random_values(n);
    for (size_t i = 0; i < n; i++) v->x[i] = (double)i / (double)n;
    return v;
}

static void free_values(void *data) {
    free(((vectors *)data)->x);
    free(((vectors *)data)->y);
    free(data);
}

#define LARGE .elements = 1 << 26, .destroy = free_values
#define TUNED_SUM(...) \
    { "tuned sum", .tolerance = 1e-3, __VA_ARGS__ }

BENCH_CASE(median, .name = "order/median", LARGE, .create = values_and_room, .memory_mib = 48,
           .variants = {{"rill", .run = stream_median},
                        TUNED_SUM(.run = sum_to_middle, .at_most = 5),
                        BENCH_TBB("nth_element", std_median)})
BENCH_CASE(mapped_median, .name = "order/median-mapped", LARGE, .create = random_values,
           .memory_mib = 600,
           .variants = {{"rill", .run = stream_mapped_median},
                        TUNED_SUM(.run = sum_to_middle, .at_most = 8)})
BENCH_CASE(top, .name = "order/top", LARGE, .create = random_values,
           .variants = {{"rill", .run = stream_top},
                        {"plain", .run = plain_top},
                        TUNED_SUM(.run = sum_to_top, .at_most = 1.5)})
BENCH_CASE(top_rising, .name = "order/top-rising", LARGE, .create = rising_values,
           .variants = {{"rill", .run = stream_top},
                        {"plain", .run = plain_top},
                        TUNED_SUM(.run = sum_to_top)})

#endif

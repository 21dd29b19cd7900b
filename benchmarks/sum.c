/* Exact sums against inexact loops, on arrays too large for any cache. */
#include "benchmarks/sum.h"

#include <stdlib.h>

#if BENCH_PLAIN

double plain_sum(void *data) {
    const vectors v = *(vectors *)data;
    double sum = 0;
#pragma omp parallel for reduction(+ : sum) firstprivate(v)
    for (size_t i = 0; i < v.n; i++) sum += v.x[i];
    return sum;
}

double plain_filtered(void *data) {
    const vectors v = *(vectors *)data;
    double sum = 0;
#pragma omp parallel for reduction(+ : sum) firstprivate(v)
    for (size_t i = 0; i < v.n; i++)
        if (v.x[i] > 0.5) sum += v.x[i] * v.x[i];
    return sum;
}

double plain_products(void *data) {
    const vectors v = *(vectors *)data;
    double sum = 0;
#pragma omp parallel for reduction(+ : sum) firstprivate(v)
    for (size_t i = 0; i < v.n; i++) sum += v.x[i] * v.y[i];
    return sum;
}

#endif
#if BENCH_TUNED

double tuned_sum(void *data) {
    const vectors *v = data;
    const double *x = v->x;
    const size_t n = v->n;
    double sum = 0;
#pragma omp parallel for simd reduction(+ : sum) schedule(simd : static)
    for (size_t i = 0; i < n; i++) sum += x[i];
    return sum;
}

double tuned_filtered(void *data) {
    const vectors *v = data;
    const double *x = v->x;
    const size_t n = v->n;
    double sum = 0;
#pragma omp parallel for simd reduction(+ : sum) schedule(simd : static)
    for (size_t i = 0; i < n; i++) sum += x[i] > 0.5 ? x[i] * x[i] : 0;
    return sum;
}

double tuned_products(void *data) {
    const vectors *v = data;
    const double *x = v->x, *y = v->y;
    const size_t n = v->n;
    double sum = 0;
#pragma omp parallel for simd reduction(+ : sum) schedule(simd : static)
    for (size_t i = 0; i < n; i++) sum += x[i] * y[i];
    return sum;
}

#endif
#if BENCH_RILL

RILL_PREDICATE(above_half, double, x) {
    return x > 0.5;
}

RILL_MAPPER(square, double, double, x) {
    return x * x;
}

RILL_INDEXED_WITH(product, double, i, vectors, v) {
    return v->x[i] * v->y[i];
}

static double total(rill_stream *s) {
    double sum;
    bench_ok(rill_sum_f64(rill_parallel(s), &sum));
    return sum;
}

static double stream_sum(void *data) {
    const vectors *v = data;
    rill_stream s = rill_of_f64(v->x, v->n);
    return total(&s);
}

static double stream_filtered(void *data) {
    const vectors *v = data;
    rill_stream s = rill_of_f64(v->x, v->n);
    rill_filter(&s, above_half, NULL);
    rill_map(&s, square, NULL);
    return total(&s);
}

static double stream_products(void *data) {
    const vectors *v = data;
    rill_stream s = rill_tabulate(v->n, product, v);
    rill_follow(&s, v->x, sizeof *v->x);
    rill_follow(&s, v->y, sizeof *v->y);
    return total(&s);
}

static void *one_vector(size_t n) {
    vectors *v = bench_alloc(sizeof *v);
    *v = (vectors){.n = n, .x = bench_uniform(n, 1)};
    return v;
}

static void *two_vectors(size_t n) {
    vectors *v = one_vector(n);
    v->y = bench_uniform(n, 2);
    return v;
}

static void free_vectors(void *data) {
    vectors *v = data;
    free(v->x);
    free(v->y);
    free(v);
}

#ifdef HAVE_TBB
#define TBB_FILTERED {"oneTBB", tbb_filtered, .own_threads = true},
#else
#define TBB_FILTERED
#endif

/* The tolerance covers the baselines' rounding, and is below the share of one typical element. */
#define LARGE .elements = 1 << 26, .destroy = free_vectors, .tolerance = 1e-10

BENCH_CASE(sum, .name = "sum/exact", LARGE, .create = one_vector,
           .variants = {{"rill", .run = stream_sum},
                        {"plain", plain_sum, .faster_by = 1},
                        {"tuned", tuned_sum, .at_most = 1.3}})

BENCH_CASE(filtered, .name = "sum/filter-square", LARGE, .create = one_vector,
           .variants = {{"rill", .run = stream_filtered},
                        {"plain", plain_filtered, .faster_by = 6},
                        {"tuned", tuned_filtered, .at_most = 1.8},
                        TBB_FILTERED})

BENCH_CASE(products, .name = "sum/products", LARGE, .create = two_vectors,
           .variants = {{"rill", .run = stream_products},
                        {"plain", .run = plain_products},
                        {"tuned", tuned_products, .at_most = 1.3}})

#endif

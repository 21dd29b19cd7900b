/* Exact sums of doubles against inexact loops. */
#include "benchmarks/sum.h"

#include <math.h>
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
        if (v.x[i] > v.limit) sum += v.x[i] * v.x[i];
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
#if BENCH_TUNED || BENCH_AVX2

double TUNED(sum)(void *data) {
    const vectors *v = data;
    const double *x = v->x;
    const size_t n = v->n;
    double sum = 0;
#pragma omp parallel for simd reduction(+ : sum) schedule(simd : static)
    for (size_t i = 0; i < n; i++) sum += x[i];
    return sum;
}

double TUNED(filtered)(void *data) {
    const vectors *v = data;
    const double *x = v->x;
    const size_t n = v->n;
    const double limit = v->limit;
    double sum = 0;
#pragma omp parallel for simd reduction(+ : sum) schedule(simd : static) firstprivate(limit)
    for (size_t i = 0; i < n; i++) sum += x[i] > limit ? x[i] * x[i] : 0;
    return sum;
}

double TUNED(products)(void *data) {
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

RILL_PREDICATE_WITH(above, double, x, double, limit) {
    return x > *limit;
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
    rill_filter(&s, above, &v->limit);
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
    *v = (vectors){.n = n, .x = bench_uniform(n, 1), .limit = 0.5};
    return v;
}

static void *two_vectors(size_t n) {
    vectors *v = one_vector(n);
    v->y = bench_uniform(n, 2);
    return v;
}

static void *keeping_few(size_t n) {
    vectors *v = one_vector(n);
    v->limit = 0.99;
    return v;
}

static void *keeping_most(size_t n) {
    vectors *v = one_vector(n);
    v->limit = 0.01;
    return v;
}

static void *many_decades(size_t n) {
    vectors *v = one_vector(n);
#pragma omp parallel for schedule(static)
    for (size_t i = 0; i < n; i++) v->x[i] = pow(10, 300 * v->x[i] - 150);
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
#define SIZED(n) .elements = (n), .destroy = free_vectors, .tolerance = 1e-10
#define LARGE SIZED(1 << 26)

BENCH_CASE(sum, .name = "sum/exact", LARGE, .create = one_vector,
           .variants = {{"rill", .run = stream_sum},
                        {"plain", plain_sum, .faster_by = 1},
                        {"tuned", tuned_sum, .at_most = 1.1},
                        BENCH_JAVA("sum", 8, 0)})

BENCH_CASE(products, .name = "sum/products", LARGE, .create = two_vectors,
           .variants = {{"rill", .run = stream_products},
                        {"plain", .run = plain_products},
                        {"tuned", tuned_products, .at_most = 1.1},
                        BENCH_JAVA("products", 16, 0)})

BENCH_CASE(few, .name = "sum/filter-1%", LARGE, .create = keeping_few,
           .variants = {{"rill", .run = stream_filtered},
                        {"tuned", tuned_filtered, .at_most = 1.5, .on_zen5 = 1.25},
                        BENCH_JAVA("filter-square 0.99", 8, 0)})

BENCH_CASE(half, .name = "sum/filter-50%", LARGE, .create = one_vector,
           .variants = {{"rill", .run = stream_filtered},
                        {"plain", plain_filtered, .faster_by = 6},
                        {"tuned", tuned_filtered, .at_most = 1.5, .on_zen5 = 1.25},
                        TBB_FILTERED BENCH_JAVA("filter-square 0.5", 8, 0)})

BENCH_CASE(most, .name = "sum/filter-99%", LARGE, .create = keeping_most,
           .variants = {{"rill", .run = stream_filtered},
                        {"tuned", tuned_filtered, .at_most = 1.5, .on_zen5 = 1.25},
                        BENCH_JAVA("filter-square 0.01", 8, 0)})

BENCH_CASE(decades, .name = "sum/300-decades", LARGE, .create = many_decades,
           .variants = {{"rill", .run = stream_sum}, {"plain", plain_sum, .at_most = 3}})

#define CACHED(id, title, make, work)                                                  \
    BENCH_CASE(                                                                        \
        id, .name = "cached/" title, SIZED(1 << 17), .repeats = 200, .create = (make), \
        .variants = {{"rill", .run = stream_##work}, {"plain", plain_##work, .faster_by = 1}})

CACHED(cached_sum, "exact", one_vector, sum)
CACHED(cached_products, "products", two_vectors, products)
CACHED(cached_few, "filter-1%", keeping_few, filtered)
CACHED(cached_half, "filter-50%", one_vector, filtered)
CACHED(cached_most, "filter-99%", keeping_most, filtered)

BENCH_CASE(small, .name = "cached/filter-1000", SIZED(1000), .repeats = 5000, .create = one_vector,
           .variants = {{"rill", .run = stream_filtered},
                        {"plain", plain_filtered, .faster_by = 1}})

#ifdef __x86_64__

#define AVX2(id, title, make, work)                                \
    static double stream_##id(void *data) {                        \
        return bench_on_avx2(stream_##work, data);                 \
    }                                                              \
    BENCH_CASE(id, .name = "avx2/" title, LARGE, .create = (make), \
               .variants = {{"rill", .run = stream_##id}, {"tuned", avx2_##work, .at_most = 1.6}})

AVX2(narrow_sum, "exact", one_vector, sum)
AVX2(narrow_products, "products", two_vectors, products)
AVX2(narrow_few, "filter-1%", keeping_few, filtered)
AVX2(narrow_half, "filter-50%", one_vector, filtered)
AVX2(narrow_most, "filter-99%", keeping_most, filtered)

#endif
#endif

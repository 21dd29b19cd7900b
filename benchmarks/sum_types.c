/* Exact sums of 32-bit numbers. The baselines add in 64 bits, as a careful loop would. */
#include "benchmarks/bench.h"

#include <stdlib.h>

typedef struct numbers {
    size_t n;
    float *floats;
    int32_t *integers;
} numbers;

bench_fn tuned_sum_f32, tuned_sum_i32;

#if BENCH_TUNED

double tuned_sum_f32(void *data) {
    const float *x = ((const numbers *)data)->floats;
    const size_t n = ((const numbers *)data)->n;
    double sum = 0;
#pragma omp parallel for simd reduction(+ : sum) schedule(simd : static)
    for (size_t i = 0; i < n; i++) sum += x[i];
    return sum;
}

double tuned_sum_i32(void *data) {
    const int32_t *x = ((const numbers *)data)->integers;
    const size_t n = ((const numbers *)data)->n;
    int64_t sum = 0;
#pragma omp parallel for simd reduction(+ : sum) schedule(simd : static)
    for (size_t i = 0; i < n; i++) sum += x[i];
    return (double)sum;
}

#endif
#if BENCH_RILL

static double stream_f32(void *data) {
    const numbers *v = data;
    double sum;
    rill_stream s = rill_of_f32(v->floats, v->n);
    bench_ok(rill_sum_f64(rill_parallel(&s), &sum));
    return sum;
}

static double stream_i32(void *data) {
    const numbers *v = data;
    int64_t sum;
    rill_stream s = rill_of_i32(v->integers, v->n);
    bench_ok(rill_sum_i64(rill_parallel(&s), &sum));
    return (double)sum;
}

static void *create(size_t n) {
    numbers *v = bench_alloc(sizeof *v);
    *v = (numbers){n, bench_alloc(n * sizeof *v->floats), bench_alloc(n * sizeof *v->integers)};
    double *draws = bench_uniform(n, 1);
#pragma omp parallel for schedule(static)
    for (size_t i = 0; i < n; i++) {
        v->floats[i] = (float)draws[i];
        v->integers[i] = (int32_t)((draws[i] - 0.5) * 0x1p31);
    }
    free(draws);
    return v;
}

static void destroy(void *data) {
    numbers *v = data;
    free(v->floats);
    free(v->integers);
    free(v);
}

#define LARGE .elements = 1 << 26, .create = create, .destroy = destroy

BENCH_CASE(f32, .name = "sum/f32", LARGE, .tolerance = 1e-10,
           .variants = {{"rill", .run = stream_f32}, {"tuned", tuned_sum_f32, .at_most = 1.3}})

BENCH_CASE(i32, .name = "sum/i32", LARGE,
           .variants = {{"rill", .run = stream_i32},
                        {"tuned", tuned_sum_i32, .at_most = 1.3},
                        BENCH_JAVA("sum-i32", 4, 0)})

#endif

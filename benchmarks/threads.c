/* A map that waits for arithmetic and not for memory, on two threads against one. */
#include "benchmarks/bench.h"

#include <stdlib.h>

typedef struct inputs {
    size_t n;
    double *x;
} inputs;

/* A logistic map that settles into a cycle, so that differences in rounding do not grow. */
static inline double orbit(double x) {
    for (int i = 0; i < 100; i++) x = 3.2 * x * (1 - x);
    return x;
}

bench_fn plain_orbits_on_one, plain_orbits_on_two;

#if BENCH_PLAIN

static double plain_orbits(const inputs *in, int threads) {
    const double *x = in->x;
    const size_t n = in->n;
    double sum = 0;
#pragma omp parallel for reduction(+ : sum) num_threads(threads)
    for (size_t i = 0; i < n; i++) sum += orbit(x[i]);
    return sum;
}

double plain_orbits_on_one(void *data) {
    return plain_orbits(data, 1);
}

double plain_orbits_on_two(void *data) {
    return plain_orbits(data, 2);
}

#endif
#if BENCH_RILL

RILL_MAPPER(to_orbit, double, double, x) {
    return orbit(x);
}

static double stream_orbits(const inputs *in, int threads) {
    double sum;
    rill_stream s = rill_of_f64(in->x, in->n);
    bench_ok(rill_sum_f64(rill_map(rill_threads(&s, threads), to_orbit, NULL), &sum));
    return sum;
}

static double stream_on_one(void *data) {
    return stream_orbits(data, 1);
}

static double stream_on_two(void *data) {
    return stream_orbits(data, 2);
}

static void *create(size_t n) {
    inputs *in = bench_alloc(sizeof *in);
    *in = (inputs){n, bench_uniform(n, 1)};
    return in;
}

static void destroy(void *data) {
    free(((inputs *)data)->x);
    free(data);
}

BENCH_CASE(map, .name = "threads/map", .elements = 1 << 20, .create = create, .destroy = destroy,
           .variants = {{"rill on 2", .run = stream_on_two},
                        {"rill on 1", stream_on_one, .faster_by = 1.9},
                        {"plain on 2", plain_orbits_on_two, .tolerance = 1e-10},
                        {"plain on 1", plain_orbits_on_one, .tolerance = 1e-10, .subject = 2}})

#endif

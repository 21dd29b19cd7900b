/* A solver's reductions: several results in one pass, and a dot product, in memory and in cache. */
#include "benchmarks/bench.h"

#include <math.h>
#include <stdlib.h>

typedef struct fields {
    size_t n;
    double *rho, *e, *u;
} fields;

bench_fn tuned_budget, tuned_dot, avx2_budget, avx2_dot;

#if BENCH_TUNED || BENCH_AVX2

double TUNED(budget)(void *data) {
    const fields *f = data;
    const double *rho = f->rho, *e = f->e, *u = f->u;
    const size_t n = f->n;
    double mass = 0, energy = 0, coldest = INFINITY, fastest = 0;
#pragma omp parallel for simd schedule(simd : static) reduction(+ : mass, energy) \
    reduction(min : coldest) reduction(max : fastest)
    for (size_t i = 0; i < n; i++) {
        mass += rho[i];
        energy += rho[i] * e[i];
        coldest = e[i] < coldest ? e[i] : coldest;
        fastest = fabs(u[i]) > fastest ? fabs(u[i]) : fastest;
    }
    return mass + energy + (coldest + fastest) * (double)n;
}

double TUNED(dot)(void *data) {
    const fields *f = data;
    const double *x = f->rho, *y = f->e;
    const size_t n = f->n;
    double sum = 0;
#pragma omp parallel for simd schedule(simd : static) reduction(+ : sum)
    for (size_t i = 0; i < n; i++) sum += x[i] * y[i];
    return sum;
}

#endif
#if BENCH_RILL

typedef struct budget {
    double mass, energy, coldest, fastest;
} budget;

RILL_INDEXED_WITH(cell, budget, i, fields, f) {
    return (budget){f->rho[i], f->rho[i] * f->e[i], f->e[i], fabs(f->u[i])};
}

static double stream_budget(void *data) {
    static const rill_op ops[] = {RILL_OP_SUM, RILL_OP_SUM, RILL_OP_MIN, RILL_OP_MAX};
    const fields *f = data;
    double got[4];
    rill_stream s = rill_tabulate(f->n, cell, f);
    rill_follow(&s, f->rho, sizeof *f->rho);
    rill_follow(&s, f->e, sizeof *f->e);
    rill_follow(&s, f->u, sizeof *f->u);
    bench_ok(rill_reduce_each(rill_parallel(&s), ops, got, 4));
    return got[0] + got[1] + (got[2] + got[3]) * (double)f->n;
}

static double stream_dot(void *data) {
    const fields *f = data;
    double dot;
    bench_ok(rill_dot_f64(f->rho, f->e, f->n, &dot));
    return dot;
}

static double stream_zipped(void *data) {
    const fields *f = data;
    double dot;
    rill_stream x = rill_of_f64(f->rho, f->n);
    rill_stream y = rill_of_f64(f->e, f->n);
    rill_stream s = rill_zip(&x, &y);
    bench_ok(rill_dot(rill_parallel(&s), &dot));
    return dot;
}

static void *create(size_t n) {
    fields *f = bench_alloc(sizeof *f);
    *f = (fields){n, bench_uniform(n, 1), bench_uniform(n, 2), bench_uniform(n, 3)};
    return f;
}

static void destroy(void *data) {
    fields *f = data;
    free(f->rho);
    free(f->e);
    free(f->u);
    free(f);
}

#define SOLVER(id, title, n, times, work, baseline, target)                                \
    BENCH_CASE(id, .name = (title), .elements = (n), .repeats = (times), .create = create, \
               .destroy = destroy, .tolerance = 1e-10,                                     \
               .variants = {{"rill", .run = (work)}, {"tuned", (baseline), .at_most = (target)}})

#define SIZES(id, title, work, baseline, in_memory, in_cache)                \
    SOLVER(id##_large, title "-4e7", 40000000, 0, work, baseline, in_memory) \
    SOLVER(id##_middle, title "-3e4", 30000, 300, work, baseline, in_cache)  \
    SOLVER(id##_small, title "-1e3", 1000, 2000, work, baseline, 1.5)

SIZES(budget, "solver/each", stream_budget, tuned_budget, 1.25, 4)
SIZES(dot, "solver/dot", stream_dot, tuned_dot, 1.15, 2.5)
SIZES(zipped, "solver/zip", stream_zipped, tuned_dot, 1.15, 2.5)

#ifdef __x86_64__

static double narrow_budget(void *data) {
    return bench_on_avx2(stream_budget, data);
}

static double narrow_dot(void *data) {
    return bench_on_avx2(stream_dot, data);
}

SIZES(narrow_budget, "avx2/each", narrow_budget, avx2_budget, 1.25, 4)
SIZES(narrow_dot, "avx2/dot", narrow_dot, avx2_dot, 1.15, 2.5)

#endif
#endif

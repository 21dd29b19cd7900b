/* Filtering into a new array. Every variant allocates its result while timed, and frees it after.
 */
#include "benchmarks/gather.h"

#include <omp.h>
#include <stdlib.h>

#if BENCH_TUNED

/* With no branch on the data. It stops at the last of `kept`, so it writes nothing past them. */
static void compress(const double *restrict x, double *restrict out, size_t kept) {
    for (size_t i = 0, at = 0; at < kept; i++) {
        out[at] = x[i];
        at += x[i] > 0.5;
    }
}

/* Each thread counts what its share keeps, and then copies that to its place. */
double two_pass_filter(void *data) {
    gathering *g = data;
    const double *x = g->x;
    size_t *counts = bench_alloc((size_t)omp_get_max_threads() * sizeof *counts);
    g->copy = bench_alloc(g->n * sizeof *g->copy);
#pragma omp parallel
    {
        const size_t me = (size_t)omp_get_thread_num(), team = (size_t)omp_get_num_threads();
        const size_t begin = g->n * me / team, end = g->n * (me + 1) / team;
        size_t kept = 0, at = 0;
#pragma omp simd reduction(+ : kept)
        for (size_t i = begin; i < end; i++) kept += x[i] > 0.5;
        counts[me] = kept;
#pragma omp barrier
        for (size_t t = 0; t < me; t++) at += counts[t];
        compress(x + begin, g->copy + at, kept);
        if (me == team - 1) g->copied = at + kept;
    }
    free(counts);
    return 0;
}

#endif
#if BENCH_RILL

RILL_PREDICATE(upper_half, double, x) {
    return x > 0.5;
}

static double stream_to_array(void *data) {
    gathering *g = data;
    rill_stream s = rill_of_f64(g->x, g->n);
    rill_filter(&s, upper_half, NULL);
    bench_ok(rill_to_array(rill_parallel(&s), &g->array));
    return 0;
}

/* Memory that earlier cases left in the arenas would hide part of this one's peak. */
static void *create(size_t n) {
    gathering *g = bench_alloc(sizeof *g);
    *g = (gathering){.n = n, .x = bench_uniform(n, 1)};
    rill_trim();
    return g;
}

static void drop_result(void *data) {
    gathering *g = data;
    rill_array_free(&g->array);
    free(g->copy);
    *g = (gathering){.n = g->n, .x = g->x};
}

static void destroy(void *data) {
    gathering *g = data;
    drop_result(g);
    free(g->x);
    free(g);
    rill_trim();
}

/* A hash of the values and their order, in few enough bits for a double to hold. */
static double digest(void *data) {
    const gathering *g = data;
    const double *kept = g->copy ? g->copy : g->array.data;
    const size_t count = g->copy ? g->copied : g->array.count;
    uint64_t hash = count;
    for (size_t i = 0; i < count; i++)
        hash = hash * 0x9e3779b97f4a7c15U + (uint64_t)(int64_t)(kept[i] * 0x1p53);
    return (double)((hash ^ hash << 32) >> 11);
}

#define PEERS BENCH_TBB("copy_if", std_copy_if, .faster_by = 3) BENCH_JAVA("filter", 8, 4)

/* The result is 256 MiB. */
BENCH_CASE(to_array, .name = "array/filter", .elements = 1 << 26, .create = create,
           .destroy = destroy, .prepare = drop_result, .digest = digest, .memory_mib = 2.2 * 256,
           .variants = {{"rill", .run = stream_to_array}, {"tuned", .run = two_pass_filter}, PEERS})

#endif

/* Filtering into a new array. Every variant allocates its result while timed, and frees it after.
 */
#include "benchmarks/gather.h"

#include <stdlib.h>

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

#ifdef HAVE_TBB
#define COPY_IF {"copy_if", std_copy_if, .faster_by = 3, .own_threads = true},
#else
#define COPY_IF
#endif

/* The result is 256 MiB. */
BENCH_CASE(to_array, .name = "array/filter", .elements = 1 << 26, .create = create,
           .destroy = destroy, .prepare = drop_result, .digest = digest, .memory_mib = 2.2 * 256,
           .variants = {{"rill", .run = stream_to_array}, COPY_IF})

#endif

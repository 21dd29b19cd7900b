/* The different values of an array, in order of first appearance, into a new array. */
#include "benchmarks/distinct.h"

#include <stdlib.h>
#include <string.h>

#if BENCH_RILL

static double stream_distinct(void *data) {
    repeats *r = data;
    rill_stream s = rill_of_i64(r->x, r->n);
    bench_ok(rill_to_array(rill_distinct(rill_parallel(&s)), &r->array));
    return 0;
}

static double stream_unordered(void *data) {
    repeats *r = data;
    rill_stream s = rill_of_i64(r->x, r->n);
    bench_ok(rill_to_array(rill_distinct(rill_unordered(rill_parallel(&s))), &r->array));
    return 0;
}

RILL_MAPPER(halve, int64_t, int64_t, x) {
    return x / 2;
}

RILL_KEY(last_digit, int64_t, int64_t, x) {
    return (int64_t)((uint64_t)x % DIGITS);
}

static double few_keys(repeats *r, rill_stream *s) {
    bench_ok(
        rill_to_array(rill_distinct_by_key(rill_map(s, halve, NULL), last_digit, NULL), &r->array));
    return 0;
}

static double stream_few(void *data) {
    repeats *r = data;
    rill_stream s = rill_of_i64(r->x, r->n);
    return few_keys(r, rill_parallel(&s));
}

static double sequential_few(void *data) {
    repeats *r = data;
    rill_stream s = rill_of_i64(r->x, r->n);
    return few_keys(r, &s);
}

/* Each element is drawn from a pool of random bit patterns. */
static void *create(size_t n) {
    repeats *r = bench_alloc(sizeof *r);
    *r = (repeats){
        .n = n, .x = bench_alloc(n * sizeof *r->x), .copy = bench_alloc(n * sizeof *r->x)};
    double *pool = bench_uniform((size_t)2 * DISTINCT_VALUES, 1);
    double *draws = bench_uniform(n, 2);
#pragma omp parallel for schedule(static)
    for (size_t i = 0; i < n; i++) {
        const double *halves = pool + 2 * (size_t)(draws[i] * DISTINCT_VALUES);
        r->x[i] = (int64_t)((uint64_t)(halves[0] * 0x1p32) << 32 | (uint64_t)(halves[1] * 0x1p32));
    }
    free(pool);
    free(draws);
    return r;
}

static void prepare(void *data) {
    repeats *r = data;
    rill_array_free(&r->array);
    r->hashed = 0;
    memcpy(r->copy, r->x, r->n * sizeof *r->x);
}

static void destroy(void *data) {
    repeats *r = data;
    rill_array_free(&r->array);
    free(r->x);
    free(r->copy);
    free(r->room);
    free(r);
    rill_trim();
}

/* The sum of the different elements, from whichever result there is, cut to fit a double. */
static double digest(void *data) {
    const repeats *r = data;
    const int64_t *kept = r->hashed ? r->copy : r->array.data;
    const size_t count = r->hashed ? r->hashed : r->array.count;
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) sum += (uint64_t)kept[i];
    for (size_t i = 0; !kept && i < r->n; i++)
        if (!i || r->copy[i] != r->copy[i - 1]) sum += (uint64_t)r->copy[i];
    return (double)(sum >> 11);
}

#define TABLES                                                                                   \
    {"a table a thread", .run = distinct_by_thread}, {"shared table", .run = distinct_shared}, { \
        "partitioned table", .run = distinct_partitioned                                         \
    }
#define PEERS \
    BENCH_TBB("parallel_sort", tbb_sort_repeats, .faster_by = 10) BENCH_JAVA("distinct", 8, 0.5)

BENCH_CASE(distinct, .name = "distinct/i64", .elements = 1 << 24, .create = create,
           .destroy = destroy, .prepare = prepare, .digest = digest,
           .variants = {{"rill", .run = stream_distinct}, TABLES, PEERS})

BENCH_CASE(unordered, .name = "distinct/unordered", .elements = 1 << 24, .create = create,
           .destroy = destroy, .prepare = prepare, .digest = digest, .memory_mib = 128,
           .variants = {{"rill", .run = stream_unordered},
                        {"ordered", stream_distinct, .at_most = 1.2},
                        TABLES})

BENCH_CASE(few, .name = "distinct/few-keys", .elements = 1 << 24, .create = create,
           .destroy = destroy, .prepare = prepare, .digest = digest, .memory_mib = 48,
           .variants = {{"rill", .run = stream_few},
                        {"sequential", sequential_few, .faster_by = 1},
                        {"a table a thread", .run = distinct_digits_by_thread}})

#endif

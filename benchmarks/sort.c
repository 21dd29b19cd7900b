/* Sorting doubles into a new array. Every variant allocates its result while timed. */
#include "benchmarks/sort.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#if BENCH_RILL

static rill_stream *in_parallel(rill_stream *stream, const double *x, size_t n) {
    *stream = rill_of_f64(x, n);
    return rill_parallel(stream);
}

static double sort_input(void *data) {
    sorting *s = data;
    rill_stream stream;
    bench_ok(rill_to_array(rill_sorted(in_parallel(&stream, s->x, s->n)), &s->array));
    return 0;
}

static double sort_random(void *data) {
    sorting *s = data;
    rill_stream stream;
    s->input = s->random;
    bench_ok(rill_to_array(rill_sorted(in_parallel(&stream, s->random, s->n)), &s->array));
    return 0;
}

RILL_KEY(itself, double, double, x) {
    return x;
}

static double sort_by_key(void *data) {
    sorting *s = data;
    rill_stream stream;
    rill_sorted_by_key(in_parallel(&stream, s->x, s->n), itself, NULL);
    bench_ok(rill_to_array(&stream, &s->array));
    return 0;
}

RILL_COMPARATOR(rising, double, a, b) {
    return (a > b) - (a < b);
}

static double sort_by_comparator(void *data) {
    sorting *s = data;
    rill_stream stream;
    rill_sorted_by(in_parallel(&stream, s->x, s->n), rising, NULL);
    bench_ok(rill_to_array(&stream, &s->array));
    return 0;
}

/* Memory that earlier cases left in the pool would hide part of this one's peak. */
static void *create_random(size_t n) {
    sorting *s = bench_alloc(sizeof *s);
    *s = (sorting){.n = n, .x = bench_uniform(n, 1)};
    rill_trim();
    return s;
}

/* Makes create_<shape>, whose value i of n is made from a uniform u. */
#define SHAPE(shape, value)                               \
    static void *create_##shape(size_t n) {               \
        sorting *s = create_random(n);                    \
        s->random = bench_uniform(n, 1);                  \
        const double *u = s->random;                      \
        for (size_t i = 0; i < n; i++) s->x[i] = (value); \
        return s;                                         \
    }

SHAPE(sorted, (double)i + u[i])
SHAPE(reversed, (double)(n - i) + u[i])
SHAPE(few, floor(16 * u[i]))
SHAPE(skewed, floor(1 / pow(1 - u[i], 4)))

static void drop_result(void *data) {
    sorting *s = data;
    rill_array_free(&s->array);
    free(s->copy);
    s->copy = NULL;
    s->input = s->x;
}

static void destroy(void *data) {
    sorting *s = data;
    drop_result(s);
    free(s->x);
    free(s->random);
    free(s);
    rill_trim();
}

static uint64_t mixed(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    bits = (bits ^ bits >> 32) * 0x9e3779b97f4a7c15U;
    return bits ^ bits >> 29;
}

static uint64_t hash_in_any_order(const double *x, size_t n) {
    uint64_t hash = 0;
    for (size_t i = 0; i < n; i++) hash += mixed(x[i]);
    return hash;
}

/* The variants of a shape sort different values, so each result is checked against its input. */
static double digest(void *data) {
    const sorting *s = data;
    const double *out = s->copy ? s->copy : s->array.data;
    for (size_t i = 1; i < s->n; i++)
        if (out[i - 1] > out[i]) bench_die("element %zu is out of order", i);
    if (hash_in_any_order(out, s->n) != hash_in_any_order(s->input, s->n))
        bench_die("the sorted values are not those of the input");
    return (double)s->n;
}

#define TBB(...) BENCH_TBB("oneTBB", tbb_sort_copy, __VA_ARGS__)
#define JAVA(work) BENCH_JAVA(work, 8, 8)
#ifdef HAVE_HIGHWAY
#define VQSORT {"vqsort", vqsort_copy, .faster_by = 1.5},
#else
#define VQSORT
#endif

#define SORT_CASE(id, shape, n, ...)                                               \
    BENCH_CASE(id, .name = "sort/" #id, .elements = (n), .create = create_##shape, \
               .destroy = destroy, .prepare = drop_result, .digest = digest,       \
               .memory_mib = 2.2 * 8 * (n) / (1 << 20), .variants = {__VA_ARGS__})
#define SHAPE_CASE(shape)                                         \
    SORT_CASE(shape, shape, 1 << 24, {"rill", .run = sort_input}, \
              {"random", sort_random, .at_most = 1.5}, JAVA("sort " #shape))

SORT_CASE(random, random, 1 << 24, {"rill", .run = sort_input},
          TBB(.faster_by = 5) VQSORT JAVA("sort random"))
SHAPE_CASE(sorted)
SHAPE_CASE(reversed)
SHAPE_CASE(few)
SHAPE_CASE(skewed)
SORT_CASE(key, random, 1 << 22, {"rill", .run = sort_by_key}, TBB(.faster_by = 1) JAVA("sort-key"))
SORT_CASE(comparator, random, 1 << 22, {"rill", .run = sort_by_comparator},
          TBB(.faster_by = 1) JAVA("sort-comparator"))

#endif

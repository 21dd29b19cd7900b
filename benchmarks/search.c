/* Short circuits. */
#include "benchmarks/search.h"

#include <stdlib.h>

#if BENCH_TUNED

/* The threads take blocks in turn, and skip those past the earliest match so far. */
double tuned_find_first(void *data) {
    enum { BLOCK = 1 << 16 };
    const double *x = ((const haystack *)data)->x;
    const size_t n = ((const haystack *)data)->n;
    _Atomic size_t first = n;
#pragma omp parallel for schedule(static, 1)
    for (size_t begin = 0; begin < n; begin += BLOCK) {
        if (begin > first) continue;
        const size_t end = begin + BLOCK < n ? begin + BLOCK : n;
        size_t matches = 0, at = begin;
#pragma omp simd reduction(+ : matches)
        for (size_t i = begin; i < end; i++) matches += x[i] > 1;
        if (matches == 0) continue;
        while (!(x[at] > 1)) at++;
#pragma omp critical
        if (at < first) first = at;
    }
    return x[first];
}

#endif
#if BENCH_RILL

RILL_PREDICATE(above_one, double, x) {
    return x > 1;
}
RILL_PREDICATE(is_rare, int64_t, x) {
    return x % 1000 == 999;
}

static double stream_find_first(void *data) {
    const haystack *h = data;
    double found;
    rill_stream s = rill_of_f64(h->x, h->n);
    bench_ok(
        rill_find_first(rill_filter(rill_parallel(&s), above_one, NULL), &found, sizeof found));
    return found;
}

static double stream_first_ten(void *data) {
    (void)data;
    double sum;
    rill_stream s = rill_range(0, (int64_t)1 << 40);
    bench_ok(rill_sum_f64(rill_limit(rill_filter(rill_parallel(&s), is_rare, NULL), 10), &sum));
    return sum;
}

static void *hide_needle(size_t n) {
    haystack *h = bench_alloc(sizeof *h);
    *h = (haystack){n, bench_uniform(n, 1)};
    h->x[n / 2] = 2;
    return h;
}

static void free_haystack(void *data) {
    free(((haystack *)data)->x);
    free(data);
}

/* The work must read half of the input. */
#define PEERS BENCH_TBB("find_if", std_find_if, .at_most = 1.2) BENCH_JAVA("find-first", 4, 0)

BENCH_CASE(find_first, .name = "search/find-first", .elements = 1 << 26, .create = hide_needle,
           .destroy = free_haystack,
           .variants = {
               {"rill", .run = stream_find_first}, {"tuned", .run = tuned_find_first}, PEERS})

BENCH_CASE(first_ten, .name = "search/limit", .elements = 1, .create = hide_needle,
           .destroy = free_haystack, .seconds = 1e-3, .memory_mib = 16,
           .variants = {{"rill", .run = stream_first_ten}})

#endif

/* Short circuits. */
#include "benchmarks/search.h"

#include <stdlib.h>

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

BENCH_CASE(find_first, .name = "search/find-first", .elements = 1 << 26, .create = hide_needle,
           .destroy = free_haystack,
           .variants = {
               {"rill", stream_find_first},
#ifdef HAVE_TBB
               {"find_if", std_find_if, .at_most = 1.3, .own_threads = true},
#endif
           })

/* One "element" is the whole pipeline, so the table shows its time in nanoseconds. */
BENCH_CASE(first_ten, .name = "search/limit", .elements = 1, .create = hide_needle,
           .destroy = free_haystack, .memory_mib = 16, .variants = {{"rill", stream_first_ten}})

#endif

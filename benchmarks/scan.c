/* Running sums into the caller's buffer. Only rill checks for overflow. */
#include "benchmarks/scan.h"

#include <omp.h>
#include <stdlib.h>

#if BENCH_TUNED

/* Each thread totals its share, and then scans it from the totals of those before. */
double two_pass_scan(void *data) {
    const sequences *q = data;
    const int64_t *restrict x = q->x;
    int64_t *restrict sums = q->sums;
    int64_t *totals = bench_alloc((size_t)omp_get_max_threads() * sizeof *totals);
#pragma omp parallel
    {
        const size_t me = (size_t)omp_get_thread_num();
        const size_t team = (size_t)omp_get_num_threads();
        const size_t begin = q->n * me / team;
        const size_t end = q->n * (me + 1) / team;
        int64_t total = 0;
#pragma omp simd reduction(+ : total)
        for (size_t i = begin; i < end; i++) total += x[i];
        totals[me] = total;
#pragma omp barrier
        int64_t sum = 0;
        for (size_t t = 0; t < me; t++) sum += totals[t];
        for (size_t i = begin; i < end; i++) sums[i] = sum += x[i];
    }
    free(totals);
    return 0;
}

#endif

#if BENCH_RILL

static double stream_scan(void *data) {
    const sequences *q = data;
    rill_stream s = rill_of_i64(q->x, q->n);
    rill_prefix_sum(rill_parallel(&s));
    bench_ok(rill_copy_into(&s, q->sums, q->n, RILL_TYPE(int64_t), NULL));
    return 0;
}

static void *create(size_t n) {
    sequences *q = bench_alloc(sizeof *q);
    *q = (sequences){n, bench_alloc(n * sizeof *q->x), bench_alloc(n * sizeof *q->sums)};
    double *draws = bench_uniform(n, 1);
#pragma omp parallel for schedule(static)
    for (size_t i = 0; i < n; i++) q->x[i] = (int64_t)((draws[i] - 0.5) * 0x1p32);
    free(draws);
    return q;
}

/* No variant can pass on what another wrote. */
static void erase(void *data) {
    const sequences *q = data;
#pragma omp parallel for schedule(static)
    for (size_t i = 0; i < q->n; i++) q->sums[i] = 0;
}

static void destroy(void *data) {
    sequences *q = data;
    free(q->x);
    free(q->sums);
    free(q);
}

/* A hash of the sums and their places, in few enough bits for a double to hold. */
static double digest(void *data) {
    const sequences *q = data;
    uint64_t hash = 0;
#pragma omp parallel for schedule(static) reduction(+ : hash)
    for (size_t i = 0; i < q->n; i++) hash += (uint64_t)q->sums[i] * (2 * i + 1);
    return (double)((hash ^ hash << 32) >> 11);
}

#define PEERS BENCH_TBB("inclusive_scan", std_inclusive_scan) BENCH_JAVA("prefix-sum", 8, 8)

BENCH_CASE(prefix_sum, .name = "scan/i64", .elements = 1 << 26, .create = create,
           .destroy = destroy, .prepare = erase, .digest = digest,
           .variants = {
               {"rill", .run = stream_scan}, {"two-pass", two_pass_scan, .at_most = 1.2}, PEERS})

#endif

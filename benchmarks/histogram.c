/* Histograms, exact moments and hand-written loops, on arrays too large for any cache. */
#include "benchmarks/histogram.h"

#include <stdlib.h>

static double digest_counts(const uint64_t *counts) {
    uint64_t digest = 0;
    for (uint64_t i = 0; i < HISTOGRAM_BINS; i++) digest += counts[i] * (i * i + 1);
    return (double)digest;
}

#if BENCH_PLAIN || BENCH_TUNED

/* It knows that every value is inside the bins, and that their edges are exact. */
static double array_reduction(const vectors *v) {
    const double *x = v->x;
    const size_t n = v->n;
    uint64_t counts[HISTOGRAM_BINS] = {0};
#pragma omp parallel for reduction(+ : counts[:HISTOGRAM_BINS])
    for (size_t i = 0; i < n; i++) counts[(int)(x[i] * HISTOGRAM_BINS)]++;
    return digest_counts(counts);
}

/* Only the sum is compared. The other statistics are used here, so the loops must compute them. */
static double checked_sum(double sum, double squares, double min, double max) {
    if (!(min * sum <= squares && squares <= max * sum)) bench_die("the statistics do not fit");
    return sum;
}

#endif
#if BENCH_PLAIN

double plain_summary(void *data) {
    const double *x = ((const vectors *)data)->x;
    const size_t n = ((const vectors *)data)->n;
    double sum = 0, squares = 0, min = x[0], max = x[0];
#pragma omp parallel for reduction(+ : sum, squares) reduction(min : min) reduction(max : max)
    for (size_t i = 0; i < n; i++) {
        sum += x[i];
        squares += x[i] * x[i];
        if (x[i] < min) min = x[i];
        if (x[i] > max) max = x[i];
    }
    return checked_sum(sum, squares, min, max);
}

double plain_histogram(void *data) {
    return array_reduction(data);
}

#endif
#if BENCH_TUNED

/* The lanes are spelled out, because a compiler will not reorder a minimum that may meet NaN. */
double tuned_summary(void *data) {
    enum { LANES = 32 };
    const double *x = ((const vectors *)data)->x;
    const size_t n = ((const vectors *)data)->n;
    double sum = 0, squares = 0, min = x[0], max = x[0];
#pragma omp parallel reduction(+ : sum, squares) reduction(min : min) reduction(max : max)
    {
        double sums[LANES] = {0}, products[LANES] = {0}, lows[LANES], highs[LANES];
        for (size_t j = 0; j < LANES; j++) lows[j] = highs[j] = x[0];
#pragma omp for schedule(static)
        for (size_t i = 0; i < n; i += LANES) {
#pragma omp simd
            for (size_t j = 0; j < LANES; j++) {
                const double value = x[i + j], low = lows[j], high = highs[j];
                sums[j] += value;
                products[j] += value * value;
                lows[j] = value < low ? value : low;
                highs[j] = value > high ? value : high;
            }
        }
        for (size_t j = 0; j < LANES; j++) {
            sum += sums[j];
            squares += products[j];
            min = lows[j] < min ? lows[j] : min;
            max = highs[j] > max ? highs[j] : max;
        }
    }
    return checked_sum(sum, squares, min, max);
}

double tuned_histogram(void *data) {
    return array_reduction(data);
}

#endif
#if BENCH_RILL

static double stream_histogram(void *data) {
    const vectors *v = data;
    rill_histogram h;
    rill_stream s = rill_of_f64(v->x, v->n);
    bench_ok(rill_to_histogram(rill_parallel(&s), rill_uniform_bins(HISTOGRAM_BINS, 0, 1), &h));
    const double digest = digest_counts(h.counts);
    rill_histogram_free(&h);
    return digest;
}

static double stream_summary(void *data) {
    const vectors *v = data;
    rill_summary summary;
    rill_stream s = rill_of_f64(v->x, v->n);
    bench_ok(rill_summarize(rill_parallel(&s), &summary));
    return summary.sum;
}

static double stream_sum_each(void *data) {
    const vectors *v = data;
    double sums[4];
    rill_stream s = rill_of(v->x, v->n / 4, (rill_type){RILL_RECORD, sizeof *sums, sizeof sums});
    bench_ok(rill_sum_each(rill_parallel(&s), sums, 4));
    return sums[0] + sums[1] + sums[2] + sums[3];
}

RILL_LOOP_WITH(add_each, rill_total, total, begin, end, vectors, v) {
    for (size_t i = begin; i < end; i++) rill_total_add(total, v->x[i]);
}

RILL_COMBINER(merge, rill_total, left, right) {
    rill_total_merge(left, right);
}

static double loop_sum(void *data) {
    const vectors *v = data;
    rill_total total;
    rill_stream s = rill_range(0, (int64_t)v->n);
    rill_follow(rill_parallel(&s), v->x, sizeof *v->x);
    bench_ok(rill_collect_range(&s, add_each, merge, v, &total, sizeof total));
    return rill_total_round(&total);
}

static void *create(size_t n) {
    vectors *v = bench_alloc(sizeof *v);
    *v = (vectors){.n = n, .x = bench_uniform(n, 1)};
    return v;
}

static void destroy(void *data) {
    free(((vectors *)data)->x);
    free(data);
}

#define LARGE .elements = 1 << 26, .create = create, .destroy = destroy

BENCH_CASE(histogram, .name = "histogram/256", LARGE,
           .variants = {{"rill", .run = stream_histogram},
                        {"plain", plain_histogram, .at_most = 1.1},
                        {"tuned", tuned_histogram, .at_most = 1.1},
                        BENCH_JAVA("histogram", 8, 0)})

BENCH_CASE(summary, .name = "moments/summary", LARGE, .tolerance = 1e-10,
           .variants = {{"rill", .run = stream_summary},
                        {"plain", .run = plain_summary},
                        {"tuned", .run = tuned_summary},
                        {"tuned sum", tuned_sum, .at_most = 3},
                        BENCH_JAVA("summary", 8, 0)})

BENCH_CASE(sum_each, .name = "moments/sum-each", LARGE, .tolerance = 1e-10,
           .variants = {{"rill", .run = stream_sum_each}, {"tuned sum", .run = tuned_sum}})

BENCH_CASE(loop, .name = "moments/loop", LARGE, .tolerance = 1e-10,
           .variants = {{"rill", .run = loop_sum}, {"plain", .run = plain_sum}})

#define CHILD "RILL_BENCH_BINS"

enum { PAIRS = 1 << 24, MANY_BINS = 1000000 };

static double weigh_on(void *pairs, int threads) {
    rill_histogram h;
    rill_stream s = rill_of(pairs, PAIRS, RILL_TYPE(rill_pair));
    rill_threads(&s, threads);
    bench_ok(rill_to_weighted_histogram(&s, rill_uniform_bins(MANY_BINS, 0, 1), &h));
    double digest = 0;
    for (size_t i = 0; i < h.bins; i++) digest += h.weights[i] * (double)(h.counts[i] + i);
    rill_histogram_free(&h);
    return digest;
}

__attribute__((constructor)) static void serve_if_child(void) {
    if (getenv(CHILD)) bench_serve_teams(weigh_on, bench_uniform(2 * (size_t)PAIRS, 1));
}

BENCH_TEAM_CASE(on_64, "histogram/weighted-on-64", PAIRS, CHILD, 64)
BENCH_TEAM_CASE(on_256, "histogram/weighted-on-256", PAIRS, CHILD, 256)

#endif

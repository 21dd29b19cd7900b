/* The loops that an expert would write for this very data: their sums are inexact, and they know
 * that every value is in [0, 1). This file is always optimised, and its sums use the instruction
 * set that rill does. */
#include "study/scale/workloads.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

/* Enough independent sums to hide the latency of addition at any vector width. */
enum { LANES = 32, DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

typedef enum term { PLAIN, FILTERED, PRODUCT, GREATER } term;
typedef double stretch_fn(term kind, const double *x, const double *y, size_t n);

#define INLINE static inline __attribute__((always_inline))

INLINE double term_at(term kind, const double *x, const double *y, size_t i) {
    if (kind == PRODUCT) return x[i] * y[i];
    if (kind == GREATER) return x[i] > y[i] ? 1 : 0;
    const double kept = x[i] > 0.5 ? x[i] : 0;
    return kind == FILTERED ? kept * x[i] : x[i];
}

INLINE double add_terms(term kind, const double *x, const double *y, size_t n) {
    double lanes[LANES] = {0}, sum = 0;
    size_t i = 0;
    for (; i + LANES <= n; i += LANES) {
#pragma omp simd
        for (size_t k = 0; k < LANES; k++) lanes[k] += term_at(kind, x + i, y + i, k);
    }
    for (; i < n; i++) sum += term_at(kind, x, y, i);
    for (size_t k = 0; k < LANES; k++) sum += lanes[k];
    return sum;
}

INLINE double add_stretch(term kind, const double *x, const double *y, size_t n) {
    switch (kind) {
    case PLAIN: return add_terms(PLAIN, x, y, n);
    case FILTERED: return add_terms(FILTERED, x, y, n);
    case PRODUCT: return add_terms(PRODUCT, x, y, n);
    default: return add_terms(GREATER, x, y, n);
    }
}

static double add_portable(term kind, const double *x, const double *y, size_t n) {
    return add_stretch(kind, x, y, n);
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static double add_avx2(term kind, const double *x, const double *y,
                                                       size_t n) {
    return add_stretch(kind, x, y, n);
}

__attribute__((target("avx512f"))) static double add_avx512(term kind, const double *x,
                                                            const double *y, size_t n) {
    return add_stretch(kind, x, y, n);
}

static stretch_fn *const forms[RILL_ISA_COUNT] = {add_portable, add_avx2, add_avx512};
#else
static stretch_fn *const forms[RILL_ISA_COUNT] = {add_portable, add_portable, add_portable};
#endif

/* Where this thread's share starts, or with `next` of 1, where it ends: on a cache line. */
static size_t share(size_t n, int next) {
    const int thread = omp_get_thread_num() + next, team = omp_get_num_threads();
    return thread == team ? n : n * (size_t)thread / (size_t)team / 8 * 8;
}

static rill_status add(term kind, const scale_data *data, scale_result *out) {
    stretch_fn *const add = forms[rill_active_isa()];
    double sum = 0;
#pragma omp parallel reduction(+ : sum)
    {
        const size_t begin = share(data->n, 0);
        sum += add(kind, data->x + begin, data->y + begin, share(data->n, 1) - begin);
    }
    out->few[0] = sum;
    return RILL_OK;
}

/* Counts where x exceeds y: next to no work for the bytes, and exact on any number of threads. */
rill_status scale_loop_read(const scale_data *data, scale_result *out) {
    return add(GREATER, data, out);
}

rill_status scale_loop_sum(const scale_data *data, scale_result *out) {
    return add(PLAIN, data, out);
}

rill_status scale_loop_filter(const scale_data *data, scale_result *out) {
    return add(FILTERED, data, out);
}

rill_status scale_loop_dot(const scale_data *data, scale_result *out) {
    return add(PRODUCT, data, out);
}

rill_status scale_loop_histogram(const scale_data *data, scale_result *out) {
    const double *const x = data->x;
    const size_t n = data->n;
    uint64_t counts[SCALE_BINS] = {0};
#pragma omp parallel for schedule(static) reduction(+ : counts[:SCALE_BINS])
    for (size_t i = 0; i < n; i++) counts[(int)(x[i] * SCALE_BINS)]++;
    for (size_t i = 0; i < SCALE_BINS; i++) out->few[i] = (double)counts[i];
    out->count = SCALE_BINS;
    return RILL_OK;
}

rill_status scale_loop_group(const scale_data *data, scale_result *out) {
    const double *const x = data->x, *const y = data->y;
    const size_t n = data->n;
    double sums[SCALE_BINS] = {0};
#pragma omp parallel for schedule(static) reduction(+ : sums[:SCALE_BINS])
    for (size_t i = 0; i < n; i++) sums[(int)(x[i] * SCALE_BINS)] += y[i];
    memcpy(out->few, sums, sizeof sums);
    out->count = SCALE_BINS;
    return RILL_OK;
}

/* Doubles that are not negative have the order of their bits. */
INLINE size_t digit(const double *x, int shift) {
    uint64_t bits;
    memcpy(&bits, x, sizeof bits);
    return bits >> shift & (DIGITS - 1);
}

/* One pass of a radix sort, for the whole team to call. `table` has a row for each thread. */
static void deal(const double *from, double *to, size_t n, int shift, size_t *table) {
    const size_t begin = share(n, 0), end = share(n, 1), team = (size_t)omp_get_num_threads();
    size_t *const mine = table + (size_t)omp_get_thread_num() * DIGITS;
    memset(mine, 0, DIGITS * sizeof *mine);
    for (size_t i = begin; i < end; i++) mine[digit(from + i, shift)]++;
#pragma omp barrier
#pragma omp single
    for (size_t d = 0, start = 0; d < DIGITS; d++)
        for (size_t thread = 0; thread < team; thread++) {
            const size_t count = table[thread * DIGITS + d];
            table[thread * DIGITS + d] = start;
            start += count;
        }
    for (size_t i = begin; i < end; i++) to[mine[digit(from + i, shift)]++] = from[i];
#pragma omp barrier
}

rill_status scale_loop_sort(const scale_data *data, scale_result *out) {
    enum { PASSES = (64 + DIGIT_BITS - 1) / DIGIT_BITS };
    size_t *const table = calloc((size_t)omp_get_max_threads(), DIGITS * sizeof *table);
    if (!table) return rill_fail(RILL_ERR_NO_MEMORY, "no memory for the sort's counts");
#pragma omp parallel
    for (int pass = 0; pass < PASSES; pass++)
        deal(pass ? data->spare[(pass - 1) % 2] : data->x, data->spare[pass % 2], data->n,
             pass * DIGIT_BITS, table);
    free(table);
    out->values = data->spare[(PASSES - 1) % 2];
    out->count = data->n;
    return RILL_OK;
}

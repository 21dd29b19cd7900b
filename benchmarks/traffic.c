#include "benchmarks/traffic.h"

#include <omp.h>
#include <stdlib.h>

#if BENCH_TUNED

#ifdef __SSE2__
#include <immintrin.h>
#endif

typedef uint64_t block __attribute__((vector_size(64), may_alias));

enum { WORDS = sizeof(block) / sizeof(uint64_t) };

/* Several streams a thread keep more reads in flight than one. */
enum { STREAMS = 4 };

static uint64_t *counting(size_t words) {
    uint64_t *x = bench_alloc(words * sizeof *x);
#pragma omp parallel for schedule(static)
    for (size_t i = 0; i < words; i++) x[i] = i;
    return x;
}

traffic traffic_create(size_t elements, double reads, double writes) {
    traffic t = {.reads_a_step = writes > 0 ? (size_t)(reads / writes) : 1};
    t.steps = (size_t)((double)elements * reads) / sizeof(block) / t.reads_a_step;
    const size_t words = t.steps * t.reads_a_step * WORDS;
    t.in = counting(words);
    t.out = writes > 0 ? counting(t.steps * WORDS) : NULL;
    t.total = words / 2 * (words - 1);
    return t;
}

/* Past the cache where it can, so that the old contents are not read first. */
static inline void store(block *to, const block *from) {
#if defined(__AVX512F__)
    _mm512_stream_si512((void *)to, (__m512i)*from);
#elif defined(__SSE2__)
    for (int i = 0; i < 4; i++) _mm_stream_si128((__m128i *)to + i, ((const __m128i *)from)[i]);
#else
    *to = *from;
#endif
}

static inline __attribute__((always_inline)) void step(const traffic *t, size_t i, block *total) {
    const block *in = (const block *)t->in + i * t->reads_a_step;
    block sum = in[0];
    for (size_t k = 1; k < t->reads_a_step; k++) sum += in[k];
    if (t->out) store((block *)t->out + i, &sum);
    *total += sum;
}

/* Moves the calling thread's share. Branches would hold the loop below the speed of fast memory, so
 * it is inlined for each common value of `reads_a_step` and `out`. */
static inline __attribute__((always_inline)) uint64_t
move_share(const traffic *t, size_t reads_a_step, uint64_t *out) {
    const traffic own = {.in = t->in, .out = out, .reads_a_step = reads_a_step};
    const size_t me = (size_t)omp_get_thread_num(), team = (size_t)omp_get_num_threads();
    const size_t begin = t->steps * me / team, end = t->steps * (me + 1) / team;
    const size_t length = (end - begin) / STREAMS;
    block sum = {0};
    for (size_t i = begin; i < begin + length; i++)
        for (size_t s = 0; s < STREAMS; s++) step(&own, i + s * length, &sum);
    for (size_t i = begin + STREAMS * length; i < end; i++) step(&own, i, &sum);
    uint64_t total = 0;
    for (size_t w = 0; w < WORDS; w++) total += sum[w];
    return total;
}

void traffic_run(const traffic *t) {
    uint64_t total = 0;
#pragma omp parallel reduction(+ : total)
    if (!t->out)
        total = move_share(t, 1, NULL);
    else if (t->reads_a_step == 1)
        total = move_share(t, 1, t->out);
    else if (t->reads_a_step == 2)
        total = move_share(t, 2, t->out);
    else
        total = move_share(t, t->reads_a_step, t->out);
    if (total != t->total) bench_die("the loop for memory speed missed some of its input");
}

void traffic_free(traffic *t) {
    free(t->in);
    free(t->out);
    *t = (traffic){0};
}

#endif

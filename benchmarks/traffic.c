#include "benchmarks/traffic.h"

#include <omp.h>
#include <stdlib.h>

#if BENCH_TUNED

#ifdef __SSE2__
#include <immintrin.h>
#endif

/* A vector wider than the processor's would be added up through the stack. */
#if defined(__AVX512F__)
typedef uint64_t vector __attribute__((vector_size(64), may_alias));
#elif defined(__AVX2__)
typedef uint64_t vector __attribute__((vector_size(32), may_alias));
#else
typedef uint64_t vector __attribute__((vector_size(16), may_alias));
#endif

typedef struct block {
    vector parts[64 / sizeof(vector)];
} block;

enum { WORDS = sizeof(block) / sizeof(uint64_t), PARTS = sizeof(block) / sizeof(vector) };

/* Several streams a thread keep more reads in flight than one, but some processors are slow to
 * write so many past the cache. */
enum { STREAMS = 4 };

static uint64_t *counting(size_t words) {
    uint64_t *x = bench_alloc(words * sizeof *x);
#pragma omp parallel for schedule(static)
    for (size_t i = 0; i < words; i++) x[i] = i;
    return x;
}

static double time_of(const traffic *t) {
    traffic_run(t);
    const double started = omp_get_wtime();
    traffic_run(t);
    return omp_get_wtime() - started;
}

traffic traffic_create(size_t elements, double reads, double writes) {
    traffic t = {.reads_a_step = writes > 0 ? (size_t)(reads / writes) : 1};
    t.steps = (size_t)((double)elements * reads) / sizeof(block) / t.reads_a_step;
    const size_t words = t.steps * t.reads_a_step * WORDS;
    t.in = counting(words);
    t.out = writes > 0 ? counting(t.steps * WORDS) : NULL;
    t.total = words / 2 * (words - 1);
    if (!t.out) return t;
    const double several = time_of(&t);
    t.one_stream = true;
    t.one_stream = time_of(&t) < several;
    return t;
}

/* Past the cache where it can, so that the old contents are not read first. */
static inline void store(vector *to, vector from) {
#if defined(__AVX512F__)
    _mm512_stream_si512((void *)to, (__m512i)from);
#elif defined(__AVX2__)
    _mm256_stream_si256((__m256i *)to, (__m256i)from);
#elif defined(__SSE2__)
    _mm_stream_si128((__m128i *)to, (__m128i)from);
#else
    *to = from;
#endif
}

static inline __attribute__((always_inline)) void step(const traffic *t, size_t i, vector *total) {
    const block *in = (const block *)t->in + i * t->reads_a_step;
    for (size_t part = 0; part < PARTS; part++) {
        vector sum = in[0].parts[part];
        for (size_t k = 1; k < t->reads_a_step; k++) sum += in[k].parts[part];
        if (t->out) store(&((block *)t->out)[i].parts[part], sum);
        *total += sum;
    }
}

/* Moves the calling thread's share. Branches would hold the loop below the speed of fast memory, so
 * it is inlined for each common value of `reads_a_step` and `out`. */
static inline __attribute__((always_inline)) uint64_t
move_share(const traffic *t, size_t reads_a_step, uint64_t *out) {
    const traffic own = {.in = t->in, .out = out, .reads_a_step = reads_a_step};
    const size_t me = (size_t)omp_get_thread_num(), team = (size_t)omp_get_num_threads();
    const size_t begin = t->steps * me / team, end = t->steps * (me + 1) / team;
    const size_t length = t->one_stream ? 0 : (end - begin) / STREAMS;
    vector sum = {0};
    for (size_t i = begin; i < begin + length; i++)
        for (size_t s = 0; s < STREAMS; s++) step(&own, i + s * length, &sum);
    for (size_t i = begin + STREAMS * length; i < end; i++) step(&own, i, &sum);
    uint64_t total = 0;
    for (size_t w = 0; w < WORDS / PARTS; w++) total += sum[w];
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

/* Stages that run in order, in a parallel stream against the sequential one: on 2 threads, on 2
 * beside a thread that never sleeps, and on 64. */
#include "benchmarks/bench.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#if BENCH_RILL

typedef struct inputs {
    size_t n;
    double *x;
    int threads;
    _Atomic bool busy;
    pthread_t neighbour;
} inputs;

RILL_PREDICATE(below_two, double, x) {
    return x < 2;
}
RILL_PREDICATE(below_half, double, x) {
    return x < 0.5;
}
RILL_MAPPER(damped, double, double, x) {
    return sin(x) * cos(x) * exp(-x);
}
RILL_STEP(successor, int64_t, x) {
    return x + 1;
}
RILL_MAPPER(doubled, int64_t, int64_t, x) {
    return 2 * x;
}

static rill_stream take_while(const inputs *in) {
    rill_stream s = rill_of_f64(in->x, in->n);
    rill_take_while(&s, below_two, NULL);
    return s;
}

static rill_stream drop_while(const inputs *in) {
    rill_stream s = rill_of_f64(in->x, in->n);
    rill_drop_while(&s, below_half, NULL);
    return s;
}

static rill_stream skip(const inputs *in) {
    rill_stream s = rill_of_f64(in->x, in->n);
    rill_skip(rill_filter(&s, below_half, NULL), 10);
    return s;
}

static rill_stream limit(const inputs *in) {
    rill_stream s = rill_of_f64(in->x, in->n);
    rill_limit(rill_filter(&s, below_half, NULL), in->n / 3);
    return s;
}

static rill_stream pulled(const inputs *in) {
    rill_stream s = rill_iterate(&(int64_t){0}, successor, NULL);
    rill_map(rill_limit(&s, in->n), doubled, NULL);
    return s;
}

static rill_stream costly_before(const inputs *in) {
    rill_stream s = rill_of_f64(in->x, in->n);
    rill_take_while(rill_map(&s, damped, NULL), below_two, NULL);
    return s;
}

static rill_stream costly_after(const inputs *in) {
    rill_stream s = drop_while(in);
    rill_map(&s, damped, NULL);
    return s;
}

static double sum_of(rill_stream s, int threads) {
    double sum;
    bench_ok(rill_sum_f64(threads ? rill_threads(&s, threads) : &s, &sum));
    return sum;
}

static inputs *create(size_t n, int threads) {
    inputs *in = bench_alloc(sizeof *in);
    *in = (inputs){.n = n, .x = bench_uniform(n, 1), .threads = threads};
    return in;
}

static void *on_two(size_t n) {
    return create(n, 2);
}

static void *on_many(size_t n) {
    return create(n, 64);
}

static void *keep_busy(void *data) {
    while (((const inputs *)data)->busy) {
    }
    return NULL;
}

static void *beside_busy(size_t n) {
    inputs *in = create(n, 2);
    in->busy = true;
    if (pthread_create(&in->neighbour, NULL, keep_busy, in) != 0) bench_die("no thread");
    return in;
}

static void destroy(void *data) {
    inputs *in = data;
    if (atomic_exchange(&in->busy, false)) (void)pthread_join(in->neighbour, NULL);
    free(in->x);
    free(in);
}

#define RUNS(work)                                                  \
    static double work##_parallel(void *data) {                     \
        return sum_of(work(data), ((const inputs *)data)->threads); \
    }                                                               \
    static double work##_sequential(void *data) {                   \
        return sum_of(work(data), 0);                               \
    }

#define CASE(work, text, setting, count, target)                                                  \
    BENCH_CASE(work##_##setting, .name = "relay/" text, .elements = (count), .create = (setting), \
               .destroy = destroy,                                                                \
               .variants = {{"rill", .run = work##_parallel},                                     \
                            {"sequential", .run = work##_sequential, target}})

#define CHEAP(work, text)                                          \
    RUNS(work)                                                     \
    CASE(work, text, on_two, 1 << 24, .at_most = 1.2)              \
    CASE(work, text "-busy", beside_busy, 1 << 24, .at_most = 1.2) \
    CASE(work, text "-64", on_many, 1 << 24, .at_most = 1.2)

#define COSTLY(work, text)                              \
    RUNS(work)                                          \
    CASE(work, text, on_two, 1 << 22, .faster_by = 1.4) \
    CASE(work, text "-busy", beside_busy, 1 << 22, .at_most = 1.2)

CHEAP(take_while, "take-while")
CHEAP(drop_while, "drop-while")
CHEAP(skip, "skip")
CHEAP(limit, "limit")
CHEAP(pulled, "pulled")
COSTLY(costly_before, "costly-before")
COSTLY(costly_after, "costly-after")

#endif

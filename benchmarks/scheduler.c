/* The scheduler on a machine larger than this one: elements that sleep need no cores. OpenMP and
 * hwloc read their settings once, so the streams run in a second copy of this program. */
#include "benchmarks/bench.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#if BENCH_RILL

#define CHILD "RILL_BENCH_SLEEPERS"

/* The elements do not divide evenly among the threads. */
enum { THREADS = 64, ELEMENTS = 2500, MICROSECONDS = 4000 };

/* A range has no placement, and a node that one thread has built is all in that thread's domain. */
typedef enum sleepers { RANGE, NODE, OPENMP } sleepers;

typedef struct request {
    sleepers kind;
    int threads;
    int64_t elements;
} request;

typedef struct tally {
    int64_t sum;
    uint64_t slept; /* nanoseconds, as measured */
} tally;

static uint64_t now(void) {
    struct timespec t;
    (void)clock_gettime(CLOCK_MONOTONIC, &t);
    return (uint64_t)t.tv_sec * 1000000000 + (uint64_t)t.tv_nsec;
}

static _Atomic uint64_t time_slept;

static int64_t sleep_on(int64_t element) {
    const uint64_t start = now();
    (void)usleep(MICROSECONDS);
    time_slept += now() - start;
    return element;
}

RILL_MAPPER(sleeping, int64_t, int64_t, element) {
    return sleep_on(element);
}

static int64_t loop_sum(request r) {
    int64_t sum = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : sum) num_threads(r.threads)
    for (int64_t i = 0; i < r.elements; i++) sum += sleep_on(i);
    return sum;
}

static int64_t stream_sum(request r) {
    int64_t sum;
    rill_node *node = NULL;
    rill_stream s = rill_range(0, r.elements);
    if (r.kind == NODE) {
        bench_ok(rill_to_node(&s, &node));
        s = rill_of_node(node);
    }
    bench_ok(rill_sum_i64(rill_map(rill_threads(&s, r.threads), sleeping, NULL), &sum));
    rill_node_free(node);
    return sum;
}

/* The child answers each request with a tally. */
__attribute__((constructor)) static void serve_if_child(void) {
    if (!getenv(CHILD)) return;
    for (request r; read(STDIN_FILENO, &r, sizeof r) == sizeof r;) {
        time_slept = 0;
        const int64_t sum = r.kind == OPENMP ? loop_sum(r) : stream_sum(r);
        const tally t = {sum, time_slept};
        if (write(STDOUT_FILENO, &t, sizeof t) != sizeof t) bench_die("cannot send a tally");
    }
    exit(0);
}

typedef struct child {
    bench_child process;
    request request;
    tally latest;
} child;

static void *start_child(request r) {
    child *c = bench_alloc(sizeof *c);
    c->process = bench_child_start(CHILD "=1", "HWLOC_SYNTHETIC=numa:8 core:8 pu:1");
    c->request = r;
    return c;
}

static void *on_a_range(size_t elements) {
    return start_child((request){RANGE, THREADS, (int64_t)elements});
}

static void *on_a_node(size_t elements) {
    return start_child((request){NODE, THREADS, (int64_t)elements});
}

static void *on_256_threads(size_t elements) {
    return start_child((request){RANGE, 256, (int64_t)elements});
}

static void stop_child(void *data) {
    bench_child_stop(&((child *)data)->process);
    free(data);
}

static double ask(child *c, request r) {
    bench_child_ask(&c->process, &r, sizeof r, &c->latest, sizeof c->latest);
    return (double)c->latest.sum;
}

static double stream_sleeps(void *data) {
    child *c = data;
    return ask(c, c->request);
}

static double loop_sleeps(void *data) {
    child *c = data;
    return ask(c, (request){OPENMP, c->request.threads, c->request.elements});
}

/* Lasts as long as rill's latest sleeps would have, shared evenly and with no gaps. So the ratio of
 * the two variants is the inverse of the efficiency. */
static double ideal_sleeps(void *data) {
    const uint64_t end = now() + ((const child *)data)->latest.slept / THREADS;
    while (now() < end) {
    }
    return ELEMENTS * (ELEMENTS - 1) / 2.0;
}

#define AGAINST_IDEAL                            \
    .elements = ELEMENTS, .destroy = stop_child, \
    .variants = {{"rill", .run = stream_sleeps}, {"ideal", ideal_sleeps, .at_most = 1 / 0.9}}

BENCH_CASE(unknown, .name = "scheduler/unknown", .create = on_a_range, AGAINST_IDEAL)
BENCH_CASE(one_domain, .name = "scheduler/one-domain", .create = on_a_node, AGAINST_IDEAL)

#define AGAINST_OPENMP(count, threads, start)                                                      \
    BENCH_CASE(                                                                                    \
        sum_##count##_##threads, .name = "scheduler/" #count "-on-" #threads, .elements = (count), \
        .create = (start), .destroy = stop_child,                                                  \
        .variants = {{"rill", .run = stream_sleeps}, {"dynamic", loop_sleeps, .at_most = 1.3}})

AGAINST_OPENMP(1500, 64, on_a_range)
AGAINST_OPENMP(12000, 64, on_a_range)
AGAINST_OPENMP(1500, 256, on_256_threads)
AGAINST_OPENMP(12000, 256, on_256_threads)

#endif

/* The scheduler on a machine larger than this one: leaves that sleep need no cores. OpenMP and
 * hwloc read their settings once, so the streams run in a second copy of this program. */
#include "benchmarks/bench.h"

#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#if BENCH_RILL

#define PLACEMENT "RILL_BENCH_SLEEPERS"

/* The leaves do not divide evenly among the threads. */
enum { THREADS = 64, LEAVES = 2500, LEAF_MICROSECONDS = 4000 };

typedef struct tally {
    uint64_t leaves;
    uint64_t slept; /* nanoseconds, as measured */
} tally;

static uint64_t now(void) {
    struct timespec t;
    (void)clock_gettime(CLOCK_MONOTONIC, &t);
    return (uint64_t)t.tv_sec * 1000000000 + (uint64_t)t.tv_nsec;
}

static _Atomic uint64_t leaves_done, time_slept;

RILL_CONSUMER(sleep_once, int64_t, leaf) {
    const uint64_t start = now();
    (void)usleep(LEAF_MICROSECONDS);
    time_slept += now() - start;
    leaves_done++;
}

/* The child: runs one stream for each byte that arrives, and answers with its tally. A range has no
 * placement, and a node that one thread has built is all in that thread's domain. */
static void serve(bool one_domain) {
    rill_node *node;
    rill_stream s = rill_range(0, LEAVES);
    bench_ok(rill_to_node(&s, &node));
    for (char request; read(STDIN_FILENO, &request, 1) == 1;) {
        leaves_done = time_slept = 0;
        s = one_domain ? rill_of_node(node) : rill_range(0, LEAVES);
        bench_ok(rill_for_each(rill_grain(rill_threads(&s, THREADS), 1), sleep_once, NULL));
        const tally t = {leaves_done, time_slept};
        if (write(STDOUT_FILENO, &t, sizeof t) != sizeof t) bench_die("cannot send a tally");
    }
    rill_node_free(node);
}

__attribute__((constructor)) static void serve_if_child(void) {
    const char *placement = getenv(PLACEMENT);
    if (!placement) return;
    serve(strcmp(placement, "one-domain") == 0);
    exit(0);
}

typedef struct child {
    pid_t id;
    int requests, answers;
    tally latest;
} child;

/* The child keeps only the path to the libraries, so that no setting can shrink its team. */
static void *start_child(char *placement) {
    char *command[] = {"/proc/self/exe", NULL};
    char *settings[] = {placement, "HWLOC_SYNTHETIC=numa:8 core:8 pu:1", "OMP_WAIT_POLICY=passive",
                        NULL, NULL};
    for (char **e = environ; *e; e++)
        if (strstr(*e, "LD_LIBRARY_PATH=") == *e) settings[3] = *e;
    child *c = bench_alloc(sizeof *c);
    int down[2], up[2];
    posix_spawn_file_actions_t actions;
    if (pipe(down) || pipe(up) || posix_spawn_file_actions_init(&actions) ||
        posix_spawn_file_actions_adddup2(&actions, down[0], STDIN_FILENO) ||
        posix_spawn_file_actions_adddup2(&actions, up[1], STDOUT_FILENO) ||
        posix_spawn_file_actions_addclose(&actions, down[1]) ||
        posix_spawn(&c->id, command[0], &actions, NULL, command, settings))
        bench_die("cannot start the sleepers");
    posix_spawn_file_actions_destroy(&actions);
    (void)close(down[0]);
    (void)close(up[1]);
    c->requests = down[1];
    c->answers = up[0];
    return c;
}

static void *start_unknown(size_t leaves) {
    (void)leaves;
    return start_child(PLACEMENT "=unknown");
}

static void *start_one_domain(size_t leaves) {
    (void)leaves;
    return start_child(PLACEMENT "=one-domain");
}

static void stop_child(void *data) {
    child *c = data;
    int status;
    (void)close(c->requests);
    if (waitpid(c->id, &status, 0) != c->id || status != 0) bench_die("the sleepers failed");
    (void)close(c->answers);
    free(c);
}

static double stream_sleeps(void *data) {
    child *c = data;
    if (write(c->requests, "", 1) != 1 ||
        read(c->answers, &c->latest, sizeof c->latest) != sizeof c->latest)
        bench_die("the sleepers did not answer");
    return (double)c->latest.leaves;
}

/* Lasts as long as rill's latest sleeps would have, shared evenly and with no gaps. So the ratio of
 * the two variants is the inverse of the efficiency. */
static double ideal_sleeps(void *data) {
    const uint64_t end = now() + ((const child *)data)->latest.slept / THREADS;
    while (now() < end) {
    }
    return LEAVES;
}

#define SLEEPERS                               \
    .elements = LEAVES, .destroy = stop_child, \
    .variants = {{"rill", .run = stream_sleeps}, {"ideal", ideal_sleeps, .at_most = 1 / 0.9}}

BENCH_CASE(unknown, .name = "scheduler/unknown", .create = start_unknown, SLEEPERS)
BENCH_CASE(one_domain, .name = "scheduler/one-domain", .create = start_one_domain, SLEEPERS)

#endif

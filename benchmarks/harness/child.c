/* OpenMP and hwloc read their settings once, so some cases run in a second copy of this program. */
#include "benchmarks/bench.h"

#include "base/clock.h"

#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

bench_child bench_child_start(char *role, char *setting) {
    char *command[] = {"/proc/self/exe", NULL};
    char *settings[5] = {role, "OMP_WAIT_POLICY=passive", setting};
    for (char **e = environ; *e; e++)
        if (strstr(*e, "LD_LIBRARY_PATH=") == *e) settings[setting ? 3 : 2] = *e;
    pid_t id;
    int down[2], up[2];
    posix_spawn_file_actions_t actions;
    if (pipe(down) || pipe(up) || posix_spawn_file_actions_init(&actions) ||
        posix_spawn_file_actions_adddup2(&actions, down[0], STDIN_FILENO) ||
        posix_spawn_file_actions_adddup2(&actions, up[1], STDOUT_FILENO) ||
        posix_spawn_file_actions_addclose(&actions, down[1]) ||
        posix_spawn(&id, command[0], &actions, NULL, command, settings))
        bench_die("cannot start a child for %s", role);
    posix_spawn_file_actions_destroy(&actions);
    (void)close(down[0]);
    (void)close(up[1]);
    return (bench_child){id, down[1], up[0]};
}

void bench_child_ask(const bench_child *c, const void *request, size_t request_size, void *answer,
                     size_t answer_size) {
    if (write(c->requests, request, request_size) != (ssize_t)request_size ||
        read(c->answers, answer, answer_size) != (ssize_t)answer_size)
        bench_die("the child did not answer");
}

void bench_child_stop(const bench_child *c) {
    int status;
    (void)close(c->requests);
    if (waitpid(c->id, &status, 0) != c->id || status != 0) bench_die("the child failed");
    (void)close(c->answers);
}

typedef struct cost {
    double digest;
    uint64_t nanoseconds; /* of processor time */
    size_t peak;
} cost;

void bench_serve_teams(double (*work)(void *data, int threads), void *data) {
    for (int threads; read(STDIN_FILENO, &threads, sizeof threads) == sizeof threads;) {
        const size_t resident = bench_reset_peak();
        const uint64_t started = rill_read_clock(CLOCK_PROCESS_CPUTIME_ID);
        cost c = {.digest = work(data, threads)};
        c.nanoseconds = rill_read_clock(CLOCK_PROCESS_CPUTIME_ID) - started;
        c.peak = bench_peak() - resident;
        if (write(STDOUT_FILENO, &c, sizeof c) != sizeof c) bench_die("cannot send a cost");
    }
    exit(0);
}

typedef struct teams {
    bench_child child;
    int threads;
    cost latest;
} teams;

void *bench_teams_start(char *role, int threads) {
    teams *const t = bench_alloc(sizeof *t);
    *t = (teams){.child = bench_child_start(role, NULL), .threads = threads};
    return t;
}

void bench_teams_stop(void *data) {
    bench_child_stop(&((teams *)data)->child);
    free(data);
}

/* The harness times the clock, so this lasts as long as the child's processor time. */
static double last_as_long(teams *t, int threads) {
    const uint64_t started = rill_now();
    bench_child_ask(&t->child, &threads, sizeof threads, &t->latest, sizeof t->latest);
    const uint64_t passed = rill_now() - started;
    if (passed < t->latest.nanoseconds)
        (void)usleep((useconds_t)((t->latest.nanoseconds - passed) / 1000));
    return t->latest.digest;
}

double bench_on_the_team(void *data) {
    return last_as_long(data, ((const teams *)data)->threads);
}

double bench_on_two(void *data) {
    return last_as_long(data, 2);
}

size_t bench_team_peak(void *data) {
    return ((const teams *)data)->latest.peak;
}

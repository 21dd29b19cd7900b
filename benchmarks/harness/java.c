#include "benchmarks/harness/java.h"

#include <fcntl.h>
#include <math.h>
#include <omp.h>
#include <sched.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* The build defines both, if there is a JDK. */
#ifndef JAVA_PROGRAM
#define JAVA_PROGRAM "java"
#define JAVA_CLASSES "."
#endif

enum { LEAST_HEAP_MIB = 1024, MOST_HEAP_MIB = 4096, HEAP_PER_INPUT = 12, REHEARSALS = 30 };

typedef char line[80];

static line version;

const char *java_version(void) {
    return version;
}

static void receive(const java_peer *peer, line answer) {
    if (!fgets(answer, sizeof(line), peer->answers)) bench_die("Java did not answer");
    answer[strcspn(answer, "\n")] = 0;
}

static void ask(const java_peer *peer, char request, line answer) {
    if (fputc(request, peer->requests) == EOF || fflush(peer->requests) != 0)
        bench_die("cannot reach Java");
    receive(peer, answer);
}

/* A child inherits this thread's CPUs, which under OMP_PROC_BIND are only one place's. So this
 * takes those of the whole team, and returns its own. */
static cpu_set_t widen_affinity(void) {
    cpu_set_t own, team;
    if (sched_getaffinity(0, sizeof own, &own) != 0) bench_die("cannot read the affinity");
    team = own;
#pragma omp parallel
    {
        cpu_set_t mine;
        if (sched_getaffinity(0, sizeof mine, &mine) != 0) bench_die("cannot read the affinity");
#pragma omp critical
        CPU_OR(&team, &team, &mine);
    }
    if (sched_setaffinity(0, sizeof team, &team) != 0) bench_die("cannot widen the affinity");
    return own;
}

static java_peer spawn(char *const *command) {
    java_peer peer;
    int down[2], up[2];
    posix_spawn_file_actions_t actions;
    const cpu_set_t own = widen_affinity();
    if (pipe2(down, O_CLOEXEC) || pipe2(up, O_CLOEXEC) || posix_spawn_file_actions_init(&actions) ||
        posix_spawn_file_actions_adddup2(&actions, down[0], STDIN_FILENO) ||
        posix_spawn_file_actions_adddup2(&actions, up[1], STDOUT_FILENO) ||
        posix_spawnp(&peer.id, command[0], &actions, NULL, command, environ))
        bench_die("cannot run %s", command[0]);
    if (sched_setaffinity(0, sizeof own, &own) != 0) bench_die("cannot restore the affinity");
    posix_spawn_file_actions_destroy(&actions);
    (void)close(down[0]);
    (void)close(up[1]);
    peer.requests = fdopen(down[1], "w");
    peer.answers = fdopen(up[0], "r");
    if (!peer.requests || !peer.answers) bench_die("cannot open the pipes to Java");
    return peer;
}

static size_t heap_mib(double input_bytes) {
    const double wanted = fmax(LEAST_HEAP_MIB, HEAP_PER_INPUT * input_bytes / 0x1p20);
    return (size_t)fmin(fmin(wanted, MOST_HEAP_MIB), (double)bench_available() / 2 / 0x1p20);
}

/* The calling thread works too, but Arrays.parallelSort is sequential in a pool of one. */
static int pool_size(const char *work) {
    const int others = omp_get_max_threads() - 1;
    return others == 1 && strncmp(work, "sort", 4) == 0 ? 2 : others;
}

/* The collector is the one made for throughput, and has no threads that run between requests. For
 * timed work with a large result the heap is touched first, so that no run pays for page faults. */
java_peer java_start(const bench_variant *java, size_t elements, bool timed) {
    const bench_variant *memory = java + 1;
    const size_t heap = heap_mib((double)elements * memory->reads);
    line least, most, cpus, pool, name, count, rehearsals;
    (void)snprintf(least, sizeof least, "-Xms%zum", heap);
    (void)snprintf(most, sizeof most, "-Xmx%zum", heap);
    (void)snprintf(cpus, sizeof cpus, "-XX:ActiveProcessorCount=%d", omp_get_max_threads());
    (void)snprintf(pool, sizeof pool, "-Djava.util.concurrent.ForkJoinPool.common.parallelism=%d",
                   pool_size(java->java));
    (void)snprintf(name, sizeof name, "%s", java->java);
    (void)snprintf(count, sizeof count, "%zu", elements);
    (void)snprintf(rehearsals, sizeof rehearsals, "%d", timed ? REHEARSALS : 0);
    char *touch = timed && memory->writes > 0 ? "-XX:+AlwaysPreTouch" : "-XX:-AlwaysPreTouch";
    /* clang-format off */
    char *command[] = {
        JAVA_PROGRAM, least, most, cpus, pool, touch,
        "-XX:+UseParallelGC", "-XX:+UseTransparentHugePages",
        "-XX:+DisplayVMOutputToStderr", "-Xlog:disable", "-Xlog:all=warning:stderr",
        "-cp", JAVA_CLASSES, "Server", name, count, rehearsals, NULL};
    /* clang-format on */
    const java_peer peer = spawn(command);
    receive(&peer, version);
    return peer;
}

void java_run(const java_peer *peer) {
    line answer;
    ask(peer, 'r', answer);
}

double java_digest(const java_peer *peer) {
    line answer;
    ask(peer, 'd', answer);
    return strtod(answer, NULL);
}

void java_stop(java_peer *peer) {
    if (!peer->id) return;
    int status;
    (void)fclose(peer->requests);
    if (waitpid(peer->id, &status, 0) != peer->id || status != 0) bench_die("Java failed");
    (void)fclose(peer->answers);
    *peer = (java_peer){0};
}

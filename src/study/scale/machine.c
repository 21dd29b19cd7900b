#include "study/scale/machine.h"

#include "study/child.h"

#include <inttypes.h>
#include <limits.h>
#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { MOST_CPUS = 8192, SETS = MOST_CPUS / CPU_SETSIZE, CACHE_LEVELS = 8 };

uint32_t scale_claim_cpus(void) {
    cpu_set_t set[SETS];
    CPU_ZERO_S(sizeof set, set);
    const int places = omp_get_proc_bind() == omp_proc_bind_false ? 0 : omp_get_num_places();
    for (int place = 0; place < places; place++) {
        int ids[MOST_CPUS];
        const int count = omp_get_place_num_procs(place);
        if (count > MOST_CPUS) continue;
        omp_get_place_proc_ids(place, ids);
        for (int i = 0; i < count; i++) CPU_SET_S((size_t)ids[i], sizeof set, set);
    }
    if (places && sched_setaffinity(0, sizeof set, set) != 0) return 0;
    return sched_getaffinity(0, sizeof set, set) == 0 ? (uint32_t)CPU_COUNT_S(sizeof set, set) : 0;
}

/* The sum of a list such as 72(x2),36, or 0 if it is not one. */
static uint32_t add_up_nodes(const char *list) {
    double sum = 0;
    for (char *end;; list = end + 1) {
        double cpus = (double)strtoul(list, &end, 10);
        if (strncmp(end, "(x", 2) == 0) {
            cpus *= (double)strtoul(end + 2, &end, 10);
            if (*end++ != ')') return 0;
        }
        sum += cpus;
        if (cpus == 0 || sum > UINT32_MAX) return 0;
        if (*end != ',') return *end ? 0 : (uint32_t)sum;
    }
}

uint32_t scale_allocated_cpus(uint32_t here) {
    const char *const list = getenv("SLURM_JOB_CPUS_PER_NODE");
    if (!list || !*list) return here;
    const uint32_t all = add_up_nodes(list);
    if (all) return all;
    (void)fprintf(stderr,
                  "rill: SLURM_JOB_CPUS_PER_NODE is no list such as 72(x2),36, so only the %" PRIu32
                  " CPUs here are counted\n",
                  here);
    return here;
}

const char *scale_job_id(void) {
    static const char *const variables[] = {"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID"};
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        const char *const id = getenv(variables[i]);
        if (id) return id;
    }
    return "";
}

static double cpu_seconds(int who) {
    struct rusage use = {0};
    (void)getrusage(who, &use);
    return (double)(use.ru_utime.tv_sec + use.ru_stime.tv_sec) +
           (double)(use.ru_utime.tv_usec + use.ru_stime.tv_usec) * 1e-6;
}

scale_load scale_load_now(void) {
    cpu_set_t set[SETS];
    if (sched_getaffinity(0, sizeof set, set) != 0) return (scale_load){0};
    scale_load load = scale_read_load("/proc/stat", set, sizeof set);
    load.own = cpu_seconds(RUSAGE_SELF) + cpu_seconds(RUSAGE_CHILDREN);
    load.wall = scale_now();
    return load;
}

/* The number after `key` at the start of a line, or 0. */
static uint64_t read_number(const char *path, const char *key) {
    FILE *const in = fopen(path, "re");
    if (!in) return 0;
    uint64_t number = 0;
    for (char line[256]; !number && fgets(line, sizeof line, in);)
        if (strncmp(line, key, strlen(key)) == 0) number = strtoull(line + strlen(key), NULL, 10);
    (void)fclose(in);
    return number;
}

uint64_t scale_cache_bytes(void) {
    uint64_t most = 0;
    for (int index = 0; index < CACHE_LEVELS; index++) {
        char path[96];
        (void)snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%d/cache/index%d/size",
                       sched_getcpu(), index);
        const uint64_t bytes = read_number(path, "") << 10;
        if (bytes > most) most = bytes;
    }
    return most;
}

/* A limit of 0 is none. */
static uint64_t within(uint64_t bytes, uint64_t limit) {
    return limit && limit < bytes ? limit : bytes;
}

/* Slurm sets the limit on an ancestor of the task's own group. Shortens `group`. */
static uint64_t within_group(uint64_t bytes, const char *root, char *group, const char *file) {
    for (;;) {
        char path[2 * PATH_MAX];
        (void)snprintf(path, sizeof path, "%s%s/%s", root, group, file);
        bytes = within(bytes, read_number(path, ""));
        char *const slash = strrchr(group, '/');
        if (!slash) return bytes;
        *slash = '\0';
    }
}

uint64_t scale_memory_bytes(void) {
    uint64_t bytes = within(UINT64_MAX, read_number("/proc/meminfo", "MemAvailable:") << 10);
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) == 0) bytes = within(bytes, space.rlim_cur);
    FILE *const in = fopen("/proc/self/cgroup", "re");
    if (!in) return bytes;
    for (char line[PATH_MAX]; fgets(line, sizeof line, in);) {
        line[strcspn(line, "\n")] = '\0';
        char *const group = strchr(line, '/');
        if (group && strncmp(line, "0::", 3) == 0)
            bytes = within_group(bytes, "/sys/fs/cgroup", group, "memory.max");
        else if (group && strstr(line, ":memory:"))
            bytes = within_group(bytes, "/sys/fs/cgroup/memory", group, "memory.limit_in_bytes");
    }
    (void)fclose(in);
    return bytes;
}

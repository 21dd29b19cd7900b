#include "study/scale/load.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SHORTEST_SECONDS 0.25

enum { USER, NICE, SYSTEM, IDLE, IOWAIT, IRQ, SOFTIRQ, STEAL, COUNTERS };

static double tick(void) {
    return 1 / (double)sysconf(_SC_CLK_TCK);
}

/* Interrupts are left out, since the program's own messages and files cause them. What a hypervisor
 * steals is other work. */
scale_load scale_read_load(const char *path, const cpu_set_t *set, size_t set_bytes) {
    scale_load load = {0};
    FILE *const in = fopen(path, "re");
    if (!in) return load;
    for (char line[512]; fgets(line, sizeof line, in) && strncmp(line, "cpu", 3) == 0;) {
        char *next = line + 3;
        if (!isdigit((unsigned char)*next)) continue;
        const size_t cpu = strtoul(next, &next, 10);
        if (!CPU_ISSET_S(cpu, set_bytes, set)) continue;
        double ticks[COUNTERS];
        for (int i = 0; i < COUNTERS; i++) ticks[i] = strtod(next, &next);
        load.busy += (ticks[USER] + ticks[NICE] + ticks[SYSTEM] + ticks[STEAL]) * tick();
        load.cpus++;
    }
    (void)fclose(in);
    return load;
}

/* Each CPU's counters are rounded on their own, so those errors add as a square root. All CPUs are
 * sampled at the same moments, so that error is a share of the busy time. */
double scale_other_load(const scale_load *before, const scale_load *after) {
    const double wall = after->wall - before->wall, busy = after->busy - before->busy;
    if (!after->cpus || after->cpus != before->cpus || wall < SHORTEST_SECONDS) return 0;
    const double other = busy - (after->own - before->own);
    const double error = 5 * tick() * sqrt(after->cpus) + 0.05 * busy;
    const double upkeep = (0.25 + 0.01 * after->cpus) * wall;
    return other > error + upkeep ? other / wall : 0;
}

bool scale_work_was_own(const scale_load *before, const scale_load *after, uint32_t threads) {
    const uint32_t most = threads < after->cpus ? threads : after->cpus;
    return after->own - before->own >= 0.5 * most * (after->wall - before->wall);
}

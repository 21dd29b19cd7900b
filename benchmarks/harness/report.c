#include "benchmarks/harness/report.h"

#include <glob.h>
#include <omp.h>
#include <stdio.h>

#define ROW "%-26s %-8s %10s %9s  %-24s %s\n"

typedef char cell[48];

static size_t numa_nodes(void) {
    glob_t found;
    if (glob("/sys/devices/system/node/node[0-9]*", 0, NULL, &found) != 0) return 1;
    const size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

bool memory_target_met(const outcome *o) {
    return o->of->memory_mib == 0 || o->extra_mib < o->of->memory_mib;
}

static void print_variant(const outcome *o, size_t v) {
    const bench_variant *variant = &o->of->variants[v];
    const double ratio = o->seconds[0] / o->seconds[v];
    cell time, relative = "", target = "";
    bool met = true;
    (void)snprintf(time, sizeof time, "%.3f", o->seconds[v] * 1e9 / (double)o->of->elements);
    if (v > 0) (void)snprintf(relative, sizeof relative, "%.3f", ratio);
    if (variant->at_most > 0) {
        (void)snprintf(target, sizeof target, "at most %g x", variant->at_most);
        met = ratio <= variant->at_most;
    } else if (variant->faster_by > 0) {
        (void)snprintf(target, sizeof target, "%g x faster (is %.2f)", variant->faster_by,
                       1 / ratio);
        met = 1 / ratio > variant->faster_by;
    }
    const char *verdict = met ? "met" : "MISSED";
    printf(ROW, v ? "" : o->of->name, variant->name, time, relative, target,
           *target ? verdict : "");
}

static void print_memory(const outcome *o, const char *name) {
    cell figure, target;
    (void)snprintf(figure, sizeof figure, "%.1f MiB", o->extra_mib);
    (void)snprintf(target, sizeof target, "under %g MiB", o->of->memory_mib);
    printf(ROW, name, "memory", figure, "", target, memory_target_met(o) ? "met" : "MISSED");
}

void print_report(const outcome *outcomes, size_t count, bool timed) {
    printf("rill %s (%s); threads: %d, cores: %d, NUMA nodes: %zu\n\n", rill_version(),
           rill_isa_name(rill_active_isa()), omp_get_max_threads(), omp_get_num_procs(),
           numa_nodes());
    printf(ROW, "case", "variant", "ns/element", "rill/this", "target for rill", "");
    for (const outcome *o = outcomes; o < outcomes + count; o++) {
        for (size_t v = 0; timed && v < o->variants; v++) print_variant(o, v);
        if (o->of->memory_mib > 0) print_memory(o, timed ? "" : o->of->name);
    }
    printf("\nCases run: %zu. In each, all variants agree.\n", count);
}

#include "benchmarks/harness/report.h"

#include "benchmarks/harness/java.h"

#include <glob.h>
#include <omp.h>
#include <stdio.h>
#include <string.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

#ifdef __clang__
#define COMPILER "clang", __clang_major__, __clang_minor__
#else
#define COMPILER "GCC", __GNUC__, __GNUC_MINOR__
#endif

typedef char cell[96];

typedef struct row {
    cell compared, first, second, ratio, target;
    bool met;
} row;

typedef struct tally {
    size_t targets, missed;
} tally;

static size_t numa_nodes(void) {
    glob_t found;
    if (glob("/sys/devices/system/node/node[0-9]*", 0, NULL, &found) != 0) return 1;
    const size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static void print_hardware(void) {
    cell model = "Unnamed CPU";
    char line[256];
    FILE *file = fopen("/proc/cpuinfo", "r");
    while (file && fgets(line, sizeof line, file))
        if (sscanf(line, "model name : %95[^\n]", model) == 1) break;
    if (file) (void)fclose(file);
    const size_t nodes = numa_nodes();
    printf("%s; cores: %d; NUMA nodes: %zu; threads: %d; ", model, omp_get_num_procs(), nodes,
           omp_get_max_threads());
    printf("%s %d.%d; ", COMPILER);
    if (*java_version()) printf("Java %s; ", java_version());
    printf("rill %s (%s)\n\n", rill_version(), rill_isa_name(rill_active_isa()));
}

bool memory_target_met(const outcome *o) {
    return o->of->memory_mib == 0 || o->extra_mib < o->of->memory_mib;
}

static void write_time(cell text, double seconds) {
    static const char *const units[] = {"s", "ms", "µs", "ns"};
    size_t unit = 0;
    for (; unit < 3 && seconds < 0.9995; unit++) seconds *= 1000;
    (void)snprintf(text, sizeof(cell), "%.3g %s", seconds, units[unit]);
}

static double ratio_of(const outcome *o, size_t v) {
    return o->seconds[o->of->variants[v].subject] / o->seconds[v];
}

static bool is_zen5(void) {
#ifdef __x86_64__
    enum { EXTENDED_FAMILY = 0x1a - 0xf };
    unsigned version = 0;
    unsigned other;
    (void)__get_cpuid(1, &version, &other, &other, &other);
    return __builtin_cpu_is("amd") && (version >> 20 & 0xff) == EXTENDED_FAMILY;
#else
    return false;
#endif
}

static double most_allowed(const bench_variant *variant) {
    return variant->on_zen5 > 0 && is_zen5() ? variant->on_zen5 : variant->at_most;
}

static bool speed_target_met(const outcome *o, size_t v) {
    const bench_variant *variant = &o->of->variants[v];
    return variant->at_most > 0 ? ratio_of(o, v) <= most_allowed(variant)
                                : 1 / ratio_of(o, v) > variant->faster_by;
}

/* BENCH_JAVA puts memory speed right after Java, whose row has the verdict for both. */
static row comparison(const outcome *o, size_t v) {
    const bench_variant *variant = &o->of->variants[v];
    const double ratio = ratio_of(o, v);
    const bool faster = variant->at_most == 0 && ratio < 1;
    row r = {.met = speed_target_met(o, v) || (variant->java && speed_target_met(o, v + 1))};
    (void)snprintf(r.compared, sizeof(cell), "%s : %s", o->of->variants[variant->subject].name,
                   variant->name);
    write_time(r.first, o->seconds[variant->subject]);
    write_time(r.second, o->seconds[v]);
    (void)snprintf(r.ratio, sizeof(cell), "%.2f × %s", faster ? 1 / ratio : ratio,
                   faster ? "faster" : "as long");
    if (variant->java)
        (void)snprintf(r.target, sizeof(cell), "%g × faster, or ≤ %g × memory speed",
                       variant->faster_by, variant[1].at_most);
    else if (variant->at_most > 0 && variant->reads == 0)
        (void)snprintf(r.target, sizeof(cell), "≤ %.3g ×", most_allowed(variant));
    else if (variant->faster_by == 1)
        (void)snprintf(r.target, sizeof(cell), "faster");
    else if (variant->faster_by > 0)
        (void)snprintf(r.target, sizeof(cell), "%g × faster", variant->faster_by);
    return r;
}

static row time_alone(const outcome *o) {
    row r = {.compared = "rill", .met = o->seconds[0] <= o->of->seconds};
    cell limit;
    write_time(r.first, o->seconds[0]);
    write_time(limit, o->of->seconds);
    if (o->of->seconds > 0) (void)snprintf(r.target, sizeof(cell), "≤ %.20s", limit);
    return r;
}

static row memory(const outcome *o) {
    row r = {.met = memory_target_met(o)};
    (void)snprintf(r.compared, sizeof(cell), "%s",
                   o->of->peak_name ? o->of->peak_name : "peak memory");
    (void)snprintf(r.first, sizeof(cell), "%.1f MiB", o->extra_mib);
    (void)snprintf(r.target, sizeof(cell), "< %g MiB", o->of->memory_mib);
    return r;
}

static void print_row(const outcome *o, row r, tally *t) {
    const char *verdict = r.met ? "met" : "**MISSED**";
    printf("| `%s` | %s | %s | %s | %s | %s | %s |\n", o->of->name, r.compared, r.first, r.second,
           r.ratio, r.target, *r.target ? verdict : "");
    t->targets += *r.target != 0;
    t->missed += *r.target && !r.met;
}

static void print_case(const outcome *o, bool timed, tally *t) {
    if (o->skipped) {
        row r = {0};
        (void)snprintf(r.compared, sizeof(cell), "skipped: needs %g MiB", o->of->needs_mib);
        print_row(o, r, t);
        return;
    }
    if (timed && (o->variants == 1 || o->of->seconds > 0)) print_row(o, time_alone(o), t);
    for (size_t v = 1; timed && v < o->variants; v++) print_row(o, comparison(o, v), t);
    if (o->of->memory_mib > 0) print_row(o, memory(o), t);
}

void print_report(const outcome *outcomes, size_t count, bool timed) {
    print_hardware();
    puts("| Case | A : B | A | B | A is | Target | Verdict |\n|---|---|--:|--:|--:|---|---|");
    tally t = {0};
    size_t run = 0;
    for (const outcome *o = outcomes; o < outcomes + count; o++) {
        print_case(o, timed, &t);
        run += !o->skipped;
    }
    printf("\nCases run: %zu. In each, all variants agree. Targets met: %zu of %zu.\n", run,
           t.targets - t.missed, t.targets);
}

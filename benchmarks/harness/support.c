/* What cases call: failure, data and memory figures. */
#include "benchmarks/bench.h"

#include "base/isa.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void bench_die(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("bench: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
    exit(1);
}

void bench_ok(rill_status status) {
    if (status != RILL_OK) bench_die("%s", rill_last_error());
}

double bench_on_avx2(bench_fn *run, void *data) {
    const rill_isa usual = rill_active_isa();
    rill_isa_force(RILL_ISA_AVX2);
    const double result = run(data);
    rill_isa_force(usual);
    return result;
}

void *bench_alloc(size_t bytes) {
    void *memory;
    if (posix_memalign(&memory, 64, bytes) != 0) bench_die("cannot allocate %zu bytes", bytes);
    return memory;
}

/* SplitMix64's finaliser, so that an element depends on its index and not on its thread. */
static uint64_t mix(uint64_t z) {
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return z ^ z >> 31;
}

double *bench_uniform(size_t n, uint64_t seed) {
    double *x = bench_alloc(n * sizeof *x);
    const uint64_t start = mix(seed);
#pragma omp parallel for schedule(static)
    for (size_t i = 0; i < n; i++)
        x[i] = (double)(mix(start + i * 0x9e3779b97f4a7c15U) >> 11) * 0x1p-53;
    return x;
}

static size_t size_in(const char *path, const char *key) {
    FILE *file = fopen(path, "r");
    if (!file) bench_die("%s: %s", path, strerror(errno));
    char line[256];
    size_t kib = 0;
    while (fgets(line, sizeof line, file))
        if (strncmp(line, key, strlen(key)) == 0) kib = strtoul(line + strlen(key), NULL, 10);
    (void)fclose(file);
    if (kib == 0) bench_die("%s has no line for %s", path, key);
    return kib * 1024;
}

size_t bench_available(void) {
    return size_in("/proc/meminfo", "MemAvailable:");
}

size_t bench_peak(void) {
    return size_in("/proc/self/status", "VmHWM:");
}

size_t bench_reset_peak(void) {
    FILE *control = fopen("/proc/self/clear_refs", "w");
    if (!control || fputs("5", control) < 0 || fclose(control) != 0)
        bench_die("/proc/self/clear_refs: %s", strerror(errno));
    return bench_peak();
}

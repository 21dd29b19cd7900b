/* The tool, as a process of its own, on a cached file of 1 GiB. RILL_TOOL names the program. */
#include "benchmarks/bench.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { HEADER_BYTES = 128, PIECE = 1 << 15 };

typedef struct field_file {
    FILE *file;
    size_t n;
} field_file;

bench_fn tuned_file_sum;

#if BENCH_TUNED

/* Only a sum, and inexact: the least that reading the file can cost. */
double tuned_file_sum(void *data) {
    const field_file *f = data;
    const int descriptor = fileno(f->file);
    double sum = 0;
#pragma omp parallel reduction(+ : sum)
    {
        const size_t bytes = PIECE * sizeof(double);
        double *x = bench_alloc(bytes);
#pragma omp for schedule(static)
        for (size_t piece = 0; piece < f->n / PIECE; piece++) {
            const off_t at = (off_t)(HEADER_BYTES + piece * bytes);
            if (pread(descriptor, x, bytes, at) != (ssize_t)bytes) bench_die("a read fell short");
#pragma omp simd reduction(+ : sum)
            for (size_t i = 0; i < PIECE; i++) sum += x[i];
        }
        free(x);
    }
    return sum;
}

#endif
#if BENCH_RILL

/* The file has no name, so nothing is left behind however the run ends. */
static void *write_field(size_t n) {
    field_file *f = bench_alloc(sizeof *f);
    *f = (field_file){.file = tmpfile(), .n = n};
    if (!f->file) bench_die("cannot make a temporary file: %s", strerror(errno));
    char header[HEADER_BYTES];
    const int length = HEADER_BYTES - 10;
    (void)snprintf(header, sizeof header,
                   "{'descr': '%cf8', 'fortran_order': False, 'shape': (%zu,)}",
                   __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<', n);
    bool ok = fprintf(f->file, "\x93NUMPY%c%c%c%c%-*s\n", 1, 0, length, 0, length - 1, header) > 0;
    for (size_t piece = 0; ok && piece < n / PIECE; piece++) {
        double *x = bench_uniform(PIECE, piece);
        ok = fwrite(x, sizeof *x, PIECE, f->file) == PIECE;
        free(x);
    }
    if (!ok || fflush(f->file) != 0) bench_die("cannot write the field: %s", strerror(errno));
    return f;
}

static void close_field(void *data) {
    field_file *f = data;
    (void)fclose(f->file);
    free(f);
}

/* Runs the tool with these as its standard input and output, and returns its peak memory. */
static size_t run_stats(int field, int output) {
    char *command[] = {getenv("RILL_TOOL"), "stats", "/dev/stdin", "--json", NULL};
    if (!command[0]) bench_die("RILL_TOOL must name the rill program");
    posix_spawn_file_actions_t actions;
    pid_t child;
    if (posix_spawn_file_actions_init(&actions) ||
        posix_spawn_file_actions_adddup2(&actions, field, STDIN_FILENO) ||
        posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) ||
        posix_spawn(&child, command[0], &actions, NULL, command, environ))
        bench_die("cannot run %s", command[0]);
    posix_spawn_file_actions_destroy(&actions);
    int status;
    struct rusage usage;
    if (wait4(child, &status, 0, &usage) != child || status != 0) bench_die("rill stats failed");
    return (size_t)usage.ru_maxrss * 1024;
}

static double stats_sum(void *data) {
    static const char key[] = "\"sum\":";
    char text[2048] = "";
    FILE *output = tmpfile();
    if (!output) bench_die("cannot make a temporary file: %s", strerror(errno));
    (void)run_stats(fileno(((field_file *)data)->file), fileno(output));
    const bool ok = pread(fileno(output), text, sizeof text - 1, 0) > 0;
    (void)fclose(output);
    const char *sum = strstr(text, key);
    if (!ok || !sum) bench_die("rill stats printed no sum");
    return strtod(sum + strlen(key), NULL);
}

#define CHILD "RILL_BENCH_TOOL_PEAK"

/* A process's peak starts from its parent's size, so the tool is weighed from a new, small one. */
__attribute__((constructor)) static void serve_if_child(void) {
    if (!getenv(CHILD)) return;
    for (int field; read(STDIN_FILENO, &field, sizeof field) == sizeof field;) {
        const size_t peak = run_stats(field, open("/dev/null", O_WRONLY));
        if (write(STDOUT_FILENO, &peak, sizeof peak) != sizeof peak)
            bench_die("cannot send a peak");
    }
    exit(0);
}

static size_t tool_peak(void *data) {
    const int field = fileno(((field_file *)data)->file);
    char *tool;
    size_t peak;
    if (asprintf(&tool, "RILL_TOOL=%s", getenv("RILL_TOOL")) < 0) bench_die("out of memory");
    const bench_child child = bench_child_start(CHILD "=1", tool);
    bench_child_ask(&child, &field, sizeof field, &peak, sizeof peak);
    bench_child_stop(&child);
    free(tool);
    return peak;
}

BENCH_CASE(stats, .name = "tool/stats", .elements = 1 << 27, .create = write_field,
           .destroy = close_field, .tolerance = 1e-10, .memory_mib = 64, .peak = tool_peak,
           .variants = {{"rill", .run = stats_sum}, {"read+sum", .run = tuned_file_sum}})

#endif

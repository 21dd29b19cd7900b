/* The benchmark harness. A topic is one file, named in Makefile.inc, and is compiled three times:
 *
 *     #if BENCH_PLAIN   the obvious loops, at -O2
 *     #if BENCH_TUNED   the best hand-written loops, at -O3 -march=native
 *     #if BENCH_RILL    rill's variants and the BENCH_CASEs, with the build's own flags
 *
 * Some have a fourth part, BENCH_AVX2: their tuned loops without AVX-512. Peers in C++ go in
 * peers/, behind C functions, and Java's in peers/java/. */
#ifndef RILL_BENCHMARKS_BENCH_H
#define RILL_BENCHMARKS_BENCH_H

#include <rill.h>

/* Linters and editors see all three parts. */
#if !defined(BENCH_PLAIN) && !defined(BENCH_TUNED) && !defined(BENCH_AVX2) && !defined(BENCH_RILL)
#define BENCH_PLAIN 1
#define BENCH_TUNED 1
#define BENCH_RILL 1
#endif

/* The name of a loop that is compiled as both of those. */
#if BENCH_TUNED
#define TUNED(work) tuned_##work
#else
#define TUNED(work) avx2_##work
#endif

RILL_BEGIN_DECLS

enum { BENCH_MAX_VARIANTS = 10 };

/* Does the work once, and returns a number on which all variants must agree. */
typedef double bench_fn(void *data);

/* A target is on the baseline that it compares with, and 0 means none. */
typedef struct bench_variant {
    const char *name;
    bench_fn *run;
    double at_most;       /* rill may take this many times as long */
    double on_zen5;       /* if not 0, replaces at_most on that processor */
    double faster_by;     /* rill must be more than this many times as fast */
    bool own_threads;     /* it has a pool of its own, so idle workers get time to stop spinning */
    double tolerance;     /* if not 0, replaces the case's */
    size_t subject;       /* if not 0, the variant that takes rill's place in this comparison */
    const char *java;     /* instead of `run`: see BENCH_JAVA */
    double reads, writes; /* likewise */
} bench_variant;

/* Two variants, each with its comma, or nothing without a JDK. One is a workload that
 * peers/java/Workloads.java names. The other is memory speed: a loop that only reads and writes so
 * many bytes an element. rill meets the target of both by meeting that of either. */
#ifdef HAVE_JAVA
#define BENCH_JAVA(work, bytes_read, bytes_written)                \
    {"Java", .java = (work), .faster_by = 5, .own_threads = true}, \
        {"memory speed", .reads = (bytes_read), .writes = (bytes_written), .at_most = 1.3},
#else
#define BENCH_JAVA(work, bytes_read, bytes_written)
#endif

/* A variant that needs oneTBB, with its comma, or nothing without that library. */
#ifdef HAVE_TBB
#define BENCH_TBB(...) {__VA_ARGS__, .own_threads = true},
#else
#define BENCH_TBB(...)
#endif

typedef struct bench_case {
    const char *name;
    size_t elements;
    size_t repeats; /* if not 0, a timed run is this many calls of `run`, for brief work */
    void *(*create)(size_t elements); /* makes the data, once for all variants */
    void (*destroy)(void *data);
    void (*prepare)(void *data); /* optional and untimed: comes before each run */
    bench_fn *digest;            /* optional and untimed: follows each run, and gives its result */
    double tolerance;            /* how far a baseline's result may be from rill's, relatively */
    double seconds;              /* if not 0, the target for rill's time */
    double needs_mib;            /* the case is skipped if less memory than this is available */
    double memory_mib;           /* if not 0, the target for rill's peak extra memory */
    size_t (*peak)(void *data);  /* optional: that peak in bytes, if the case measures it itself */
    const char *peak_name;       /* optional: what the table calls it */
    bench_variant variants[BENCH_MAX_VARIANTS]; /* rill first */
} bench_case;

void bench_register(const bench_case *c);

/* BENCH_CASE(id, .name = "topic/work", ...) defines a case and registers it. */
#define BENCH_CASE(id, ...)                                        \
    static const bench_case case_##id = {__VA_ARGS__};             \
    __attribute__((constructor)) static void register_##id(void) { \
        bench_register(&case_##id);                                \
    }

/* Prints a message and exits with status 1. */
void bench_die(const char *format, ...) __attribute__((noreturn, format(printf, 1, 2)));

/* Dies unless the status is RILL_OK. */
void bench_ok(rill_status status);

/* What RILL_ISA=avx2 does, for one run. */
double bench_on_avx2(bench_fn *run, void *data);

/* Untouched memory on a cache-line boundary, for free(). Dies if there is none. */
void *bench_alloc(size_t bytes);

/* n seeded doubles in [0, 1), for free(), first touched as a static OpenMP loop reads them. */
double *bench_uniform(size_t n, uint64_t seed);

/* Lowers this process's peak resident size to the present one, and returns that in bytes. */
size_t bench_reset_peak(void);

/* The peak resident size since then, in bytes. */
size_t bench_peak(void);

/* The bytes that the system could give without swapping. */
size_t bench_available(void);

/* A second copy of this program, which reads requests from its standard input. */
typedef struct bench_child {
    int id;
    int requests, answers;
} bench_child;

/* Its environment is `role`, `setting` unless that is null, a passive wait policy and the path to
 * the libraries, so that nothing can shrink its team. Both are of the form "NAME=value". */
bench_child bench_child_start(char *role, char *setting);
void bench_child_ask(const bench_child *c, const void *request, size_t request_size, void *answer,
                     size_t answer_size);
void bench_child_stop(const bench_child *c);

/* A case that compares the processor time of some work on a large team with that on two threads.
 * The child, which has the variable `role`, calls bench_serve_teams before main. */
#define BENCH_TEAM_CASE(id, case_name, count, role, threads)                            \
    static void *start_##id(size_t n) {                                                 \
        (void)n;                                                                        \
        return bench_teams_start(role "=1", threads);                                   \
    }                                                                                   \
    BENCH_CASE(id, .name = (case_name), .elements = (count), .create = start_##id,      \
               .destroy = bench_teams_stop, .memory_mib = 200, .peak = bench_team_peak, \
               .variants = {{"rill's processor time", .run = bench_on_the_team},        \
                            {"that on 2 threads", bench_on_two, .at_most = 2}})

void bench_serve_teams(double (*work)(void *data, int threads), void *data)
    __attribute__((noreturn));
void *bench_teams_start(char *role, int threads);
void bench_teams_stop(void *data);
bench_fn bench_on_the_team, bench_on_two;
size_t bench_team_peak(void *data);

RILL_END_DECLS

#endif

/* The client of peers/java/Server.java. Each case has a fresh JVM, because what the JIT learns from
 * one pipeline slows the next. */
#ifndef RILL_BENCHMARKS_JAVA_H
#define RILL_BENCHMARKS_JAVA_H

#include "benchmarks/bench.h"

#include <stdio.h>
#include <sys/types.h>

typedef struct java_peer {
    pid_t id;
    FILE *requests, *answers;
} java_peer;

/* Takes the first of BENCH_JAVA's variants. Returns once the JVM has made its data and, if it is to
 * be timed, rehearsed on a smaller input. */
java_peer java_start(const bench_variant *java, size_t elements, bool timed);

/* Does the work once. */
void java_run(const java_peer *peer);

/* The number that the case's digest would give for the latest run. It readies the next run. */
double java_digest(const java_peer *peer);

/* Does nothing to a peer that is all zeros. */
void java_stop(java_peer *peer);

/* The version of the latest JVM that was started, or "". */
const char *java_version(void);

#endif

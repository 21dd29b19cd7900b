/* Every kind of source, each made to give the i64 values 0, 1, ..., n - 1. */
#ifndef RILL_TESTS_SOURCES_SAMPLES_H
#define RILL_TESTS_SOURCES_SAMPLES_H

#include "tests/support/scenario.h"

typedef enum sample_kind {
    SAMPLE_ARRAY,
    SAMPLE_RANGE,
    SAMPLE_TABULATE,
    SAMPLE_NODE,
    SAMPLE_FILE,
    SAMPLE_CONCAT,
    SAMPLE_BUILDER,
    SAMPLE_ITERATE,
    SAMPLE_ITERATE_WHILE,
    SAMPLE_PULL,
    SAMPLE_SPLITERATOR,
    SAMPLE_SIZED_SPLITERATOR,
    SAMPLE_FILTERED,
    SAMPLE_STATEFUL,
    SAMPLE_SORTED,
    SAMPLE_PUSHED,
    SAMPLE_KINDS
} sample_kind;

enum { SAMPLE_MOST = 20000 };

/* The stream is valid until the next call. */
rill_stream sample(sample_kind kind, int64_t n);

/* Consumes the stream, and checks on success that it held from, from + 1, ..., to - 1. */
rill_status expect_run(rill_stream *s, int64_t from, int64_t to);

/* A spliterator over [next, end), with faults to order. */
typedef struct span {
    int64_t next, end;
    int64_t size_error;   /* added to the size that it claims */
    int64_t poison;       /* if not 0, reading this element fails */
    int64_t unsplittable; /* splitting this many elements or fewer fails */
} span;

extern atomic_int spans_made, spans_alive;
rill_spliterator_def span_def(uint32_t characteristics);
span *span_new(span value);
rill_stream span_stream(span value, uint32_t characteristics);

#endif

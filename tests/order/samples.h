/* Numbers of every kind in awkward shapes, and their order by qsort. */
#ifndef RILL_TESTS_ORDER_SAMPLES_H
#define RILL_TESTS_ORDER_SAMPLES_H

#include "tests/support/scenario.h"

enum { SAMPLE_SIZE = 9001 };

typedef enum shape { RANDOM, RISING, FALLING, FEW, EQUAL, CLUSTERED, SHAPES } shape;

typedef struct entry {
    long double value;
    uint64_t position;
} entry;

typedef struct sample {
    rill_type type;
    _Alignas(double) char data[SAMPLE_SIZE * sizeof(double)];
    entry rising[SAMPLE_SIZE]; /* in both, equal values come by position */
    entry falling[SAMPLE_SIZE];
} sample;

/* Valid until the next call. The numbers are finite. */
const sample *sample_of(rill_kind kind, shape how);

#define FOR_SAMPLES(x)                                                                             \
    for (int i_ = 0; i_ < RILL_F64 * (int)SHAPES; i_++)                                            \
        for (const sample *x = sample_of((rill_kind)(1 + i_ / SHAPES), (shape)(i_ % SHAPES)); (x); \
             (x) = NULL)

#endif

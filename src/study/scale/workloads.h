/* The built-in workloads: each as a stream, and as a hand-written OpenMP loop. */
#ifndef RILL_STUDY_SCALE_WORKLOADS_H
#define RILL_STUDY_SCALE_WORKLOADS_H

#include <rill.h>

enum {
    SCALE_BINS = 256,     /* of the histogram, and keys of the grouping */
    SCALE_SORT_SHARE = 4, /* the sort takes one element in this many, as it is so much slower */
    SCALE_WORKLOADS = 7,
    SCALE_BYTES_AN_ELEMENT = 24 /* x and y, and four copies of what is sorted */
};

typedef struct scale_data {
    const double *x, *y; /* in [0, 1) */
    size_t n;
    double *spare[2]; /* for the hand-written sort, n elements each */
} scale_data;

typedef struct scale_result {
    const double *values; /* `few`, or somewhere else */
    size_t count;
    double few[SCALE_BINS];
    rill_array owned;
} scale_result;

/* *out arrives zeroed, but with `values` at `few`, and a count of 1. */
typedef rill_status scale_work_fn(const scale_data *data, scale_result *out);

typedef struct scale_workload {
    const char *name;
    scale_work_fn *stream; /* null for the measure of bandwidth */
    scale_work_fn *loop;
    uint32_t arrays; /* that it reads */
    bool sorts;
} scale_workload;

/* The first measures the memory's bandwidth. */
extern const scale_workload scale_workloads[SCALE_WORKLOADS];

scale_work_fn scale_loop_read, scale_loop_sum, scale_loop_filter, scale_loop_dot,
    scale_loop_histogram, scale_loop_group, scale_loop_sort;

#endif

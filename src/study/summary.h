/* Repetitions reduced to points, and points to speed-ups. */
#ifndef RILL_STUDY_SUMMARY_H
#define RILL_STUDY_SUMMARY_H

#include "study/rows.h"

typedef struct scale_point {
    const scale_row *row; /* its fastest repetition */
    double median;        /* seconds */
    double slowest;
} scale_point;

/* Rows that differ only in ranks and threads. The points are in the order of scale_compare_counts,
 * and the first is the base. */
typedef struct scale_series {
    const scale_row *row; /* the earliest */
    const scale_point *points;
    size_t count;
} scale_series;

typedef struct scale_summary {
    scale_series *series; /* in order of appearance */
    size_t count;
    scale_point *points;
} scale_summary;

/* Reorders and borrows the rows, of which there is at least one. Fails as scale_no_memory does. */
bool scale_summarize(scale_rows *rows, scale_summary *out);
void scale_summary_free(scale_summary *summary);

/* Of a run that took `seconds` on `threads` in all ranks together. The base counts as ideal, so the
 * ideal is always `threads`. */
double scale_speedup(const scale_series *series, uint32_t threads, double seconds);

/* Karp and Flatt's, or Gustafson's under weak scaling. NaN at the base, or if none fits. */
double scale_serial_fraction(const scale_series *series, const scale_point *point);

#endif

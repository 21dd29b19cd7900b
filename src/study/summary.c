#include "study/summary.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_keys(const scale_row *a, const scale_row *b) {
    for (int name = 0; name < SCALE_NAMES; name++) {
        const int order = strcmp(a->names[name], b->names[name]);
        if (order) return order;
    }
    return ORDER(a->size, b->size);
}

static int compare_points(const scale_row *a, const scale_row *b) {
    const int order = compare_keys(a, b);
    return order ? order : scale_compare_counts(a, b);
}

static int compare_rows(const void *left, const void *right) {
    const scale_row *a = left, *b = right;
    const int order = compare_points(a, b);
    return order ? order : ORDER(a->seconds, b->seconds);
}

static int compare_series(const void *left, const void *right) {
    const scale_series *a = left, *b = right;
    return ORDER(a->row->position, b->row->position);
}

bool scale_summarize(scale_rows *rows, scale_summary *out) {
    *out = (scale_summary){.series = calloc(rows->count, sizeof *out->series),
                           .points = calloc(rows->count, sizeof *out->points)};
    if (!out->series || !out->points) {
        scale_summary_free(out);
        return scale_no_memory();
    }
    qsort(rows->items, rows->count, sizeof *rows->items, compare_rows);
    const scale_row *const end = rows->items + rows->count;
    scale_point *point = out->points;
    scale_series *series = NULL;
    for (const scale_row *row = rows->items; row < end;) {
        if (!series || compare_keys(series->row, row)) {
            series = &out->series[out->count++];
            *series = (scale_series){row, point, 0};
        }
        size_t n = 0;
        for (; row + n < end && !compare_points(row, row + n); n++)
            if (row[n].position < series->row->position) series->row = row + n;
        *point++ = (scale_point){row, (row[(n - 1) / 2].seconds + row[n / 2].seconds) / 2,
                                 row[n - 1].seconds};
        series->count++;
        row += n;
    }
    qsort(out->series, out->count, sizeof *out->series, compare_series);
    return true;
}

void scale_summary_free(scale_summary *summary) {
    free(summary->series);
    free(summary->points);
    *summary = (scale_summary){0};
}

double scale_speedup(const scale_series *series, uint32_t threads, double seconds) {
    const scale_point *const base = series->points;
    const bool weak = scale_row_is(series->row, SCALE_MODE, "weak");
    return (weak ? threads : scale_all_threads(base->row)) * (base->median / seconds);
}

/* With S(p) as Amdahl's 1 / (f + (1 - f) / p) or Gustafson's p - f (p - 1), this solves
 * S(p) / S(b) = gain for f. At b = 1 these are the usual formulas. */
double scale_serial_fraction(const scale_series *series, const scale_point *point) {
    const double b = scale_all_threads(series->points->row), p = scale_all_threads(point->row);
    const double gain = scale_speedup(series, scale_all_threads(point->row), point->median) / b;
    const bool weak = scale_row_is(series->row, SCALE_MODE, "weak");
    const double above = weak ? p - gain * b : 1 / b - gain / p;
    const double below = weak ? (p - 1) - gain * (b - 1) : gain * (1 - 1 / p) - (1 - 1 / b);
    return p > b && below > 0 ? above / below : NAN;
}

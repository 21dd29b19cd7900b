#include "cli/scale/table.h"

#include "cli/scale/summary.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool share(const scale_row *a, const scale_row *b, int first, int last) {
    for (int name = first; name <= last; name++)
        if (!scale_row_is(a, name, b->names[name])) return false;
    return true;
}

static void print_heading(const scale_row *row) {
    const bool command = scale_row_is(row, SCALE_VARIANT, "command");
    (void)printf("%s scaling, binding %s, placement %s, size %" PRIu64 "%s\n",
                 row->names[SCALE_MODE], row->names[SCALE_BINDING], row->names[SCALE_PLACEMENT],
                 row->size, scale_row_is(row, SCALE_MODE, "weak") ? " a thread" : "");
    (void)printf("%sthreads    seconds  speed-up  efficiency  serial%s\n",
                 command ? "" : "workload        ",
                 command ? "" : "    GB/s  OpenMP: seconds  speed-up");
}

static void print_seconds(int width, double seconds) {
    (void)printf(seconds < 1e-4 ? "%*.2e" : "%*.6f", width, seconds);
}

static void print_point(const scale_series *series, const scale_series *loop, size_t i) {
    const scale_point *const point = &series->points[i];
    const scale_row *const row = point->row;
    const double speedup = scale_speedup(series, row->threads, point->median);
    const double serial = scale_serial_fraction(series, point);
    if (row->bytes) (void)printf("%-16s", row->names[SCALE_WORKLOAD]);
    (void)printf("%7" PRIu32 "%c", row->threads, row->oversubscribed ? '*' : ' ');
    print_seconds(10, point->median);
    (void)printf("  %8.2f  %9.0f%%  ", speedup, 100 * speedup / row->threads);
    if (isnan(serial))
        (void)printf("%6s", "-");
    else
        (void)printf("%6.3f", serial);
    if (row->bytes) (void)printf("  %6.1f", (double)row->bytes / point->median * 1e-9);
    if (loop && i < loop->count) {
        print_seconds(17, loop->points[i].median);
        (void)printf("  %8.2f", scale_speedup(loop, row->threads, loop->points[i].median));
    }
    (void)putchar('\n');
}

/* A workload's hand-written loop is the series after it. */
static void print_series(const scale_summary *summary) {
    const scale_series *const end = summary->series + summary->count;
    for (const scale_series *s = summary->series; s < end; s++) {
        if (s == summary->series || !share(s->row, s[-1].row, SCALE_MODE, SCALE_PLACEMENT)) {
            if (s != summary->series) (void)putchar('\n');
            print_heading(s->row);
        }
        const bool paired = s + 1 < end && scale_row_is(s->row, SCALE_VARIANT, "rill") &&
                            share(s->row, s[1].row, SCALE_WORKLOAD, SCALE_WORKLOAD);
        for (size_t i = 0; i < s->count; i++) print_point(s, paired ? s + 1 : NULL, i);
        s += paired;
    }
    (void)putchar('\n');
    const uint32_t base = summary->series->points->row->threads;
    if (base > 1)
        (void)printf("The speed-up on %" PRIu32 " threads is taken as %" PRIu32 ".\n", base, base);
}

/* What the result may depend on, besides the workload. */
static uint64_t problem(const scale_row *row) {
    return row->size * (scale_row_is(row, SCALE_MODE, "weak") ? row->threads : 1);
}

static int compare_results(const void *left, const void *right) {
    const scale_row *a = left, *b = right;
    int order = strcmp(a->names[SCALE_WORKLOAD], b->names[SCALE_WORKLOAD]);
    if (!order) order = strcmp(a->names[SCALE_VARIANT], b->names[SCALE_VARIANT]);
    if (!order) order = (problem(a) > problem(b)) - (problem(a) < problem(b));
    return order ? order : (a->threads > b->threads) - (a->threads < b->threads);
}

/* Returns how many neighbours on different thread counts had equal bits, or -1 if any differed. */
static int64_t judge_bits(const scale_row *first, const scale_row *end) {
    bool across = false, within = false;
    int64_t equal = 0;
    for (const scale_row *row = first + 1; row < end; row++) {
        if (problem(row) != problem(row - 1)) continue;
        const bool same_threads = row->threads == row[-1].threads;
        if (row->bits != row[-1].bits) *(same_threads ? &within : &across) = true;
        equal += !same_threads;
    }
    if (!across && !within) return equal;
    (void)printf("Bits differ %s%s%s: %s (%s)\n", across ? "between thread counts" : "",
                 across && within ? " and " : "", within ? "from run to run" : "",
                 first->names[SCALE_WORKLOAD], first->names[SCALE_VARIANT]);
    return -1;
}

static void print_bits(scale_rows *rows) {
    qsort(rows->items, rows->count, sizeof *rows->items, compare_results);
    const scale_row *const end = rows->items + rows->count;
    bool compared = false, differed = false;
    for (const scale_row *first = rows->items, *next = first; first < end; first = next) {
        while (next < end && share(first, next, SCALE_WORKLOAD, SCALE_VARIANT)) next++;
        const int64_t equal = judge_bits(first, next);
        if (scale_row_is(first, SCALE_VARIANT, "openmp")) continue;
        compared |= equal > 0;
        differed |= equal < 0;
    }
    if (compared && !differed)
        (void)printf("%s the same bits at every thread count.\n",
                     rows->items->bytes ? "rill gave" : "The command's output had");
}

bool scale_print_table(scale_rows *rows) {
    scale_summary summary;
    if (!scale_summarize(rows, &summary)) return false;
    print_series(&summary);
    scale_summary_free(&summary);
    bool oversubscribed = false;
    for (size_t i = 0; i < rows->count; i++) oversubscribed |= rows->items[i].oversubscribed;
    if (oversubscribed) (void)puts("* Oversubscribed: more threads than the job has CPUs.");
    print_bits(rows);
    return true;
}

#include "study/scale/table.h"

#include "study/summary.h"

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

static void print_heading(const scale_row *row, bool ranks) {
    const bool command = scale_row_is(row, SCALE_VARIANT, "command");
    (void)printf("%s scaling, binding %s, placement %s, size %" PRIu64 "%s\n",
                 row->names[SCALE_MODE], row->names[SCALE_BINDING], row->names[SCALE_PLACEMENT],
                 row->size, scale_row_is(row, SCALE_MODE, "weak") ? " a thread" : "");
    (void)printf("%sthreads    seconds  speed-up  efficiency  serial%s\n",
                 ranks     ? "  ranks  "
                 : command ? ""
                           : "workload        ",
                 command ? "" : "    GB/s  OpenMP: seconds  speed-up");
}

static void print_seconds(int width, double seconds) {
    (void)printf(seconds < 1e-4 ? "%*.2e" : "%*.6f", width, seconds);
}

static void print_point(const scale_series *series, const scale_series *loop, size_t i,
                        bool ranks) {
    const scale_point *const point = &series->points[i];
    const scale_row *const row = point->row;
    const double speedup = scale_speedup(series, scale_all_threads(row), point->median);
    const double serial = scale_serial_fraction(series, point);
    if (row->bytes) (void)printf("%-16s", row->names[SCALE_WORKLOAD]);
    if (ranks) (void)printf("%7" PRIu32 "  ", row->ranks);
    (void)printf("%7" PRIu32 "%c", row->threads, row->oversubscribed ? '*' : ' ');
    print_seconds(10, point->median);
    (void)printf("  %8.2f  %9.0f%%  ", speedup, 100 * speedup / scale_all_threads(row));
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
static void print_series(const scale_summary *summary, bool ranks) {
    const scale_series *const end = summary->series + summary->count;
    for (const scale_series *s = summary->series; s < end; s++) {
        if (s == summary->series || !share(s->row, s[-1].row, SCALE_MODE, SCALE_PLACEMENT)) {
            if (s != summary->series) (void)putchar('\n');
            print_heading(s->row, ranks);
        }
        const bool paired = s + 1 < end && scale_row_is(s->row, SCALE_VARIANT, "rill") &&
                            share(s->row, s[1].row, SCALE_WORKLOAD, SCALE_WORKLOAD);
        for (size_t i = 0; i < s->count; i++) print_point(s, paired ? s + 1 : NULL, i, ranks);
        s += paired;
    }
    (void)putchar('\n');
    const uint32_t base = scale_all_threads(summary->series->points->row);
    if (base > 1)
        (void)printf("The speed-up on %" PRIu32 " threads%s is taken as %" PRIu32 ".\n", base,
                     ranks ? " in all" : "", base);
}

/* What the result may depend on, besides the workload. */
static uint64_t problem(const scale_row *row) {
    return row->size * (scale_row_is(row, SCALE_MODE, "weak") ? scale_all_threads(row) : 1);
}

static int compare_results(const void *left, const void *right) {
    const scale_row *a = left, *b = right;
    int order = strcmp(a->names[SCALE_WORKLOAD], b->names[SCALE_WORKLOAD]);
    if (!order) order = strcmp(a->names[SCALE_VARIANT], b->names[SCALE_VARIANT]);
    if (!order) order = (problem(a) > problem(b)) - (problem(a) < problem(b));
    return order ? order : scale_compare_counts(a, b);
}

/* Returns how many neighbours on different counts had equal bits, or -1 if any differed. */
static int64_t judge_bits(const scale_row *first, const scale_row *end, bool ranks) {
    bool across = false, within = false;
    int64_t equal = 0;
    for (const scale_row *row = first + 1; row < end; row++) {
        if (problem(row) != problem(row - 1)) continue;
        const bool same_counts = !scale_compare_counts(row, row - 1);
        if (row->bits != row[-1].bits) *(same_counts ? &within : &across) = true;
        equal += !same_counts;
    }
    if (!across && !within) return equal;
    const char *const between =
        ranks ? "between counts of ranks and threads" : "between thread counts";
    (void)printf("Bits differ %s%s%s: %s (%s)\n", across ? between : "",
                 across && within ? " and " : "", within ? "from run to run" : "",
                 first->names[SCALE_WORKLOAD], first->names[SCALE_VARIANT]);
    return -1;
}

static void print_bits(scale_rows *rows, bool ranks) {
    qsort(rows->items, rows->count, sizeof *rows->items, compare_results);
    const scale_row *const end = rows->items + rows->count;
    bool compared = false, differed = false;
    for (const scale_row *first = rows->items, *next = first; first < end; first = next) {
        while (next < end && share(first, next, SCALE_WORKLOAD, SCALE_VARIANT)) next++;
        const int64_t equal = judge_bits(first, next, ranks);
        if (scale_row_is(first, SCALE_VARIANT, "openmp")) continue;
        compared |= equal > 0;
        differed |= equal < 0;
    }
    if (compared && !differed)
        (void)printf("%s the same bits at every %s.\n",
                     rows->items->bytes ? "rill gave" : "The command's output had",
                     ranks ? "count of ranks and threads" : "thread count");
}

bool scale_print_table(scale_rows *rows, bool ranks, bool has_results) {
    scale_summary summary;
    if (!scale_summarize(rows, &summary)) return false;
    print_series(&summary, ranks);
    scale_summary_free(&summary);
    bool oversubscribed = false;
    for (size_t i = 0; i < rows->count; i++) oversubscribed |= rows->items[i].oversubscribed;
    if (oversubscribed) (void)puts("* Oversubscribed: more threads than the job has CPUs.");
    if (has_results)
        print_bits(rows, ranks);
    else
        (void)puts("No bits were compared: the command's standard output had nothing but times.");
    return true;
}

/* Which CPUs read an array that the caller has placed. */
#include "tests/guest/proof.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ELEMENTS_A_SLEEP = 16 * PER_PAGE, SLEEP_MICROSECONDS = 2000 };

/* Unit u goes where a blocked array has its unit order[u], so every layout is balanced. */
typedef struct layout {
    const char *name;
    int order[UNITS];
} layout;

enum { BLOCKED, REVERSED, STRIPES, UNEVEN, LAYOUTS };

static const layout layouts[LAYOUTS] = {
    [BLOCKED] = {"blocked", {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}},
    [REVERSED] = {"reversed", {15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0}},
    [STRIPES] = {"stripes", {0, 8, 4, 12, 1, 9, 5, 13, 2, 10, 6, 14, 3, 11, 7, 15}},
    [UNEVEN] = {"uneven", {12, 13, 14, 0, 4, 5, 8, 9, 10, 11, 1, 2, 3, 15, 6, 7}},
};

double *touched(double *x) {
    for (size_t p = 0; p < PAGES; p++) x[p * PER_PAGE] = (double)p;
    return x;
}

static double *placed_array(const layout *l) {
    char *const x = map_aligned(BYTES);
    for (size_t u = 0; u < UNITS; u++)
        bind_to(x + u * HUGE_PAGE, HUGE_PAGE, home_of(l->order[u] * cpu_count() / UNITS));
    return touched((double *)x);
}

double *reversed_array(void) {
    return placed_array(&layouts[REVERSED]);
}

void keep_pace(size_t elements) {
    static _Thread_local size_t owed;
    for (owed += elements; owed >= ELEMENTS_A_SLEEP; owed -= ELEMENTS_A_SLEEP)
        (void)usleep(SLEEP_MICROSECONDS);
}

/* A batch is no longer than a page, and counts as being where its middle is. */
static void note(readers *r, const double *batch, size_t n) {
    const int cpu = current_cpu();
    r->elements += n;
    r->by_cpu[cpu] += n;
    if (node_at(batch + n / 2) == home_of(cpu)) r->at_home += n;
    keep_pace(n);
}

typedef struct watcher {
    readers *readers;
    const double *array; /* only for an indexed source */
} watcher;

static rill_status note_batch(const void *ctx, const void *in, size_t n) {
    note(((const watcher *)ctx)->readers, in, n);
    return RILL_OK;
}

void watch(rill_stream *s, readers *out) {
    const rill_consumer consumer = {sizeof consumer, .input = RILL_TYPE(double),
                                    .batch = {note_batch}};
    const watcher w = {.readers = out};
    require_ok(rill_for_each(rill_parallel(s), &consumer, &w));
}

double percent_at_home(const readers *r) {
    return 100 * (double)r->at_home / (double)r->elements;
}

static rill_status note_indexes(const void *ctx, size_t first, size_t n, void *out) {
    const watcher *const w = ctx;
    note(w->readers, w->array + first, n);
    for (size_t i = 0; i < n; i++) ((uint8_t *)out)[i] = 1;
    return RILL_OK;
}

static double share_of_array(const double *x, readers *r) {
    rill_stream s = rill_of_f64(x, ELEMENTS);
    watch(&s, r);
    if (r->elements != ELEMENTS) give_up("an array", "not every element was read once");
    return percent_at_home(r);
}

static double share_of_indexes(const double *x, bool follow) {
    const rill_indexed f = {sizeof f, .output = RILL_TYPE(uint8_t), .batch = {note_indexes}};
    readers r = {0};
    const watcher w = {&r, x};
    rill_stream s = rill_tabulate(ELEMENTS, &f, &w);
    if (follow) rill_follow(&s, x, sizeof *x);
    double sum;
    require_ok(rill_sum_f64(rill_parallel(&s), &sum));
    if (sum != ELEMENTS) give_up("rill_tabulate", "not every index was read once");
    return percent_at_home(&r);
}

/* Along the first axis, every cell has elements on every node. */
static void check_axis(const double *x, size_t axis) {
    enum { SIDE = 128 };
    static double out[ELEMENTS / SIDE];
    const size_t shapes[][2] = {{SIDE, ELEMENTS / SIDE}, {ELEMENTS / SIDE, SIDE}};
    const rill_indexed f = {sizeof f, .output = RILL_TYPE(uint8_t), .batch = {note_indexes}};
    readers r = {0};
    const watcher w = {&r, x};
    rill_stream s = rill_tabulate(ELEMENTS, &f, &w);
    rill_follow(rill_parallel(&s), x, sizeof *x);
    require_ok(
        rill_reduce_axes(&s, RILL_OP_SUM, shapes[axis], 2, 1U << axis, out, ELEMENTS / SIDE));
    for (size_t i = 0; i < ELEMENTS / SIDE; i++)
        if (out[i] != SIDE) give_up("rill_reduce_axes", "not every index was read once");
    const double percent = percent_at_home(&r);
    verdict(percent >= HOME_PERCENT, "sums along axis %zu: %.1f%% read at home", axis, percent);
}

/* The control is the same stream without rill_follow, which leaves rill blind to the pages. */
void prove_reading_at_home(void) {
    for (const layout *l = layouts; l < layouts + LAYOUTS; l++) {
        double *const x = placed_array(l);
        const double direct = share_of_array(x, &(readers){0});
        verdict(direct >= HOME_PERCENT, "%s array: %.1f%% read at home", l->name, direct);
        if (l == &layouts[UNEVEN]) {
            const double followed = share_of_indexes(x, true), blind = share_of_indexes(x, false);
            verdict(followed >= HOME_PERCENT, "rill_follow: %.1f%% read at home", followed);
            verdict(blind < HOME_PERCENT, "blind control: %.1f%% read at home, too few", blind);
            check_axis(x, 0);
            check_axis(x, 1);
        }
        (void)munmap(x, BYTES);
    }
}

static void check_team(const char *name, double *x) {
    readers r = {0};
    (void)share_of_array(touched(x), &r);
    size_t least = ELEMENTS;
    for (int cpu = 0; cpu < cpu_count(); cpu++)
        if (r.by_cpu[cpu] < least) least = r.by_cpu[cpu];
    const double percent = 100.0 * cpu_count() * (double)least / ELEMENTS;
    verdict(percent >= 50, "%s: the idlest CPU read %.0f%% of an even share", name, percent);
    (void)munmap(x, BYTES);
}

void prove_whole_team(void) {
    double *x = map_aligned(BYTES);
    bind_to(x, BYTES, last_memory_node());
    check_team("all on one node", x);
    x = map_aligned(BYTES);
    interleave(x, BYTES);
    check_team("interleaved by page", x);
}

void report_unbound(void) {
    double *const x = placed_array(&layouts[UNEVEN]);
    printf("     unbound threads: %.1f%% read at home\n", share_of_array(x, &(readers){0}));
    (void)munmap(x, BYTES);
}

/* init.sh allows CPUs 1 and 2. */
void prove_mask_obeyed(void) {
    double *const x = touched(map_aligned(BYTES));
    readers r = {0};
    rill_stream s = rill_of_f64(x, ELEMENTS / 4);
    watch(&s, &r);
    const size_t outside = ELEMENTS / 4 - r.by_cpu[1] - r.by_cpu[2];
    verdict(outside == 0 && r.by_cpu[1] && r.by_cpu[2],
            "%zu and %zu elements read by the mask's CPUs, and %zu by others", r.by_cpu[1],
            r.by_cpu[2], outside);
    (void)munmap(x, BYTES);
}

/* The stack that the manual asks for is enough. RILL_SHOW_STACK=1 prints what was used. */
#include "tests/hosts/build.h"
#include "tests/hosts/pipelines.h"
#include "tests/io/fixture.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { GUARD = 1 << 20, DEPTH = RILL_MAX_NESTING - 1 };

typedef struct trial {
    bool (*body)(int threads);
    bool right;
} trial;

static void *attempt(void *context) {
    trial *const t = context;
    t->right = t->body(0) && t->body(3);
    return NULL;
}

/* The stack starts as zeros, above a guard too wide for any frame to step over. */
static void check_on_stack(size_t kib, const char *name, bool (*body)(int threads)) {
    const size_t bytes = kib << 10;
    char *const guard = mmap(NULL, GUARD + bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (!CHECK(guard != MAP_FAILED)) return;
    char *const stack = guard + GUARD;
    pthread_attr_t attributes;
    pthread_t thread;
    trial t = {body, false};
    CHECK(mprotect(stack, bytes, PROT_READ | PROT_WRITE) == 0 &&
          pthread_attr_init(&attributes) == 0 &&
          pthread_attr_setstack(&attributes, stack, bytes) == 0 &&
          pthread_create(&thread, &attributes, attempt, &t) == 0 &&
          pthread_join(thread, NULL) == 0 && pthread_attr_destroy(&attributes) == 0);
    CHECK_THAT(t.right, "%s went wrong", name);
    if (!getenv("RILL_SHOW_STACK")) return;
    size_t unused = 0;
    while (unused < bytes && !stack[unused]) unused++;
    (void)printf("%s: %zu KiB\n", name, (bytes - unused) >> 10);
}

RILL_INDEXED(scrambled, double, i) {
    return (double)(i * 48271 % 262147);
}
RILL_COMPARATOR(rising, double, a, b) {
    return (a > b) - (a < b);
}

/* Large inputs take other algorithms than small ones. These are 0 to 262146, in disorder. */
static bool large_inputs(int threads) {
    enum { COUNT = 262147, MIDDLE = COUNT / 2 };
    rill_array array = {0};
    rill_stream s = rill_tabulate(COUNT, scrambled, NULL);
    bool right = !rill_to_array(&s, &array);
    for (int way = 0; way < 4 && right; way++) {
        double middle = 0;
        s = rill_of_f64(array.data, COUNT);
        on_threads(&s, threads);
        if (way == 1) rill_sorted(&s);
        if (way == 2) rill_sorted_by(&s, rising, NULL);
        if (way == 3) rill_distinct(&s);
        right = !rill_median(&s, &middle) && middle == MIDDLE;
    }
    rill_array_free(&array);
    return right;
}

RILL_MAPPER(same, int64_t, int64_t, x) {
    return x;
}

static bool sums_to(rill_stream *s, int threads, int64_t want) {
    int64_t sum = 0;
    return !rill_sum_i64(rill_grain(on_threads(s, threads), 2), &sum) && sum == want;
}

static bool long_pipeline(int threads) {
    rill_stream s = rill_range(0, 10);
    for (int i = 0; i < 2000; i++) rill_map(i % 20 ? &s : rill_sorted(&s), same, NULL);
    return sums_to(&s, threads, 45);
}

static bool deep_concatenation(int threads) {
    rill_stream s = rill_range(0, 10);
    for (int i = 0; i < DEPTH; i++) {
        rill_stream more = rill_range(1, 2);
        s = rill_concat(rill_map(rill_limit(rill_distinct(&s), 10), same, NULL), &more);
    }
    return sums_to(&s, threads, 46);
}

static const rill_flat_mapper *again;

RILL_FLAT_MAPPER(count_down, int64_t, int64_t, x) {
    rill_stream s = rill_range(x - 1, x);
    return x > 2 ? *rill_flat_map(&s, again, NULL) : s;
}

static bool deep_flat_map(int threads) {
    again = count_down;
    rill_stream s = rill_range(DEPTH - 3, DEPTH);
    return sums_to(rill_flat_map(&s, count_down, NULL), threads, 3);
}

static bool deep_grouping(int threads) {
    rill_collector *c = rill_summing();
    for (int i = 0; i < DEPTH; i++) c = rill_grouping_by(NULL, NULL, c);
    rill_groups groups = {0};
    rill_stream s = rill_range(0, 4);
    const bool right =
        !rill_collect(rill_grain(on_threads(&s, threads), 1), c, &groups, sizeof groups) &&
        groups.count == 4;
    rill_groups_free(&groups);
    return right;
}

static const char *nested_file;

static bool deep_header(int threads) {
    char field[2 * RILL_NPY_MAX_NESTING] = "a";
    for (size_t i = 1; i < RILL_NPY_MAX_NESTING - 1; i++) memcpy(field + 2 * i - 1, ".a", 3);
    rill_stream s = of_field(nested_file, field);
    return sums_to(&s, threads, 7);
}

static void write_nested_file(void) {
    char descr[10 * RILL_NPY_MAX_NESTING];
    char *end = descr;
    for (int i = 1; i < RILL_NPY_MAX_NESTING; i++) end = stpcpy(end, "[('a',");
    end = stpcpy(end, "'|i1'");
    for (int i = 1; i < RILL_NPY_MAX_NESTING; i++) end = stpcpy(end, ")]");
    nested_file = write_npy("nested.npy", descr, false, "(1,)", "\7", 1);
}

ISOLATED_TEST(usual) {
    pipelines_prepare();
    write_nested_file();
    check_on_stack(USUAL, "every operation", pipelines_hold);
    check_on_stack(USUAL, "large inputs", large_inputs);
    check_on_stack(USUAL, "a long pipeline", long_pipeline);
    check_on_stack(USUAL, "a deep header", deep_header);
}

ISOLATED_TEST(deepest) {
    check_on_stack(DEEPEST, "a deep concatenation", deep_concatenation);
    check_on_stack(DEEPEST, "a deep flat map", deep_flat_map);
    check_on_stack(DEEPEST, "a deep grouping", deep_grouping);
}

static bool run_with_stack(const char *name, int kib) {
    char setting[32];
    (void)snprintf(setting, sizeof setting, "OMP_STACKSIZE=%dK", kib);
    return run_isolated(name, setting, NULL);
}

TEST(small_stacks_are_enough) {
    CHECK(run_with_stack("usual", USUAL));
    CHECK(run_with_stack("deepest", DEEPEST));
}

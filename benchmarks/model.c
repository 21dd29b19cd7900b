/* Usage: model [PATTERN]
 *
 * What would hold each family of terminals back on a large node. It runs on teams of up to 256
 * threads whatever the cores, and reads the processor time of the serial part and of the critical
 * path from the profile. Processor time and memory are those of other runs, without the profile.
 * `make bench-model` sets the environment that it needs. */
#include "benchmarks/bench.h"
#include "benchmarks/median.h"

#include "base/arith.h"
#include "base/clock.h"
#include "exec/profile.h"

#include <malloc.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { N = 1 << 26, BINS = 1000000, ROUNDS = 3 };

static const int teams[] = {2, 16, 64, 256};
static const double most_serial = 0.005;

static double *x;
static double *copy;

/* clang-format off */
RILL_PREDICATE(above_half, double, v) { return v > 0.5; }
RILL_PREDICATE(above_one, double, v) { return v > 1; }
RILL_PREDICATE(below_two, double, v) { return v < 2; }
RILL_MAPPER(square, double, double, v) { return v * v; }
RILL_MAPPER(weighted, double, rill_pair, v) { return (rill_pair){v, 1 - v}; }
RILL_MAPPER(bin_of, double, int32_t, v) { return (int32_t)(v * BINS); }
RILL_KEY_WITH(key_of, double, int32_t, v, double, keys) { return (int32_t)(v * *keys); }
RILL_REDUCER(plus, double, a, b) { return a + b; }
RILL_CONSUMER(check, double, v) { if (v > 1) abort(); }
/* clang-format on */

static void sum(rill_stream *s) {
    bench_ok(rill_sum_f64(s, &(double){0}));
}

static void filtered_sum(rill_stream *s) {
    sum(rill_map(rill_filter(s, above_half, NULL), square, NULL));
}

static void reduce(rill_stream *s) {
    bench_ok(rill_reduce(s, plus, NULL, NULL, &(double){0}, sizeof(double)));
}

static void summarize(rill_stream *s) {
    bench_ok(rill_summarize(s, &(rill_summary){0}));
}

static void argmax(rill_stream *s) {
    bench_ok(rill_argmax(s, NULL, 0, &(uint64_t){0}));
}

static void for_each(rill_stream *s) {
    bench_ok(rill_for_each(s, check, NULL));
}

static void any_match(rill_stream *s) {
    bench_ok(rill_any_match(s, above_one, NULL, &(bool){false}));
}

static void find_first(rill_stream *s) {
    rill_filter(s, above_one, NULL);
    if (rill_find_first(s, &(double){0}, sizeof(double)) != RILL_ERR_EMPTY)
        bench_die("it was found");
}

static void to_array(rill_stream *s) {
    rill_array array;
    bench_ok(rill_to_array(s, &array));
    rill_array_free(&array);
}

static void mapped_array(rill_stream *s) {
    to_array(rill_map(s, square, NULL));
}

static void filtered_array(rill_stream *s) {
    to_array(rill_filter(s, above_half, NULL));
}

static void to_node(rill_stream *s) {
    rill_node *node;
    bench_ok(rill_to_node(rill_filter(s, above_half, NULL), &node));
    rill_node_free(node);
}

static void to_list(rill_stream *s) {
    rill_array list;
    bench_ok(rill_collect(s, rill_to_list(), &list, sizeof list));
    rill_array_free(&list);
}

static void histogram(rill_stream *s) {
    rill_histogram h;
    bench_ok(rill_to_histogram(s, rill_uniform_bins(256, 0, 1), &h));
    rill_histogram_free(&h);
}

static void weighted_histogram(rill_stream *s) {
    rill_histogram h;
    rill_map(s, weighted, NULL);
    bench_ok(rill_to_weighted_histogram(s, rill_uniform_bins(BINS, 0, 1), &h));
    rill_histogram_free(&h);
}

static void count_keys(rill_stream *s) {
    static uint64_t counts[BINS];
    bench_ok(rill_count_keys(rill_map(s, bin_of, NULL), counts, BINS));
}

static void groups_of(rill_stream *s, rill_collector *c) {
    rill_groups groups;
    bench_ok(rill_collect(s, c, &groups, sizeof groups));
    rill_groups_free(&groups);
}

static void few_groups(rill_stream *s) {
    groups_of(s, rill_grouping_by(key_of, &(double){1000}, rill_summing()));
}

static void many_groups(rill_stream *s) {
    groups_of(s, rill_grouping_by(key_of, &(double){200000}, rill_summing()));
}

static void concurrent_groups(rill_stream *s) {
    groups_of(s, rill_grouping_by_concurrent(key_of, &(double){200000}, rill_counting()));
}

static void to_map(rill_stream *s) {
    groups_of(s, rill_to_map(key_of, NULL, plus, &(double){200000}));
}

static void few_distinct(rill_stream *s) {
    to_array(rill_distinct_by_key(s, key_of, &(double){10}));
}

static void many_distinct(rill_stream *s) {
    to_array(rill_distinct_by_key(s, key_of, &(double){BINS}));
}

static void sorted(rill_stream *s) {
    to_array(rill_sorted(s));
}

static void top_k(rill_stream *s) {
    rill_ranking top;
    bench_ok(rill_top_k(s, 1000, &top));
    rill_ranking_free(&top);
}

static void median(rill_stream *s) {
    bench_ok(rill_median(s, &(double){0}));
}

static void mapped_median(rill_stream *s) {
    median(rill_map(s, square, NULL));
}

static void prefix_sum(rill_stream *s) {
    bench_ok(rill_copy_into(rill_prefix_sum(s), copy, N, RILL_TYPE(double), NULL));
}

static void take_while(rill_stream *s) {
    sum(rill_take_while(s, below_two, NULL));
}

#define FAMILY(run) \
    { #run, run }

static const struct family {
    const char *name;
    void (*run)(rill_stream *s);
} families[] = {FAMILY(sum),           FAMILY(filtered_sum),
                FAMILY(reduce),        FAMILY(summarize),
                FAMILY(argmax),        FAMILY(for_each),
                FAMILY(any_match),     FAMILY(find_first),
                FAMILY(mapped_array),  FAMILY(filtered_array),
                FAMILY(to_node),       FAMILY(to_list),
                FAMILY(histogram),     FAMILY(weighted_histogram),
                FAMILY(count_keys),    FAMILY(few_groups),
                FAMILY(many_groups),   FAMILY(concurrent_groups),
                FAMILY(to_map),        FAMILY(few_distinct),
                FAMILY(many_distinct), FAMILY(sorted),
                FAMILY(top_k),         FAMILY(median),
                FAMILY(mapped_median), FAMILY(prefix_sum),
                FAMILY(take_while)};

/* Times are in milliseconds. */
typedef enum figure { CPU, PEAK, SERIAL, SHARE, PATH, SPEED_UP, FIGURES } figure;

static void run_on(const struct family *f, int team) {
    rill_stream s = rill_of_f64(x, N);
    f->run(rill_threads(&s, team));
}

static double number_after(const char *report, const char *words) {
    const char *const found = strstr(report, words);
    if (!found) bench_die("the profile has no '%s': is RILL_PROFILE set?", words);
    return strtod(found + strlen(words), NULL);
}

static void profile(const struct family *f, int team, double *out) {
    char report[4096] = "";
    const int file = memfd_create("profile", 0);
    const int errors = dup(STDERR_FILENO);
    if (file < 0 || errors < 0 || dup2(file, STDERR_FILENO) < 0) bench_die("no room for a profile");
    rill_profile_off = false;
    run_on(f, team);
    rill_profile_off = true;
    if (dup2(errors, STDERR_FILENO) < 0 || pread(file, report, sizeof report - 1, 0) < 0)
        bench_die("the profile was lost");
    (void)close(errors);
    (void)close(file);
    out[SERIAL] = number_after(report, "serial ");
    out[SHARE] = out[SERIAL] / number_after(report, "  work ");
    out[PATH] = number_after(report, "critical path ");
    out[SPEED_UP] = number_after(report, "at most ");
}

static void measure(const struct family *f, int team, double *out) {
    double rounds[FIGURES][ROUNDS];
    (void)rill_trim();
    (void)malloc_trim(0);
    const size_t before = bench_reset_peak();
    for (size_t r = 0; r < ROUNDS; r++) {
        const uint64_t started = rill_read_clock(CLOCK_PROCESS_CPUTIME_ID);
        run_on(f, team);
        out[CPU] = (double)(rill_read_clock(CLOCK_PROCESS_CPUTIME_ID) - started) / 1e6;
        if (!r) out[PEAK] = (double)(rill_most(bench_peak(), before) - before) / (1 << 20);
        profile(f, team, out);
        for (size_t k = 0; k < FIGURES; k++) rounds[k][r] = out[k];
    }
    for (size_t k = 0; k < FIGURES; k++) out[k] = bench_median(rounds[k], ROUNDS);
}

int main(int argc, char **argv) {
    regex_t pattern;
    if (argc > 2 || regcomp(&pattern, argc > 1 ? argv[1] : "", REG_EXTENDED | REG_NOSUB) != 0)
        bench_die("usage: model [PATTERN]");
    x = bench_uniform(N, 1);
    copy = bench_uniform(N, 2);
    rill_profile_off = true;
    printf("A model from processor time, not a measured speed-up. %d elements, medians of %d.\n\n"
           "| Terminal | Threads | CPU ms | Peak MiB | Serial ms | Serial share | Critical path ms "
           "| Speed-up at most |\n|---|---|---|---|---|---|---|---|\n",
           N, ROUNDS);
    for (const struct family *f = families; f < families + RILL_LENGTH(families); f++) {
        if (regexec(&pattern, f->name, 0, NULL, 0) != 0) continue;
        for (size_t t = 0; t < RILL_LENGTH(teams); t++) {
            double m[FIGURES];
            /* The team's threads are not the terminal's cost. */
            run_on(families, teams[t]);
            measure(f, teams[t], m);
            printf("| %-18s | %3d | %7.1f | %6.0f | %7.3f | %6.2f%%%s | %7.3f | %5.0f |\n", f->name,
                   teams[t], m[CPU], m[PEAK], m[SERIAL], 100 * m[SHARE],
                   m[SHARE] < most_serial ? "" : " (missed)", m[PATH], m[SPEED_UP]);
            (void)fflush(stdout);
        }
    }
    regfree(&pattern);
    free(x);
    free(copy);
    return 0;
}

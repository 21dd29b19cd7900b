/* Usage: bench [--check] [PATTERN]
 *
 * Runs the cases whose names match an extended regular expression. --check runs each variant once
 * and times nothing. A disagreement or a missed memory target gives exit status 1. A missed speed
 * target is only reported, since it depends on the machine. */
#include "benchmarks/harness/report.h"
#include "benchmarks/harness/shim.h"

#include <math.h>
#include <regex.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MAX_CASES = 256, ROUNDS = 15, SETTLE_MICROSECONDS = 30000 };

static outcome outcomes[MAX_CASES];
static size_t case_count;

void bench_register(const bench_case *c) {
    if (case_count == MAX_CASES) bench_die("more than %d cases", MAX_CASES);
    outcome *o = &outcomes[case_count++];
    o->of = c;
    while (o->variants < BENCH_MAX_VARIANTS && c->variants[o->variants].run) o->variants++;
}

typedef struct trial {
    const bench_case *of;
    void *data;
    double result;
    double expected; /* rill's first result */
} trial;

static size_t repeats_of(const bench_case *c) {
    return c->repeats ? c->repeats : 1;
}

static void before(void *ctx, size_t v) {
    const trial *t = ctx;
    if (t->of->prepare) t->of->prepare(t->data);
    if (t->of->variants[v].own_threads) usleep(SETTLE_MICROSECONDS);
}

static void run(void *ctx, size_t v) {
    trial *t = ctx;
    for (size_t i = 0; i < repeats_of(t->of); i++) t->result = t->of->variants[v].run(t->data);
}

static double result_of(const trial *t) {
    return t->of->digest ? t->of->digest(t->data) : t->result;
}

static void after(void *ctx, size_t v) {
    const trial *t = ctx;
    const double got = result_of(t);
    const double allowed = v == 0 ? 0 : t->of->tolerance * fabs(t->expected);
    if (!(fabs(got - t->expected) <= allowed))
        bench_die("%s: %s gives %.17g, but rill gave %.17g", t->of->name, t->of->variants[v].name,
                  got, t->expected);
    if (t->of->variants[v].own_threads) usleep(SETTLE_MICROSECONDS);
}

/* Memory is measured on the first run, before this case can have warmed any pool. */
static void run_first(trial *t, outcome *o) {
    const bool measured = t->of->memory_mib > 0;
    before(t, 0);
    const size_t resident = measured ? bench_reset_peak() : 0;
    run(t, 0);
    if (measured && t->of->peak)
        o->extra_mib = (double)t->of->peak(t->data) / 0x1p20;
    else if (measured)
        o->extra_mib = fmax(0, (double)bench_peak() - (double)resident) / 0x1p20;
    t->expected = result_of(t);
}

static void run_case(outcome *o, bool timed) {
    (void)fprintf(stderr, "running %s\n", o->of->name);
    trial t = {.of = o->of, .data = o->of->create(o->of->elements)};
    run_first(&t, o);
    for (size_t v = 1; v < o->variants; v++) {
        before(&t, v);
        run(&t, v);
        after(&t, v);
    }
    const shim_job job = {before, run, after, &t, o->variants, ROUNDS};
    if (timed && !shim_measure(&job, o->seconds)) bench_die("%s gave no times", o->of->name);
    for (size_t v = 0; v < o->variants; v++) o->seconds[v] /= (double)repeats_of(o->of);
    o->of->destroy(t.data);
}

/* Moves the matching cases to the front, and counts them. */
static size_t select_cases(const char *pattern) {
    regex_t regex;
    if (regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        bench_die("'%s' is not a regular expression", pattern);
    size_t count = 0;
    for (size_t i = 0; i < case_count; i++)
        if (regexec(&regex, outcomes[i].of->name, 0, NULL, 0) == 0) outcomes[count++] = outcomes[i];
    regfree(&regex);
    if (count > 0) return count;
    for (size_t i = 0; i < case_count; i++) (void)fprintf(stderr, "%s\n", outcomes[i].of->name);
    bench_die("none of these cases matches '%s'", pattern);
}

int main(int argc, char **argv) {
    const bool timed = argc < 2 || strcmp(argv[1], "--check") != 0;
    const int first = timed ? 1 : 2;
    if (argc > first + 1) bench_die("usage: bench [--check] [PATTERN]");
    const size_t count = select_cases(argc > first ? argv[first] : "");
    bool passed = true;
    for (size_t i = 0; i < count; i++) {
        run_case(&outcomes[i], timed);
        passed &= memory_target_met(&outcomes[i]);
    }
    print_report(outcomes, count, timed);
    return !passed;
}

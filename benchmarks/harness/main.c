/* Usage: bench [--check] [PATTERN]
 *
 * Runs the cases whose names match an extended regular expression. --check runs each variant once
 * and times nothing. A disagreement or a missed memory target gives exit status 1. A missed speed
 * target is only reported, since it depends on the machine. */
#include "benchmarks/harness/trial.h"

#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CASES = 256 };

static outcome outcomes[MAX_CASES];
static size_t case_count;

void bench_register(const bench_case *c) {
    if (case_count == MAX_CASES) bench_die("more than %d cases", MAX_CASES);
    outcome *o = &outcomes[case_count++];
    o->of = c;
    while (o->variants < BENCH_MAX_VARIANTS && c->variants[o->variants].name) o->variants++;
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

static int by_name(const void *a, const void *b) {
    return strverscmp(((const outcome *)a)->of->name, ((const outcome *)b)->of->name);
}

int main(int argc, char **argv) {
    const bool timed = argc < 2 || strcmp(argv[1], "--check") != 0;
    const int first = timed ? 1 : 2;
    if (argc > first + 1) bench_die("usage: bench [--check] [PATTERN]");
    const size_t count = select_cases(argc > first ? argv[first] : "");
    qsort(outcomes, count, sizeof *outcomes, by_name);
    bool passed = true;
    for (size_t i = 0; i < count; i++) {
        run_case(&outcomes[i], timed);
        passed &= memory_target_met(&outcomes[i]);
    }
    print_report(outcomes, count, timed);
    return !passed;
}

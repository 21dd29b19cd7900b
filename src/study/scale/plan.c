#include "study/scale/plan.h"

#include "study/list.h"
#include "study/scale/launch.h"
#include "study/scale/machine.h"
#include "study/scale/workloads.h"
#include "tool/output.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MIB ((uint64_t)1 << 20)
#define MOST_SIZE 1e15 /* exact as a double */

enum { MOST_REPETITIONS = 10000 };
enum {
    OUTPUT,
    WORKLOAD,
    THREADS,
    MODE,
    BINDING,
    PLACEMENT,
    SIZE,
    REPEAT,
    RANKS,
    TIME_FROM,
    AS_WORKER,
    OPTIONS
};
_Static_assert((int)OPTIONS <= CLI_MOST_OWN, "the parser keeps their values");

const cli_option scale_options[OPTIONS + 1] = {
    {"output", "FILE", "or -o: a new CSV file (default: study.csv, study-2.csv, ...)", CLI_0_1},
    {"workload", "LIST", "sum,filter-map-sum,dot,histogram,group,sort (default: all)", CLI_0_1},
    {"threads", "LIST", "such as 1,2,4-8,16-64:16 (default: 1,2,4,... and all CPUs)", CLI_0_1},
    {"mode", "LIST", "strong,weak (default: both; strong for a command)", CLI_0_1},
    {"binding", "LIST", "close,spread,none (default: close,spread)", CLI_0_1},
    {"placement", "LIST", "serial,blocked,interleaved (default: all, if they differ)", CLI_0_1},
    {"size", "N", "elements; if weak, for each thread (default: past the cache)", CLI_0_1},
    {"repeat", "N", "measure each point N times (default: 3)", CLI_0_1},
    {"ranks", "LIST", "for {ranks}; the defaults become 1 thread and binding none", CLI_0_2},
    {"time-from", "REGEX", "read the seconds from its first group, as in 'took (.*) s'", CLI_0_2},
    {"as-worker", NULL, NULL, CLI_0_1},
};

static bool choose(int option, const char *list, const char *const *known, scale_choices *out) {
    for (const char *item = list;; item++) {
        const size_t length = strcspn(item, ",");
        const char *const *word = known;
        while (*word && (strlen(*word) != length || memcmp(*word, item, length) != 0)) word++;
        if (!*word)
            return !cli_wrong_call(&cli_scale, "--%s has no choice '%.*s'. It takes %s",
                                   scale_options[option].name, (int)length, item,
                                   scale_options[option].help);
        item += length;
        if (!*item) break;
    }
    for (; *known; known++)
        if (scale_list_has(list, *known)) out->words[out->count++] = *known;
    return true;
}

static const char *or_else(const char *value, const char *usual) {
    return value ? value : usual;
}

static bool choose_all(const char *const *values, uint32_t domains, scale_plan *plan) {
    const char *names[SCALE_WORKLOADS + 1] = {0};
    for (size_t i = 0; i < SCALE_WORKLOADS; i++) names[i] = scale_workloads[i].name;
    if (plan->workloads && plan->command)
        return !cli_wrong_call(&cli_scale, "--workload does not go with a command");
    if (plan->time_from && !plan->command)
        return !cli_wrong_call(&cli_scale, "--time-from needs a command");
    /* Ranks that share their CPUs would all bind their threads to the same ones. */
    const char *const bindings = plan->over_ranks ? "none" : "close,spread";
    if (plan->command && !values[PLACEMENT]) plan->placements = (scale_choices){{"none"}, 1};
    return (!plan->workloads || choose(WORKLOAD, plan->workloads, names, &(scale_choices){0})) &&
           choose(MODE, or_else(values[MODE], plan->command ? "strong" : "strong,weak"),
                  (const char *[]){"strong", "weak", NULL}, &plan->modes) &&
           choose(BINDING, or_else(values[BINDING], bindings),
                  (const char *[]){"close", "spread", "none", NULL}, &plan->bindings) &&
           (plan->placements.count ||
            choose(
                PLACEMENT,
                or_else(values[PLACEMENT], domains > 1 ? "serial,blocked,interleaved" : "blocked"),
                (const char *[]){"serial", "blocked", "interleaved", NULL}, &plan->placements));
}

/* Moves past a number from 1 to `most`, or returns 0. */
static uint32_t take_count(const char **text, uint32_t most) {
    if (!isdigit((unsigned char)**text)) return 0;
    char *end;
    const unsigned long n = strtoul(*text, &end, 10);
    *text = end;
    return n <= most ? (uint32_t)n : 0;
}

/* False if there is no room. */
static bool add_count(scale_counts *counts, uint32_t n) {
    uint32_t at = counts->count;
    while (at && counts->values[at - 1] > n) at--;
    if (at && counts->values[at - 1] == n) return true;
    if (counts->count == RILL_MAX_THREADS) return false;
    memmove(counts->values + at + 1, counts->values + at, (counts->count++ - at) * sizeof n);
    counts->values[at] = n;
    return true;
}

static bool parse_counts(int option, const char *list, uint32_t most, scale_counts *out) {
    for (const char *text = list;; text++) {
        const uint32_t first = take_count(&text, most);
        const bool range = *text == '-';
        const uint32_t last = range ? (text++, take_count(&text, most)) : first;
        const uint32_t step = range && *text == ':' ? (text++, take_count(&text, most)) : 1;
        if (!first || last < first || !step || (*text && *text != ','))
            return !cli_wrong_call(&cli_scale,
                                   "--%s takes numbers from 1 to %" PRIu32 " and ranges, as in "
                                   "1,2,4-8,16-64:16, not '%s'",
                                   scale_options[option].name, most, list);
        for (uint32_t n = first; n <= last; n += step)
            if (!add_count(out, n))
                return !cli_wrong_call(&cli_scale, "--%s takes at most %d different numbers",
                                       scale_options[option].name, RILL_MAX_THREADS);
        if (!*text) return true;
    }
}

static bool choose_threads(const char *list, scale_plan *plan) {
    if (list && !parse_counts(THREADS, list, RILL_MAX_THREADS, &plan->threads)) return false;
    const uint32_t limit = (uint32_t)omp_get_thread_limit();
    const uint32_t all = plan->over_ranks ? 1 : plan->cpus < limit ? plan->cpus : limit;
    for (uint32_t n = 1; !list && n <= all && n <= RILL_MAX_THREADS; n++)
        if (n == all || !(n & (n - 1))) (void)add_count(&plan->threads, n);
    for (uint32_t i = 0; i < plan->threads.count; i++)
        if (plan->threads.values[i] > limit)
            return !cli_wrong_call(&cli_scale, "OMP_THREAD_LIMIT forbids %" PRIu32 " threads",
                                   plan->threads.values[i]);
    return true;
}

static bool choose_ranks(const char *list, scale_plan *plan) {
    const bool placed = plan->command && scale_mentions(plan->command, "{ranks}");
    if (list && !placed)
        return !cli_wrong_call(&cli_scale, "--ranks needs a command with {ranks} in it, as in: "
                                           "-- mpirun -np {ranks} ./program");
    if (!list && placed)
        return !cli_wrong_call(&cli_scale,
                               "{ranks} needs --ranks before the command, as in --ranks 1,2,4");
    return parse_counts(RANKS, or_else(list, "1"), SCALE_MOST_RANKS, &plan->ranks);
}

static bool check_weak_size(const scale_plan *plan) {
    const uint32_t most = scale_last(&plan->ranks) * scale_last(&plan->threads);
    const bool weak = strcmp(plan->modes.words[plan->modes.count - 1], "weak") == 0;
    return !weak || plan->weak_size <= INT64_MAX / most ||
           !cli_wrong_call(&cli_scale, "--size times %" PRIu32 " threads is past 2^63", most);
}

static bool parse_whole(int option, const char *text, double most, uint64_t *out) {
    if (!text) return true;
    char *end;
    const double n = strtod(text, &end);
    if (*end || !(n >= 1 && n <= most) || n != floor(n))
        return !cli_wrong_call(&cli_scale, "--%s takes a whole number from 1 to %g, not '%s'",
                               scale_options[option].name, most, text);
    *out = (uint64_t)n;
    return true;
}

static uint64_t greater(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

/* Settles the size of a mode whose largest point has `factor` times as many elements. Unless the
 * user chose it, an array is `bytes` long, or what fits in half of the memory. */
static bool fit_size(uint64_t *size, uint64_t bytes, uint32_t factor) {
    const uint64_t memory = scale_memory_bytes();
    const uint64_t most = memory / SCALE_BYTES_AN_ELEMENT / greater(factor, 1);
    if (*size > most) {
        (void)fprintf(
            stderr,
            "rill: --size %" PRIu64 " needs %.0f MiB of memory, and the job has %" PRIu64 " MiB\n",
            *size, (double)*size * factor * SCALE_BYTES_AN_ELEMENT / (double)MIB, memory / MIB);
        return false;
    }
    if (*size) return true;
    *size = bytes / sizeof(double);
    if (*size <= most / 2) return true;
    *size = greater(most / 2, 1);
    (void)fprintf(
        stderr, "rill: memory limits the size to %" PRIu64 ", so caches may flatter some points\n",
        *size);
    return true;
}

/* One thread has one cache to outgrow, and the whole job may have one for every few CPUs. */
static bool fit_sizes(scale_plan *plan, uint32_t domains) {
    const uint64_t one = greater(4 * scale_cache_bytes(), 128 * MIB);
    const uint64_t all = greater(one * domains, 16 * MIB * plan->cpus);
    for (size_t i = 0; i < plan->modes.count; i++) {
        const bool weak = strcmp(plan->modes.words[i], "weak") == 0;
        if (weak ? !fit_size(&plan->weak_size, one, scale_last(&plan->threads))
                 : !fit_size(&plan->strong_size, all, 1))
            return false;
    }
    return true;
}

int scale_make_plan(const cli_options *options, scale_plan *out) {
    const char *const *const values = options->own;
    *out = (scale_plan){.command = options->operand_count ? (char *const *)options->operands : NULL,
                        .workloads = values[WORKLOAD],
                        .output = values[OUTPUT],
                        .time_from = values[TIME_FROM],
                        .over_ranks = values[RANKS],
                        .as_worker = values[AS_WORKER]};
    rill_topology topology = {0};
    (void)rill_get_topology(&topology);
    uint64_t size = out->command ? 1 : 0, repetitions = 3;
    if (!choose_all(values, topology.domains, out) || !choose_ranks(values[RANKS], out) ||
        !parse_whole(SIZE, values[SIZE], MOST_SIZE, &size) ||
        !parse_whole(REPEAT, values[REPEAT], MOST_REPETITIONS, &repetitions))
        return CLI_WRONG_CALL;
    out->strong_size = out->weak_size = size;
    out->repetitions = (uint32_t)repetitions;
    if (out->as_worker) return CLI_SUCCESS;
    out->cpus = scale_claim_cpus();
    if (!out->cpus) return perror("rill: cannot use the job's CPUs"), CLI_FAILURE;
    if (out->over_ranks) out->cpus = scale_allocated_cpus(out->cpus);
    if (!choose_threads(values[THREADS], out)) return CLI_WRONG_CALL;
    if (out->command) return check_weak_size(out) ? CLI_SUCCESS : CLI_WRONG_CALL;
    if (!fit_sizes(out, topology.domains)) return CLI_FAILURE;
    if (!values[PLACEMENT] && topology.domains == 1)
        (void)fputs("rill: placements are alike on one NUMA domain, so only blocked is run\n",
                    stderr);
    return CLI_SUCCESS;
}

/* rill scale: runs every point of a plan, once a round, so that drift reaches all of them alike. */
#include "study/child.h"
#include "study/scale/advice.h"
#include "study/scale/journal.h"
#include "study/scale/launch.h"
#include "study/scale/listener.h"
#include "study/scale/machine.h"
#include "study/scale/plan.h"
#include "study/scale/table.h"
#include "study/scale/worker.h"
#include "study/scale/workloads.h"
#include "tool/output.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

enum { PAUSE_MS = 300 };

typedef struct study {
    const scale_plan *plan;
    const regex_t *pattern; /* of --time-from, or null */
    scale_journal journal;
    scale_rows rows;
    scale_row point; /* the one being run */
    size_t loaded;   /* runs that had other work beside them */
    int interruption;
    bool has_results; /* besides times */
} study;

static bool record(study *s, const scale_row *row) {
    return scale_journal_add(&s->journal, row) && scale_rows_add(&s->rows, row);
}

_Static_assert(SCALE_PIECE_BYTES % sizeof(scale_report) == 0, "a piece must hold whole reports");

static bool take_reports(void *ctx, const void *bytes, size_t n) {
    study *const s = ctx;
    for (size_t at = 0; at + sizeof(scale_report) <= n; at += sizeof(scale_report)) {
        scale_report report;
        memcpy(&report, (const char *)bytes + at, sizeof report);
        scale_row row = s->point;
        row.names[SCALE_WORKLOAD] = scale_workloads[report.workload].name;
        row.names[SCALE_VARIANT] = report.by_hand ? "openmp" : "rill";
        row.elements = report.elements;
        row.bytes = report.bytes;
        row.bits = report.bits;
        row.seconds = report.seconds;
        row.home_share = report.home_share;
        if (!record(s, &row)) return false;
    }
    return true;
}

/* A program that a daemon starts, as under srun, is no descendant, and looks like other work. Where
 * that may be so, only a load that goes on without the program counts. */
static bool check_load(study *s, const scale_load *before, const scale_load *after) {
    double other = scale_other_load(before, after);
    if (other > 0 && s->plan->command &&
        (*scale_job_id() || !scale_work_was_own(before, after, scale_all_threads(&s->point)))) {
        s->interruption = scale_pause(PAUSE_MS);
        if (s->interruption) return false;
        const scale_load later = scale_load_now();
        other = fmin(other, scale_other_load(after, &later));
    }
    if (other == 0) return true;
    s->loaded++;
    (void)fprintf(stderr,
                  "rill: other work kept about %.1f of %" PRIu32 " CPUs busy during this run\n",
                  other, after->cpus);
    return true;
}

static bool record_command(study *s, scale_listener *listener, double seconds) {
    if (s->pattern && !scale_heard_time(listener)) return false;
    s->has_results |= !s->pattern || listener->has_results;
    s->point.seconds = s->pattern ? listener->seconds : seconds;
    s->point.bits = listener->hash;
    return record(s, &s->point);
}

static bool run_point(study *s) {
    const scale_plan *const plan = s->plan;
    char *const worker[] = {"rill",
                            "scale",
                            "--as-worker",
                            "--size={size}",
                            "--placement={placement}",
                            plan->workloads ? "--workload" : NULL,
                            (char *)plan->workloads,
                            NULL};
    char **const argv =
        scale_export(&s->point) ? scale_fill_in(plan->command ? plan->command : worker) : NULL;
    if (!argv) return scale_no_memory();
    scale_listener listener;
    scale_listen(&listener, s->pattern);
    const scale_child child =
        plan->command ? (scale_child){argv[0],       argv[0],
                                      argv,          -1,
                                      STDOUT_FILENO, scale_hear_output,
                                      &listener,     s->pattern ? scale_hear_errors : NULL}
                      : (scale_child){"/proc/self/exe", "the worker", argv, -1,
                                      SCALE_REPORT_FD,  take_reports, s,    NULL};
    const scale_load before = scale_load_now();
    const scale_outcome outcome = scale_run_child(&child);
    const scale_load after = scale_load_now();
    scale_free_words(argv);
    s->interruption = outcome.interruption;
    return outcome.ok && (!plan->command || record_command(s, &listener, outcome.seconds)) &&
           check_load(s, &before, &after);
}

/* Threads change fastest, then ranks, and the repetition slowest. */
static void choose_point(const scale_plan *plan, size_t index, scale_row *point) {
    point->threads = plan->threads.values[index % plan->threads.count];
    index /= plan->threads.count;
    point->ranks = plan->ranks.values[index % plan->ranks.count];
    index /= plan->ranks.count;
    const scale_choices *const choices[] = {&plan->modes, &plan->bindings, &plan->placements};
    for (int name = SCALE_PLACEMENT; name >= SCALE_MODE; name--) {
        const scale_choices *const c = choices[name - SCALE_MODE];
        point->names[name] = c->words[index % c->count];
        index /= c->count;
    }
    point->repetition = (uint32_t)index + 1;
    point->oversubscribed = scale_all_threads(point) > plan->cpus;
    point->size = scale_row_is(point, SCALE_MODE, "weak") ? plan->weak_size : plan->strong_size;
}

/* Progress is whole lines, since the children write to the same place. */
static bool run_points(study *s) {
    const scale_plan *const plan = s->plan;
    const scale_row *const p = &s->point;
    const size_t total = plan->modes.count * plan->bindings.count * plan->placements.count *
                         plan->ranks.count * plan->threads.count * plan->repetitions;
    for (size_t i = 0; i < total; i++) {
        choose_point(plan, i, &s->point);
        char ranks[32] = "";
        if (plan->over_ranks)
            (void)snprintf(ranks, sizeof ranks, "%" PRIu32 " rank%s of ", p->ranks,
                           p->ranks == 1 ? "" : "s");
        (void)fprintf(stderr, "[%zu/%zu] %s, binding %s, placement %s, %s%" PRIu32 " thread%s%s\n",
                      i + 1, total, p->names[SCALE_MODE], p->names[SCALE_BINDING],
                      p->names[SCALE_PLACEMENT], ranks, p->threads, p->threads == 1 ? "" : "s",
                      p->oversubscribed ? " (oversubscribed)" : "");
        if (!run_point(s)) return false;
    }
    return true;
}

static int run_study(const scale_plan *plan, const char *command, const regex_t *pattern) {
    struct utsname system = {0};
    (void)uname(&system);
    char id[48];
    const time_t now = time(NULL);
    const size_t length =
        strftime(id, sizeof id, "%Y%m%dT%H%M%SZ", gmtime_r(&now, &(struct tm){0}));
    (void)snprintf(id + length, sizeof id - length, "-%d", (int)getpid());
    study s = {.plan = plan,
               .pattern = pattern,
               .has_results = !command,
               .point = {.names = {id, system.nodename, command, "command"}, .home_share = NAN}};
    if (!scale_journal_open(&s.journal, plan->output, plan->cpus)) return CLI_FAILURE;
    if (command) scale_advise(plan);
    bool ok = run_points(&s);
    ok &= scale_journal_close(&s.journal);
    if (s.rows.count) {
        ok &= scale_print_table(&s.rows, plan->over_ranks, s.has_results);
        (void)fflush(stdout);
        if (s.loaded)
            (void)fprintf(
                stderr,
                "rill: other work loaded the CPUs during %zu run%s, so times may be too long\n",
                s.loaded, s.loaded == 1 ? "" : "s");
        (void)fprintf(stderr, "rill: %swrote %zu row%s to %s\n",
                      ok ? "" : "the study is incomplete; ", s.rows.count,
                      s.rows.count == 1 ? "" : "s", s.journal.path);
    }
    free(s.rows.items);
    scale_obey(s.interruption);
    return ok ? CLI_SUCCESS : CLI_FAILURE;
}

static int run(const cli_options *options) {
    scale_plan plan;
    int status = scale_make_plan(options, &plan);
    if (status != CLI_SUCCESS) return status;
    if (plan.as_worker)
        return scale_work(plan.workloads, plan.placements.words[0], plan.strong_size);
    regex_t pattern;
    if (plan.time_from && !scale_compile_pattern(plan.time_from, &pattern)) return CLI_WRONG_CALL;
    char *const command = plan.command ? scale_join(plan.command) : NULL;
    status = plan.command && !command ? (scale_no_memory(), CLI_FAILURE)
                                      : run_study(&plan, command, plan.time_from ? &pattern : NULL);
    free(command);
    if (plan.time_from) regfree(&pattern);
    return status;
}

const cli_command cli_scale = {
    .name = "scale",
    .summary = "a scaling study of built-in workloads, or of your program",
    .description =
        "Times workloads on several thread counts, writes each repetition to a CSV file\n"
        "for 'rill plot', and prints speed-up, efficiency and serial fraction. Built-in\n"
        "workloads run beside hand-written OpenMP loops and the memory's bandwidth.\n\n"
        "A COMMAND runs instead of them, with OMP_NUM_THREADS and the binding set. In its\n"
        "words, {ranks}, {threads}, {factor} (ranks times threads if weak, else 1),\n"
        "{size} (--size times the factor) and {placement} are replaced. Its output is\n"
        "hashed, and not shown. For a study over MPI ranks:\n\n"
        "  rill scale --ranks 1,2,4 -- mpirun --bind-to none -np {ranks} ./program\n",
    .operands = "[-- COMMAND [ARGUMENT]...]",
    .own = scale_options,
    .wraps = true,
    .run = run,
};

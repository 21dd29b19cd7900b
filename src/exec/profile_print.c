/* A profile as text. The figures come first on each line, so that long names cannot shift them. */
#include "base/fpenv.h"
#include "exec/profile_data.h"
#include "exec/profile_text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SUBSTREAM_INDENT = 4 };

/* A figure that a row does not have. */
#define NONE UINT64_MAX

typedef struct report {
    const rill_profile *profile;
    const rill_run *run;
} report;

static double milliseconds(uint64_t nanoseconds) {
    return (double)nanoseconds / 1e6;
}

static void print_count(FILE *out, uint64_t count) {
    if (count == NONE)
        (void)fprintf(out, " %13s", "-");
    else
        (void)fprintf(out, " %13" PRIu64, count);
}

static void print_figures(FILE *out, uint64_t time, uint64_t in, uint64_t made, int indent) {
    if (time == NONE)
        (void)fprintf(out, "%12s", "-");
    else
        (void)fprintf(out, "%12.3f", milliseconds(time));
    print_count(out, in);
    print_count(out, made);
    (void)fprintf(out, "  %*s", indent, "");
}

static bool runs(const rill_stage *stage) {
    return stage->fate != RILL_FATE_DROPPED && stage->fate != RILL_FATE_SLICED;
}

static void print_stage(FILE *out, const rill_sheet *sheet, size_t index, int indent) {
    const rill_stage *const stage = sheet->pipeline->stages[index];
    const rill_row *const row = &sheet->rows[index + 1];
    const bool planned = index < sheet->planned;
    const bool barrier = planned && stage->fate == RILL_FATE_BARRIER;
    if (planned && runs(stage))
        print_figures(out, row->meter.time, row->meter.in, barrier ? row->made : row->meter.out,
                      indent);
    else
        print_figures(out, NONE, NONE, NONE, indent);
    rill_print_stage(out, stage);
    (void)fprintf(out, ": %s", planned ? rill_fate_name(stage->fate) : "not reached");
    if (barrier)
        (void)fprintf(out, ", wall %.3f ms, peak %" PRId64 " KiB", milliseconds(row->wall),
                      (row->peak + 1023) / 1024);
    (void)fputc('\n', out);
}

/* A source's substreams come above it, so that elements flow down the page. */
static void print_sheet(FILE *out, const rill_sheet *sheet, int indent) {
    for (size_t i = 0; i < sheet->substream_count; i++)
        print_sheet(out, sheet->substreams[i], indent + SUBSTREAM_INDENT);
    print_figures(out, sheet->rows[0].meter.time, NONE, sheet->rows[0].meter.out, indent);
    rill_print_source(out, sheet->pipeline->source);
    (void)fputs(sheet->more_substreams ? ", with its further parts\n" : "\n", out);
    for (size_t i = 0; i < sheet->pipeline->stage_count; i++) print_stage(out, sheet, i, indent);
}

static uint64_t time_in(const rill_sheet *sheet) {
    uint64_t time = 0;
    for (size_t i = 0; i < sheet->substream_count; i++) time += time_in(sheet->substreams[i]);
    for (size_t i = 0; i <= sheet->pipeline->stage_count; i++) time += sheet->rows[i].meter.time;
    return time;
}

static double imbalance(const rill_profile *p) {
    const uint64_t total = time_in(p->sheet) + p->handover.meter.time + p->terminal.meter.time;
    uint64_t others = 0;
    uint64_t busiest = 0;
    for (uint32_t w = 1; w < p->workers; w++) {
        others += p->busy[w];
        busiest = rill_most(busiest, p->busy[w]);
    }
    busiest = rill_most(busiest, total - rill_least(others, total));
    return total ? (double)busiest * p->workers / (double)total : 1;
}

/* Of a stream that is pulled, only the rows tell how it went and how much it gave. */
static rill_status status_of(const rill_profile *p) {
    rill_status status = p->terminal.meter.status;
    if (p->ended) return status;
    for (size_t i = 0; i <= p->sheet->pipeline->stage_count && !status; i++)
        status = p->sheet->rows[i].meter.status;
    return status ? status : p->handover.meter.status;
}

static uint64_t terminal_input(const rill_profile *p) {
    if (p->ended) return p->terminal.meter.in;
    size_t last = p->sheet->planned;
    while (last && !runs(p->sheet->pipeline->stages[last - 1])) last--;
    return p->sheet->rows[last].meter.out;
}

static void print_heading(FILE *out, const rill_profile *p, const rill_run *run) {
    const uint32_t workers = p->workers;
    double home;
    (void)fprintf(out, "rill profile: %s, %s, %s\n", p->name,
                  run->settings.parallel ? "parallel" : "sequential",
                  rill_status_name(status_of(p)));
    (void)fprintf(out, "  wall %.3f ms, %" PRIu32 " worker%s, imbalance %.2f, home share ",
                  milliseconds(p->wall), workers, workers == 1 ? "" : "s", imbalance(p));
    if (rill_tallies_home_share(&run->tallies, &home))
        (void)fprintf(out, "%.2f\n", home);
    else
        (void)fputs("-\n", out);
    rill_print_fork_rule(out, &run->settings, "  ");
    (void)fprintf(out, "%12s %13s %13s\n", "self ms", "in", "out");
}

/* A stream that is pulled runs on threads that rill does not know. */
static void print_model(FILE *out, const rill_profile *p) {
    const uint64_t work = p->serial + p->in_tasks;
    const uint64_t path = rill_most(p->serial + p->path, 1);
    if (!p->ended) return;
    (void)fprintf(out,
                  "  work %.3f ms, serial %.3f ms, critical path %.3f ms, speed-up at most %.1f\n",
                  milliseconds(work), milliseconds(p->serial), milliseconds(path),
                  (double)work / (double)path);
    if (p->largest_leaf < 2) return;
    (void)fputs("  ", out);
    rill_print_cap(out, p->indexes, p->largest_leaf);
}

static void print_report(FILE *out, const void *subject) {
    const report *const r = subject;
    const rill_profile *const p = r->profile;
    print_heading(out, p, r->run);
    print_sheet(out, p->sheet, 0);
    print_figures(out, p->terminal.meter.time, terminal_input(p), NONE, 0);
    (void)fputs(p->name, out);
    if (p->terminal.meter.passes > 1)
        (void)fprintf(out, ": %" PRIu32 " passes", p->terminal.meter.passes);
    (void)fputc('\n', out);
    if (p->handover.meter.time) {
        print_figures(out, p->handover.meter.time, NONE, NONE, 0);
        (void)fputs("relays and feeds\n", out);
    }
    if (r->run->settings.parallel) print_model(out, p);
}

/* Past stdio, whose buffering of stderr is the caller's choice and may cut the text. */
static void write_whole(const char *text) {
    for (size_t left = strlen(text); left;) {
        const ssize_t written = write(STDERR_FILENO, text, left);
        if (written < 0 && errno == EINTR) continue;
        if (written <= 0) return;
        text += written;
        left -= (size_t)written;
    }
}

void rill_profile_print_lost(const char *name) {
    const int saved = errno;
    char line[128];
    (void)snprintf(line, sizeof line, "rill profile: %.64s, no memory for the report\n", name);
    write_whole(line);
    errno = saved;
}

void rill_profile_print(const rill_profile *profile, const rill_run *run) {
    const int saved = errno;
    rill_fpenv environment;
    rill_fpenv_enter(&environment);
    char *const text = rill_printed(print_report, &(report){profile, run});
    rill_fpenv_leave(&environment);
    if (text)
        write_whole(text);
    else
        rill_profile_print_lost(profile->name);
    free(text);
    errno = saved;
}

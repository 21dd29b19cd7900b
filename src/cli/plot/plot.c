/* rill plot: studies in, one figure out. */
#include "cli/output.h"
#include "cli/plot/read.h"
#include "cli/plot/script.h"
#include "cli/scale/child.h"
#include "cli/scale/flags.h"

#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { OUTPUT, WORKLOAD, MODE, BINDING, PLACEMENT, FLAGS };

static const scale_flag flags[FLAGS] = {
    {"output", "FILE", "or -o: a .svg, .pdf or .png file (default: FILE as .svg)"},
    {"workload", "LIST", "draw only these workloads"},
    {"mode", "LIST", "draw only these modes"},
    {"binding", "LIST", "draw only these bindings"},
    {"placement", "LIST", "draw only these placements"},
};

typedef struct picture {
    char path[PATH_MAX];
    plot_format format;
    FILE *draft;
} picture;

static bool cannot_write(const char *what) {
    (void)fprintf(stderr, "rill: cannot write %s: %s\n", what, strerror(errno));
    return false;
}

static bool take_picture(void *ctx, const void *bytes, size_t n) {
    const picture *const p = ctx;
    return fwrite(bytes, 1, n, p->draft) == n || cannot_write(p->path);
}

/* Gnuplot does not notice a full disk, so its output passes through here. It goes to a file beside
 * the picture, which takes the picture's name once it is whole. */
static bool render(FILE *script, picture *p) {
    char draft[PATH_MAX + 32];
    (void)snprintf(draft, sizeof draft, "%s.%d.tmp", p->path, (int)getpid());
    p->draft = fopen(draft, "wbxe");
    if (!p->draft) return cannot_write(p->path);
    char *const argv[] = {"gnuplot", "--default-settings", NULL};
    const scale_outcome outcome = scale_run_child(
        &(scale_child){*argv, *argv, argv, fileno(script), STDOUT_FILENO, take_picture, p});
    if (outcome.start_error == ENOENT)
        (void)fputs(
            "rill: plots need gnuplot 5 or later on PATH (Debian's package is gnuplot-nox)\n",
            stderr);
    const bool closed = fclose(p->draft) == 0;
    const bool ok =
        outcome.ok && ((closed && rename(draft, p->path) == 0) || cannot_write(p->path));
    if (!ok) (void)unlink(draft);
    scale_obey(outcome.interruption);
    return ok;
}

static bool draw(scale_rows *rows, picture *p) {
    scale_summary summary;
    plot_layout layout;
    if (!scale_summarize(rows, &summary)) return false;
    bool ok = plot_lay_out(&summary, &layout);
    if (ok) {
        FILE *const script = tmpfile();
        if (script) plot_write_script(script, &layout, p->format);
        ok = script && !ferror(script) && fflush(script) == 0 &&
                     lseek(fileno(script), 0, SEEK_SET) == 0
                 ? render(script, p)
                 : cannot_write("a temporary file for gnuplot");
        if (script) (void)fclose(script);
    }
    scale_summary_free(&summary);
    return ok;
}

/* Keeps the rows that have one of the flag's values. The memory's bandwidth stays beside any
 * workload. A command may hold commas, so the whole list counts as an item too. */
static bool keep(scale_rows *rows, int flag, int name, const char *list) {
    if (!list) return true;
    size_t kept = 0;
    bool found = false;
    for (size_t i = 0; i < rows->count; i++) {
        const scale_row *const row = &rows->items[i];
        const bool listed = scale_row_is(row, name, list) || scale_list_has(list, row->names[name]);
        found |= listed;
        if (listed || (name == SCALE_WORKLOAD && scale_row_is(row, name, "bandwidth")))
            rows->items[kept++] = *row;
    }
    rows->count = kept;
    if (!found)
        (void)fprintf(stderr, "rill: no row is left after --%s %s\n", flags[flag].name, list);
    return found;
}

static bool plot_files(char *const *paths, size_t count, const char *const *values, picture *p) {
    char **const texts = calloc(count, sizeof *texts);
    if (!texts) return scale_no_memory();
    scale_rows rows = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) ok = plot_read(paths[i], &rows, &texts[i]);
    ok = ok && keep(&rows, MODE, SCALE_MODE, values[MODE]) &&
         keep(&rows, BINDING, SCALE_BINDING, values[BINDING]) &&
         keep(&rows, PLACEMENT, SCALE_PLACEMENT, values[PLACEMENT]) &&
         keep(&rows, WORKLOAD, SCALE_WORKLOAD, values[WORKLOAD]) && draw(&rows, p);
    for (size_t i = 0; i < count; i++) free(texts[i]);
    free(texts);
    free(rows.items);
    return ok;
}

static bool ends_with(const char *text, const char *end) {
    return strlen(text) >= strlen(end) && strcasecmp(text + strlen(text) - strlen(end), end) == 0;
}

static int run(int argc, char **argv) {
    static const char *const endings[PLOT_FORMATS] = {".svg", ".pdf", ".png"};
    const char *values[FLAGS] = {0};
    const int status = scale_parse_flags(&cli_plot, flags, FLAGS, false, argc, argv, values);
    if (status != SCALE_GO_ON) return status;
    if (optind == argc) return cli_wrong_call(&cli_plot, "plot needs at least one file");
    picture p = {0};
    const char *const name = values[OUTPUT] ? values[OUTPUT] : argv[optind];
    const size_t stem = strlen(name) - (!values[OUTPUT] && ends_with(name, ".csv") ? 4 : 0);
    if (snprintf(p.path, PATH_MAX, "%.*s%s", (int)stem, name, values[OUTPUT] ? "" : ".svg") >=
        PATH_MAX)
        return cli_wrong_call(&cli_plot, "the picture's name is too long");
    while (p.format < PLOT_FORMATS && !ends_with(p.path, endings[p.format])) p.format++;
    if (p.format == PLOT_FORMATS)
        return cli_wrong_call(&cli_plot, "--output must end in .svg, .pdf or .png, unlike '%s'",
                              p.path);
    (void)signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then a failed write */
    if (!plot_files(argv + optind, (size_t)(argc - optind), values, &p)) return CLI_FAILURE;
    (void)printf("Wrote %s\n", p.path);
    return CLI_SUCCESS;
}

const cli_command cli_plot = {
    .name = "plot",
    .summary = "a figure of the studies that 'rill scale' wrote",
    .description =
        "Draws speed-up against the ideal, efficiency and bandwidth from the CSV files of\n"
        "'rill scale', with the median and the spread of each point. It needs gnuplot.\n",
    .operands = "FILE...",
    .run_words = run,
};

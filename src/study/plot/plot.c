/* rill plot: studies in, one figure out. */
#include "study/child.h"
#include "study/flags.h"
#include "study/plot/read.h"
#include "study/plot/script.h"
#include "tool/output.h"
#include "tool/quote.h"

#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { OUTPUT, WORKLOAD, MODE, BINDING, PLACEMENT, P, PANELS, TITLE, XLABEL, LABEL, FLAGS };

static const scale_flag flags[FLAGS] = {
    {"output", "FILE", "or -o: a .svg, .pdf or .png file (default: FILE as .svg)"},
    {"workload", "LIST", "draw only these workloads"},
    {"mode", "LIST", "draw only these modes"},
    {"binding", "LIST", "draw only these bindings"},
    {"placement", "LIST", "draw only these placements"},
    {"p", "LIST", NULL}, /* short for --placement, as scripts rely on */
    {"panels", "LIST", "pick and order: speed-up, efficiency, bandwidth, time"},
    {"title", "TEXT", "the title, or '' for none (default: the study's settings)"},
    {"xlabel", "TEXT", "the label of the x axis"},
    {"label", "TEXT", "a name in the legend; give one for each colour, in order"},
};

typedef struct picture {
    char path[PATH_MAX];
    plot_style style;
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
        &(scale_child){*argv, *argv, argv, fileno(script), STDOUT_FILENO, take_picture, p, NULL});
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

static bool check_labels(const plot_layout *layout, size_t count) {
    if (!count || count == layout->colours) return true;
    (void)fprintf(stderr, "rill: --label is given %zu time%s, but the legend has %zu series%s\n",
                  count, count == 1 ? "" : "s", layout->colours,
                  layout->colours ? ". Give one for each, in this order:" : "");
    for (size_t c = 0; c < layout->colours; c++) {
        char label[PLOT_LABEL_BYTES];
        plot_colour_label(layout, c, label);
        (void)fputs("  ", stderr);
        (void)cli_quote_terminal(stderr, *label ? label : "(named in each row's title)");
        (void)fputc('\n', stderr);
    }
    return false;
}

static bool has_panel(const plot_style *style, plot_panel kind) {
    for (size_t i = 0; i < style->panel_count; i++)
        if (style->panels[i] == kind) return true;
    return false;
}

static bool check_bandwidth(const scale_rows *rows, const plot_style *style) {
    for (size_t i = 0; has_panel(style, PLOT_BANDWIDTH) && i < rows->count; i++) {
        if (rows->items[i].bytes) continue;
        (void)fputs("rill: --panels has bandwidth, but the study counts no bytes for '", stderr);
        (void)cli_quote_terminal(stderr, rows->items[i].names[SCALE_WORKLOAD]);
        (void)fputs("'. Draw its time instead\n", stderr);
        return false;
    }
    return true;
}

static bool draw(scale_rows *rows, picture *p) {
    scale_summary summary;
    plot_layout layout;
    if (!check_bandwidth(rows, &p->style) || !scale_summarize(rows, &summary)) return false;
    bool ok = plot_lay_out(&summary, &layout) && check_labels(&layout, p->style.label_count);
    if (ok) {
        FILE *const script = tmpfile();
        if (script) plot_write_script(script, &layout, &p->style);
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

static int choose_panels(const char *list, plot_style *style) {
    static const char *const names[PLOT_PANELS] = {"speed-up", "efficiency", "bandwidth", "time"};
    for (const char *item = list; item; item = *item ? item + 1 : NULL) {
        const size_t length = strcspn(item, ",");
        plot_panel kind = PLOT_SPEEDUP;
        while (kind < PLOT_PANELS &&
               (strlen(names[kind]) != length || strncmp(item, names[kind], length) != 0))
            kind++;
        if (kind == PLOT_PANELS)
            return cli_wrong_call(
                &cli_plot, "--panels takes speed-up, efficiency, bandwidth and time, not '%.*s'",
                (int)length, item);
        if (has_panel(style, kind))
            return cli_wrong_call(&cli_plot, "--panels has %s twice", names[kind]);
        style->panels[style->panel_count++] = kind;
        item += length;
    }
    return CLI_SUCCESS;
}

static int choose_style(const char *const *values, const char *const *labels, plot_style *style) {
    *style = (plot_style){.title = values[TITLE], .xlabel = values[XLABEL], .labels = labels};
    while (labels[style->label_count]) style->label_count++;
    for (size_t i = TITLE; i < LABEL + style->label_count; i++) {
        const char *const text = i < LABEL ? values[i] : labels[i - LABEL];
        if (text && strlen(text) >= PLOT_LABEL_BYTES)
            return cli_wrong_call(&cli_plot, "--%s takes at most %d bytes, not %zu",
                                  flags[i < LABEL ? i : LABEL].name, PLOT_LABEL_BYTES - 1,
                                  strlen(text));
    }
    return choose_panels(values[PANELS], style);
}

static int plot(int argc, char **argv, const char **labels) {
    static const char *const endings[PLOT_FORMATS] = {".svg", ".pdf", ".png"};
    const char *values[FLAGS] = {0};
    int status = scale_parse_flags(&cli_plot, flags, FLAGS, false, argc, argv, values, labels);
    if (status != SCALE_GO_ON) return status;
    if (optind == argc) return cli_wrong_call(&cli_plot, "plot needs at least one file");
    if (values[P] && values[PLACEMENT])
        return cli_wrong_call(&cli_plot, "--placement can be given only once");
    if (values[P]) values[PLACEMENT] = values[P];
    picture p = {0};
    status = choose_style(values, labels, &p.style);
    if (status != CLI_SUCCESS) return status;
    const char *const name = values[OUTPUT] ? values[OUTPUT] : argv[optind];
    const size_t stem = strlen(name) - (!values[OUTPUT] && ends_with(name, ".csv") ? 4 : 0);
    if (snprintf(p.path, PATH_MAX, "%.*s%s", (int)stem, name, values[OUTPUT] ? "" : ".svg") >=
        PATH_MAX)
        return cli_wrong_call(&cli_plot, "the picture's name is too long");
    while (p.style.format < PLOT_FORMATS && !ends_with(p.path, endings[p.style.format]))
        p.style.format++;
    if (p.style.format == PLOT_FORMATS)
        return cli_wrong_call(&cli_plot, "--output must end in .svg, .pdf or .png, unlike '%s'",
                              p.path);
    (void)signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then a failed write */
    if (!plot_files(argv + optind, (size_t)(argc - optind), values, &p)) return CLI_FAILURE;
    (void)printf("Wrote %s\n", p.path);
    return CLI_SUCCESS;
}

static int run(int argc, char **argv) {
    const char **const labels = calloc((size_t)argc, sizeof *labels);
    if (!labels) return scale_no_memory(), CLI_FAILURE;
    const int status = plot(argc, argv, labels);
    free(labels);
    return status;
}

const cli_command cli_plot = {
    .name = "plot",
    .summary = "a figure of the studies that 'rill scale' wrote",
    .description =
        "Draws speed-up against the ideal, efficiency and bandwidth (time, for a command)\n"
        "from the CSV files of 'rill scale', with the median and the spread of each point.\n"
        "It needs gnuplot.\n",
    .operands = "FILE...",
    .run_words = run,
};

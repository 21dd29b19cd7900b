/* rill plot: studies in, one figure out. */
#include "study/child.h"
#include "study/list.h"
#include "study/plot/read.h"
#include "study/plot/script.h"
#include "tool/options.h"
#include "tool/output.h"
#include "tool/quote.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { OUTPUT, WORKLOAD, MODE, BINDING, PLACEMENT, PANELS, TITLE, XLABEL, LABEL, OPTIONS };
_Static_assert((int)OPTIONS <= CLI_MOST_OWN, "the parser keeps their values");

static const cli_option own[OPTIONS + 1] = {
    {"output", "FILE", "or -o: a .svg, .pdf or .png file (default: FILE as .svg)", CLI_0_1},
    {"workload", "LIST", "draw only these workloads", CLI_0_1},
    {"mode", "LIST", "draw only these modes", CLI_0_1},
    {"binding", "LIST", "draw only these bindings", CLI_0_1},
    {"placement", "LIST", "draw only these placements", CLI_0_1},
    {"panels", "LIST", "pick and order: speed-up, efficiency, bandwidth, time", CLI_0_2},
    {"title", "TEXT", "the title, or '' for none (default: the study's settings)", CLI_0_2},
    {"xlabel", "TEXT", "the label of the x axis", CLI_0_2},
    {"label", "TEXT", "a name in the legend; give one for each colour, in order", CLI_0_2},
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

/* Keeps the rows that have one of the option's values. The memory's bandwidth stays beside any
 * workload. A command may hold commas, so the whole list counts as an item too. */
static bool keep(scale_rows *rows, int option, int name, const char *list) {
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
        (void)fprintf(stderr, "rill: no row is left after --%s %s\n", own[option].name, list);
    return found;
}

static bool plot_files(const char *const *paths, size_t count, const char *const *values,
                       picture *p) {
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

static bool fits(int option, const char *text) {
    return !text || strlen(text) < PLOT_LABEL_BYTES ||
           !cli_wrong_call(&cli_plot, "--%s takes at most %d bytes, not %zu", own[option].name,
                           PLOT_LABEL_BYTES - 1, strlen(text));
}

static int choose_style(const cli_options *o, plot_style *style) {
    *style = (plot_style){.title = o->own[TITLE],
                          .xlabel = o->own[XLABEL],
                          .labels = o->repeats,
                          .label_count = o->repeat_count};
    bool ok = fits(TITLE, style->title) && fits(XLABEL, style->xlabel);
    for (size_t i = 0; ok && i < style->label_count; i++) ok = fits(LABEL, style->labels[i]);
    return ok ? choose_panels(o->own[PANELS], style) : CLI_WRONG_CALL;
}

static int run(const cli_options *options) {
    static const char *const endings[PLOT_FORMATS] = {".svg", ".pdf", ".png"};
    const char *const *const values = options->own;
    picture p = {0};
    const int status = choose_style(options, &p.style);
    if (status != CLI_SUCCESS) return status;
    const char *const name = values[OUTPUT] ? values[OUTPUT] : options->operands[0];
    const size_t stem = strlen(name) - (!values[OUTPUT] && ends_with(name, ".csv") ? 4 : 0);
    if (snprintf(p.path, PATH_MAX, "%.*s%s", (int)stem, name, values[OUTPUT] ? "" : ".svg") >=
        PATH_MAX)
        return cli_wrong_call(&cli_plot, "the picture's name is too long");
    while (p.style.format < PLOT_FORMATS && !ends_with(p.path, endings[p.style.format]))
        p.style.format++;
    if (p.style.format == PLOT_FORMATS)
        return cli_wrong_call(&cli_plot, "--output must end in .svg, .pdf or .png, unlike '%s'",
                              p.path);
    if (!plot_files(options->operands, options->operand_count, values, &p)) return CLI_FAILURE;
    (void)printf("Wrote %s\n", p.path);
    return CLI_SUCCESS;
}

const cli_command cli_plot = {
    .name = "plot",
    .summary = "a figure of the studies that 'rill scale' wrote",
    .description =
        "Draws speed-up against the ideal, efficiency and bandwidth (time, for a command)\n"
        "from the CSV files of 'rill scale', with the median and the spread of each point.\n"
        "It needs gnuplot.\n",
    .operands = "FILE...",
    .own = own,
    .repeatable = &own[LABEL],
    .run = run,
};

/* Lengths are in the pixels of the SVG form, from the top left. */
#include "cli/plot/script.h"

#include "cli/plot/quote.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { WIDTH = 960, PANEL_WIDTH = 320, STRIP_HEIGHT = 296, LINE_HEIGHT = 20, MARGIN = 12 };
enum { LEFT = 66, ABOVE = 30, BELOW = 56 }; /* around a panel's axes */
enum { SAMPLE_WIDTH = 44, LETTER_WIDTH = 7, MOST_KEYS = PLOT_COLOURS + 5 };

typedef enum panel { SPEEDUP, EFFICIENCY, BANDWIDTH, SECONDS, MILLISECONDS } panel;

/* Okabe and Ito's palette, less its yellow. Each colour has its own shape too, for print in grey:
 * gnuplot's filled point, whose hollow form is one less. */
static const struct ink {
    const char *colour;
    int point;
} inks[PLOT_COLOURS] = {{"#0072b2", 7},  {"#d55e00", 5},  {"#009e73", 9}, {"#cc79a7", 11},
                        {"#e69f00", 13}, {"#56b4e9", 15}, {"#000000", 7}};

#define IDEAL "lc rgb '#555555' lw 1.2 dt (2,4)"
#define PALE "b0" /* transparency */
#define MEMORY "lc rgb '#b0b0b0' lw 5"
#define DASHED "lw 1.1 dt (6,4)"
#define SOLID "lw 1.8"
#define SHADE "rgb '#ededed'"
#define RING "lc rgb 'black' pt 6 ps 1.5 lw 0.7"

typedef struct key {
    char label[PLOT_LABEL_BYTES];
    char line[64], point[64]; /* styles, or empty */
    int x, y;
} key;

typedef struct figure {
    FILE *out;
    const plot_layout *layout;
    key keys[MOST_KEYS];
    size_t key_count;
    int legend_height, height;
    /* The threads past which all points are oversubscribed, and are shaded. It is 0 if jobs of
     * different sizes leave no such line, and then those points are ringed. */
    double shade_from;
} figure;

/* What the series of a strip span. */
typedef struct extent {
    uint32_t fewest, most, base; /* threads; the last is the greatest base */
    double least_speedup, most_speedup, most_efficiency, most_seconds;
    bool bytes, weak;
} extent;

static bool is_loop(const scale_series *s) {
    return scale_row_is(s->row, SCALE_VARIANT, "openmp");
}

static double value(panel kind, const scale_series *s, const scale_row *row, double seconds) {
    switch (kind) {
    case SPEEDUP: return scale_speedup(s, row->threads, seconds);
    case EFFICIENCY: return 100 * scale_speedup(s, row->threads, seconds) / row->threads;
    case BANDWIDTH: return (double)row->bytes / seconds * 1e-9;
    case MILLISECONDS: return seconds * 1e3;
    default: return seconds;
    }
}

static extent measure(const plot_layout *layout, size_t strip) {
    extent e = {
        .fewest = UINT32_MAX, .least_speedup = INFINITY, .most_efficiency = 100, .bytes = true};
    for (size_t i = 0; i < layout->summary->count; i++) {
        const scale_series *const s = &layout->summary->series[i];
        if (layout->strip[i] != strip) continue;
        e.bytes &= s->row->bytes > 0;
        e.weak = scale_row_is(s->row, SCALE_MODE, "weak");
        if (s->points->row->threads > e.base) e.base = s->points->row->threads;
        for (const scale_point *p = s->points; p < s->points + s->count; p++) {
            if (p->row->threads < e.fewest) e.fewest = p->row->threads;
            if (p->row->threads > e.most) e.most = p->row->threads;
            if (plot_is_memory(s)) continue;
            e.most_seconds = fmax(e.most_seconds, p->slowest);
            e.least_speedup = fmin(e.least_speedup, value(SPEEDUP, s, p->row, p->slowest));
            e.most_speedup = fmax(e.most_speedup, value(SPEEDUP, s, p->row, p->row->seconds));
            e.most_efficiency =
                fmax(e.most_efficiency, value(EFFICIENCY, s, p->row, p->row->seconds));
        }
    }
    return e;
}

static void add_key(figure *f, const char *label, const char *line, const char *point) {
    key *const k = &f->keys[f->key_count++];
    (void)snprintf(k->label, sizeof k->label, "%s", label);
    (void)snprintf(k->line, sizeof k->line, "%s", line);
    (void)snprintf(k->point, sizeof k->point, "%s", point);
}

static int key_width(const key *k) {
    return SAMPLE_WIDTH + LETTER_WIDTH * (int)strlen(k->label) + 2 * MARGIN;
}

/* Sets the keys from `first` on in a line of their own, or in columns if they need more. */
static void flow_keys(figure *f, size_t first) {
    int x = WIDTH, total = MARGIN, widest = 0;
    for (const key *k = f->keys + first; k < f->keys + f->key_count; k++) {
        total += key_width(k);
        if (key_width(k) > widest) widest = key_width(k);
    }
    for (key *k = f->keys + first; k < f->keys + f->key_count; k++) {
        const int width = total > WIDTH ? widest : key_width(k);
        if (x + width > WIDTH) x = MARGIN, f->legend_height += LINE_HEIGHT;
        k->x = x;
        k->y = f->legend_height;
        x += width;
    }
}

static void plan_oversubscription(figure *f) {
    const scale_summary *const summary = f->layout->summary;
    double within = 0.5, beyond = INFINITY;
    for (const scale_series *s = summary->series; s < summary->series + summary->count; s++)
        for (const scale_point *p = s->points; p < s->points + s->count; p++)
            if (p->row->oversubscribed)
                beyond = fmin(beyond, p->row->threads);
            else
                within = fmax(within, p->row->threads);
    if (isinf(beyond)) return;
    if (within < beyond) f->shade_from = sqrt(within * beyond);
    add_key(f, "oversubscribed", within < beyond ? "lw 13 lc " SHADE : "",
            within < beyond ? "" : RING);
}

static void plan_legend(figure *f) {
    const scale_summary *const summary = f->layout->summary;
    for (size_t c = 0; c < f->layout->colours; c++) {
        key *const k = &f->keys[f->key_count++];
        plot_colour_label(f->layout, c, k->label);
        (void)snprintf(k->line, sizeof k->line, "lc rgb '%s' " SOLID, inks[c].colour);
        (void)snprintf(k->point, sizeof k->point, "lc rgb '%s' pt %d ps 0.8", inks[c].colour,
                       inks[c].point);
    }
    flow_keys(f, 0);
    bool loops = false, memory = false;
    for (const scale_series *s = summary->series; s < summary->series + summary->count; s++)
        *(plot_is_memory(s) ? &memory : &loops) |= is_loop(s);
    if (loops) add_key(f, "rill", "lc rgb 'black' " SOLID, "lc rgb 'black' pt 7 ps 0.8");
    if (loops)
        add_key(f, "hand-written OpenMP", "lc rgb 'black' " DASHED, "lc rgb 'black' pt 6 ps 0.8");
    add_key(f, "ideal", IDEAL, "");
    if (memory) add_key(f, "memory read bandwidth", MEMORY, "");
    plan_oversubscription(f);
    flow_keys(f, f->layout->colours);
    f->legend_height += LINE_HEIGHT;
}

static void put_place(const figure *f, const char *before, int x, int y) {
    (void)fprintf(f->out, "%s screen %.5f,%.5f", before, (double)x / WIDTH,
                  1 - (double)y / f->height);
}

static void put_label(const figure *f, const char *text, int x, int y, const char *style) {
    (void)fputs("set label ", f->out);
    plot_quote(f->out, text);
    put_place(f, " at", x, y);
    (void)fprintf(f->out, " noenhanced %s\n", style);
}

static void put_legend(const figure *f) {
    for (const key *k = f->keys; k < f->keys + f->key_count; k++) {
        put_label(f, k->label, k->x + SAMPLE_WIDTH, k->y, "left");
        if (*k->line) {
            put_place(f, "set arrow from", k->x, k->y);
            put_place(f, " to", k->x + SAMPLE_WIDTH - 8, k->y);
            (void)fprintf(f->out, " nohead %s\n", k->line);
        }
        if (*k->point) {
            put_place(f, "set label '' at", k->x + SAMPLE_WIDTH / 2 - 4, k->y);
            (void)fprintf(f->out, " front point %s\n", k->point);
        }
    }
    put_label(f, "Points are medians. Bars span the fastest and the slowest repetition.", MARGIN,
              f->height - MARGIN, "left textcolor rgb '#555555'");
}

/* A line for each point: threads, median, the two extremes, and 1 if it is oversubscribed. */
static void put_data(FILE *out, size_t index, const scale_series *s, panel kind) {
    (void)fprintf(out, "$s%zu_%d << END\n", index, kind);
    for (const scale_point *p = s->points; p < s->points + s->count; p++)
        (void)fprintf(out, "%" PRIu32 " %.6g %.6g %.6g %d\n", p->row->threads,
                      value(kind, s, p->row, p->median), value(kind, s, p->row, p->slowest),
                      value(kind, s, p->row, p->row->seconds), p->row->oversubscribed);
    (void)fputs("END\n", out);
}

static void put_curve(const figure *f, size_t i, panel kind) {
    FILE *const out = f->out;
    const plot_layout *const layout = f->layout;
    const scale_series *const s = &layout->summary->series[i];
    if (plot_is_memory(s)) {
        const size_t c = plot_memory_colour(layout, i);
        const char *const rgb = c == SIZE_MAX ? "000000" : inks[c].colour + 1;
        (void)fprintf(out, ", $s%zu_%d u 1:2 w lines lw 5 lc rgb '#" PALE "%s'", i, kind, rgb);
        (void)fprintf(out, ", '' u 1:2:3:4 w yerrorbars lc rgb '#" PALE "%s' pt 7 ps 0.5", rgb);
    } else {
        const struct ink *const ink = &inks[layout->colour[i]];
        (void)fprintf(out, ", $s%zu_%d u 1:2 w lines lc rgb '%s' %s", i, kind, ink->colour,
                      is_loop(s) ? DASHED : SOLID);
        (void)fprintf(out, ", '' u 1:2:3:4 w yerrorbars lc rgb '%s' lw 0.9 pt %d ps 0.7",
                      ink->colour, ink->point - is_loop(s));
    }
    for (const scale_point *p = s->points; p < s->points + s->count; p++)
        if (p->row->oversubscribed && f->shade_from == 0) {
            (void)fputs(", '' u 1:($5 > 0 ? $2 : NaN) w points " RING, out);
            break;
        }
}

/* Powers of two on a wide span, and whole steps on a narrow one. */
static void put_axes(FILE *out, const extent *e, panel kind) {
    const bool wide = e->most >= 8 * e->fewest;
    const double pad = fmax(0.06 * (e->most - e->fewest), 0.1);
    (void)fputs("unset logscale; set ytics autofreq\n", out);
    if (wide)
        (void)fprintf(out, "set logscale x 2; set xtics 1,%d; set xrange [%g:%g]\n",
                      e->most > 256 * e->fewest ? 4 : 2, e->fewest / 1.2, e->most * 1.2);
    else
        (void)fprintf(out, "set xtics %g; set xrange [%g:%g]\n",
                      exp2(ceil(log2(fmax(1, (e->most - e->fewest) / 7.0)))), e->fewest - pad,
                      e->most + pad);
    const double most = fmax(e->most_speedup, e->most);
    if (kind == SPEEDUP && wide)
        (void)fprintf(out, "set logscale y 2; set ytics 2; set yrange [%g:%g]\n",
                      fmin(e->least_speedup, e->fewest) / 1.2, most * 1.2);
    else if (kind == SPEEDUP || kind == EFFICIENCY)
        (void)fprintf(out, "set yrange [0:%g]\n",
                      1.08 * (kind == SPEEDUP ? most : e->most_efficiency));
    else
        (void)fputs("set yrange [0:*]\n", out);
}

/* Gnuplot's own axis labels would land elsewhere in each format. */
static void put_axis_labels(const figure *f, const extent *e, panel kind, int left, int top) {
    static const char *const labels[] = {"Speed-up", "Efficiency (%)", "Input read (GB/s)",
                                         "Time (s)", "Time (ms)"};
    char text[64];
    (void)snprintf(text, sizeof text, "%s%s",
                   kind == SPEEDUP && e->weak ? "Scaled speed-up" : labels[kind],
                   kind == SPEEDUP && e->base > 1 ? " (base as ideal)" : "");
    put_label(f, text, left + (kind >= SECONDS ? 8 : 18), top + (ABOVE + STRIP_HEIGHT - BELOW) / 2,
              "center rotate by 90");
    put_label(f, "Threads", left + (LEFT + PANEL_WIDTH - MARGIN) / 2,
              top + STRIP_HEIGHT - BELOW + 36, "center");
}

static void put_panel(const figure *f, size_t strip, const extent *e, int column) {
    const plot_layout *const layout = f->layout;
    /* Small fractions of a second would be too wide for the axis. */
    const panel duration = e->most_seconds < 0.1 ? MILLISECONDS : SECONDS;
    const panel kind = column == 2 && !e->bytes ? duration : (panel)column;
    const int top = f->legend_height + (int)strip * STRIP_HEIGHT, left = column * PANEL_WIDTH;
    size_t drawn[PLOT_MOST_SERIES], count = 0;
    for (size_t i = 0; i < layout->summary->count; i++) {
        const scale_series *const s = &layout->summary->series[i];
        if (layout->strip[i] != strip || (plot_is_memory(s) && kind != BANDWIDTH)) continue;
        put_data(f->out, i, s, kind);
        drawn[count++] = i;
    }
    put_axes(f->out, e, kind);
    put_axis_labels(f, e, kind, left, top);
    if (f->shade_from > 0 && f->shade_from < e->most)
        (void)fprintf(f->out,
                      "set object rectangle from first %g, graph 0 to graph 1,1 behind fc " SHADE
                      " fs solid noborder\n",
                      f->shade_from);
    (void)fprintf(f->out, "set margins screen %.5f, screen %.5f, screen %.5f, screen %.5f\n",
                  (double)(left + LEFT) / WIDTH, (double)(left + PANEL_WIDTH - MARGIN) / WIDTH,
                  1 - (double)(top + STRIP_HEIGHT - BELOW) / f->height,
                  1 - (double)(top + ABOVE) / f->height);
    (void)fprintf(f->out, "plot %s w lines " IDEAL,
                  kind == SPEEDUP      ? "x"
                  : kind == EFFICIENCY ? "100"
                                       : "NaN");
    /* The hand-written loops go underneath. */
    for (int loops = 1; loops >= 0; loops--)
        for (size_t i = 0; i < count; i++)
            if (is_loop(&layout->summary->series[drawn[i]]) == loops) put_curve(f, drawn[i], kind);
    (void)fputs("\nunset label; unset arrow; unset object\n", f->out);
}

static void put_terminal(const figure *f, plot_format format) {
    (void)fputs("set encoding utf8\nset terminal ", f->out);
    if (format == PLOT_SVG)
        (void)fprintf(f->out, "svg size %d,%d font 'Helvetica,13'", WIDTH, f->height);
    else if (format == PLOT_PDF)
        (void)fprintf(f->out,
                      "pdfcairo size %gin,%gin font 'Helvetica,10' linewidth 0.65 pointscale 0.6",
                      WIDTH / 128.0, f->height / 128.0);
    else
        (void)fprintf(
            f->out,
            "pngcairo size %d,%d font 'Helvetica,20' linewidth 2 dashlength 2  pointscale 2.4",
            2 * WIDTH, 2 * f->height);
    (void)fputs(" noenhanced background 'white'\n", f->out);
}

void plot_write_script(FILE *out, const plot_layout *layout, plot_format format) {
    figure f = {.out = out, .layout = layout};
    plan_legend(&f);
    f.height = f.legend_height + (int)layout->strips * STRIP_HEIGHT + LINE_HEIGHT;
    put_terminal(&f, format);
    (void)fputs("unset key; set border 3; set tics nomirror out scale 0.6,0; set format '%g'\n"
                "set grid lt 1 lc rgb '#dddddd' lw 0.7; set errorbars 0.7; set samples 2\n"
                "set xtics offset 0,0.4; set pointintervalbox 0.1\nset multiplot\n",
                out);
    put_legend(&f);
    for (size_t strip = 0; strip < layout->strips; strip++) {
        char title[PLOT_LABEL_BYTES];
        plot_strip_title(layout, strip, title);
        put_label(&f, title, MARGIN, f.legend_height + (int)strip * STRIP_HEIGHT + MARGIN,
                  "left font 'Helvetica Bold'");
        const extent e = measure(layout, strip);
        for (int column = 0; column < 3; column++) put_panel(&f, strip, &e, column);
    }
    (void)fputs("unset multiplot\n", out);
}

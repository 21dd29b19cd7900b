/* Lengths are in the pixels of the SVG form, from the top left. */
#include "study/plot/script.h"

#include "study/plot/escape.h"
#include "study/plot/wrap.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* In a PDF file three panels are 7.5 inches wide, and one of the others is a column of 3.375. */
enum { PIXELS_AN_INCH = 128, NARROW_PANEL = 320, WIDE_PANEL = 432 };
enum { AXES_HEIGHT = 210, LINE_HEIGHT = 20, MARGIN = 12 };
enum { LEFT = 66, ABOVE = 10, BELOW = 36 }; /* around a panel's axes, less the label of x */
enum { SAMPLE_WIDTH = 44, DIGIT_WIDTH = 8, MOST_KEYS = PLOT_COLOURS + 5 };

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
#define TITLE "left font 'Helvetica Bold'"
#define RING "lc rgb 'black' pt 6 ps 1.5 lw 0.7"

typedef struct key {
    char label[PLOT_LABEL_BYTES];
    char line[64], point[64]; /* styles, or empty */
    int x, y;
} key;

typedef struct figure {
    FILE *out;
    const plot_layout *layout;
    const plot_style *style;
    const char *xlabel;
    key keys[MOST_KEYS];
    size_t key_count;
    int panels, columns, panel_width, panel_height, width, height;
    int left; /* of a panel's axes */
    int legend_end;
    /* The x past which all points are oversubscribed, and are shaded. It is 0 if jobs of
     * different sizes leave no such line, and then those points are ringed. */
    double shade_from;
} figure;

/* What the curves of a strip span. */
typedef struct extent {
    double fewest, most, base; /* ranks times threads; the last is the greatest base */
    double least_speedup, most_speedup, most_efficiency, least_seconds, most_seconds;
    bool bytes, weak;
} extent;

static bool is_loop(const plot_curve *c) {
    return scale_row_is(c->series->row, SCALE_VARIANT, "openmp");
}

static double value(plot_panel kind, const plot_curve *c, const scale_row *row, double seconds) {
    const double speedup = scale_speedup(c->series, scale_all_threads(row), seconds);
    switch (kind) {
    case PLOT_SPEEDUP: return speedup;
    case PLOT_EFFICIENCY: return 100 * speedup / scale_all_threads(row);
    case PLOT_BANDWIDTH: return (double)row->bytes / seconds * 1e-9;
    default: return seconds;
    }
}

static extent measure(const plot_layout *layout, size_t strip) {
    extent e = {.fewest = INFINITY,
                .least_speedup = INFINITY,
                .least_seconds = INFINITY,
                .most_efficiency = 100,
                .bytes = true};
    for (size_t i = 0; i < layout->count; i++) {
        const plot_curve *const c = &layout->curves[i];
        if (layout->strip[i] != strip) continue;
        e.bytes &= c->series->row->bytes > 0;
        e.weak = scale_row_is(c->series->row, SCALE_MODE, "weak");
        e.base = fmax(e.base, scale_all_threads(c->series->points->row));
        for (const scale_point *p = NULL; (p = plot_next(c, p));) {
            e.fewest = fmin(e.fewest, scale_all_threads(p->row));
            e.most = fmax(e.most, scale_all_threads(p->row));
            if (plot_is_memory(c)) continue;
            e.least_seconds = fmin(e.least_seconds, p->row->seconds);
            e.most_seconds = fmax(e.most_seconds, p->slowest);
            e.least_speedup = fmin(e.least_speedup, value(PLOT_SPEEDUP, c, p->row, p->slowest));
            e.most_speedup = fmax(e.most_speedup, value(PLOT_SPEEDUP, c, p->row, p->row->seconds));
            e.most_efficiency =
                fmax(e.most_efficiency, value(PLOT_EFFICIENCY, c, p->row, p->row->seconds));
        }
    }
    return e;
}

/* Small fractions of a second would be too wide for the axis. */
static bool in_milliseconds(const extent *e, plot_panel kind) {
    return kind == PLOT_TIME && e->most_seconds < 0.1;
}

static plot_panel panel_at(const figure *f, const extent *e, int place) {
    if (f->style->panel_count) return f->style->panels[place];
    return place == PLOT_BANDWIDTH && !e->bytes ? PLOT_TIME : (plot_panel)place;
}

static bool shows(const figure *f, size_t strip, plot_panel kind) {
    const extent e = measure(f->layout, strip);
    for (int place = 0; place < f->panels; place++)
        if (panel_at(f, &e, place) == kind) return true;
    return false;
}

static int axes_width(const figure *f) {
    return f->panel_width - f->left - MARGIN;
}

static int key_room(const figure *f) {
    return f->width - 2 * MARGIN - SAMPLE_WIDTH;
}

static int text_room(const figure *f) {
    return f->width - 2 * MARGIN;
}

static int text_height(const figure *f, const char *text) {
    return LINE_HEIGHT * plot_count_lines(text, text_room(f));
}

static void plan_panels(figure *f) {
    f->xlabel = f->style->xlabel               ? f->style->xlabel
                : f->layout->most_ranks == 1   ? "Threads"
                : f->layout->most_threads == 1 ? "Ranks"
                                               : "Ranks \xc3\x97 threads";
    f->panels = f->style->panel_count ? (int)f->style->panel_count : 3;
    f->columns = f->panels == 4 ? 2 : f->panels;
    f->panel_width = f->columns == 3 ? NARROW_PANEL : WIDE_PANEL;
    /* A speed-up may have six digits. */
    f->left = LEFT + (f->layout->most_ranks * f->layout->most_threads < 4096 ? 0 : 3 * DIGIT_WIDTH);
    f->panel_height =
        ABOVE + AXES_HEIGHT + BELOW + LINE_HEIGHT * plot_count_lines(f->xlabel, axes_width(f));
    f->width = f->columns * f->panel_width;
}

static void add_key(figure *f, const char *label, const char *line, const char *point) {
    if (!plot_count_lines(label, key_room(f))) return;
    key *const k = &f->keys[f->key_count++];
    (void)snprintf(k->label, sizeof k->label, "%s", label);
    (void)snprintf(k->line, sizeof k->line, "%s", line);
    (void)snprintf(k->point, sizeof k->point, "%s", point);
}

static int key_width(const key *k) {
    return SAMPLE_WIDTH + plot_text_width(k->label) + MARGIN;
}

/* Sets the keys from `first` on in a line of their own, or in columns if they need more. A key that
 * needs several lines is wider than the figure, and so there is one column. */
static void flow_keys(figure *f, size_t first) {
    int x = f->width, y = 0, total = MARGIN, widest = 0;
    for (const key *k = f->keys + first; k < f->keys + f->key_count; k++) {
        total += key_width(k);
        if (key_width(k) > widest) widest = key_width(k);
    }
    for (key *k = f->keys + first; k < f->keys + f->key_count; k++) {
        const int width = total > f->width ? widest : key_width(k);
        if (x + width > f->width) {
            x = MARGIN;
            y = f->legend_end;
            f->legend_end += LINE_HEIGHT * plot_count_lines(k->label, key_room(f));
        }
        k->x = x;
        k->y = y + LINE_HEIGHT / 2;
        x += width;
    }
}

static void plan_oversubscription(figure *f) {
    double within = 0.5, beyond = INFINITY;
    for (size_t i = 0; i < f->layout->count; i++)
        for (const scale_point *p = NULL; (p = plot_next(&f->layout->curves[i], p));)
            if (p->row->oversubscribed)
                beyond = fmin(beyond, scale_all_threads(p->row));
            else
                within = fmax(within, scale_all_threads(p->row));
    if (isinf(beyond)) return;
    if (within < beyond) f->shade_from = sqrt(within * beyond);
    add_key(f, "oversubscribed", within < beyond ? "lw 13 lc " SHADE : "",
            within < beyond ? "" : RING);
}

static void plan_legend(figure *f) {
    const plot_layout *const layout = f->layout;
    for (size_t c = 0; c < layout->colours; c++) {
        key k;
        plot_colour_label(layout, c, k.label);
        (void)snprintf(k.line, sizeof k.line, "lc rgb '%s' " SOLID, inks[c].colour);
        (void)snprintf(k.point, sizeof k.point, "lc rgb '%s' pt %d ps 0.8", inks[c].colour,
                       inks[c].point);
        add_key(f, f->style->label_count ? f->style->labels[c] : k.label, k.line, k.point);
    }
    flow_keys(f, 0);
    const size_t coloured = f->key_count;
    bool loops = false, memory = false;
    for (size_t i = 0; i < layout->count; i++)
        if (plot_is_memory(&layout->curves[i]))
            memory |= shows(f, layout->strip[i], PLOT_BANDWIDTH);
        else
            loops |= is_loop(&layout->curves[i]);
    if (loops) add_key(f, "rill", "lc rgb 'black' " SOLID, "lc rgb 'black' pt 7 ps 0.8");
    if (loops)
        add_key(f, "hand-written OpenMP", "lc rgb 'black' " DASHED, "lc rgb 'black' pt 6 ps 0.8");
    if (shows(f, 0, PLOT_SPEEDUP) || shows(f, 0, PLOT_EFFICIENCY)) add_key(f, "ideal", IDEAL, "");
    if (memory) add_key(f, "memory read bandwidth", MEMORY, "");
    plan_oversubscription(f);
    flow_keys(f, coloured);
}

static void put_place(const figure *f, const char *before, int x, int y) {
    (void)fprintf(f->out, "%s screen %.5f,%.5f", before, (double)x / f->width,
                  1 - (double)y / f->height);
}

static void put_label(const figure *f, const char *text, int x, int y, const char *style) {
    (void)fputs("set label ", f->out);
    plot_escape(f->out, text);
    put_place(f, " at", x, y);
    (void)fprintf(f->out, " noenhanced %s\n", style);
}

/* In as many lines as it needs. Here `top` is the first line's edge, and not its middle. */
static void put_text(const figure *f, const char *text, int x, int top, int room,
                     const char *style) {
    char line[PLOT_LABEL_BYTES];
    for (int y = top + LINE_HEIGHT / 2; plot_take_line(&text, room, line); y += LINE_HEIGHT)
        put_label(f, line, x, y, style);
}

static void put_legend(const figure *f) {
    for (const key *k = f->keys; k < f->keys + f->key_count; k++) {
        put_text(f, k->label, k->x + SAMPLE_WIDTH, k->y - LINE_HEIGHT / 2, key_room(f), "left");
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
}

/* A line for each point: x, median, the two extremes, and 1 if it is oversubscribed. */
static void put_data(FILE *out, size_t index, const plot_curve *c, plot_panel kind, double unit) {
    (void)fprintf(out, "$s%zu_%d << END\n", index, kind);
    for (const scale_point *p = NULL; (p = plot_next(c, p));)
        (void)fprintf(out, "%" PRIu32 " %.6g %.6g %.6g %d\n", scale_all_threads(p->row),
                      unit * value(kind, c, p->row, p->median),
                      unit * value(kind, c, p->row, p->slowest),
                      unit * value(kind, c, p->row, p->row->seconds), p->row->oversubscribed);
    (void)fputs("END\n", out);
}

static void put_curve(const figure *f, size_t i, plot_panel kind) {
    FILE *const out = f->out;
    const plot_layout *const layout = f->layout;
    const plot_curve *const curve = &layout->curves[i];
    if (plot_is_memory(curve)) {
        const size_t c = plot_memory_colour(layout, i);
        const char *const rgb = c == SIZE_MAX ? "000000" : inks[c].colour + 1;
        (void)fprintf(out, ", $s%zu_%d u 1:2 w lines lw 5 lc rgb '#" PALE "%s'", i, kind, rgb);
        (void)fprintf(out, ", '' u 1:2:3:4 w yerrorbars lc rgb '#" PALE "%s' pt 7 ps 0.5", rgb);
    } else {
        const struct ink *const ink = &inks[layout->colour[i]];
        (void)fprintf(out, ", $s%zu_%d u 1:2 w lines lc rgb '%s' %s", i, kind, ink->colour,
                      is_loop(curve) ? DASHED : SOLID);
        (void)fprintf(out, ", '' u 1:2:3:4 w yerrorbars lc rgb '%s' lw 0.9 pt %d ps 0.7",
                      ink->colour, ink->point - is_loop(curve));
    }
    for (const scale_point *p = NULL; (p = plot_next(curve, p));)
        if (p->row->oversubscribed && f->shade_from == 0) {
            (void)fputs(", '' u 1:($5 > 0 ? $2 : NaN) w points " RING, out);
            break;
        }
}

/* Ticks are powers of two, as close as leaves each label its room. */
static void put_log_axis(FILE *out, char axis, double least, double most, int length, double room) {
    const double low = least / 1.2, high = most * 1.2;
    (void)fprintf(out, "set logscale %c 2; set %ctics %.17g,%g; set %crange [%g:%g]\n", axis, axis,
                  exp2(ceil(log2(low))), exp2(ceil(log2(high / low) * room / length)), axis, low,
                  high);
}

/* Logarithmic on a wide span, and in whole steps on a narrow one. */
static void put_axes(const figure *f, const extent *e, plot_panel kind) {
    FILE *const out = f->out;
    const bool wide = e->most >= 8 * e->fewest;
    const double pad = fmax(0.06 * (e->most - e->fewest), 0.1);
    const double room = DIGIT_WIDTH * (floor(log10(e->most)) + 1.5);
    const double steps = fmin(7, floor(axes_width(f) / room) - 1);
    (void)fputs("unset logscale; set ytics autofreq\n", out);
    if (wide)
        put_log_axis(out, 'x', e->fewest, e->most, axes_width(f), room);
    else
        (void)fprintf(out, "set xtics %g; set xrange [%g:%g]\n",
                      exp2(ceil(log2(fmax(1, (e->most - e->fewest) / steps)))), e->fewest - pad,
                      e->most + pad);
    const double most = fmax(e->most_speedup, e->most), unit = in_milliseconds(e, kind) ? 1e3 : 1;
    if (kind == PLOT_SPEEDUP && wide)
        put_log_axis(out, 'y', fmin(e->least_speedup, e->fewest), most, AXES_HEIGHT, LINE_HEIGHT);
    else if (kind == PLOT_TIME && wide && e->most_seconds > 10 * e->least_seconds)
        (void)fprintf(out, "set logscale y 10; set yrange [%g:%g]\n",
                      pow(10, floor(log10(unit * e->least_seconds))), 1.2 * unit * e->most_seconds);
    else if (kind == PLOT_SPEEDUP || kind == PLOT_EFFICIENCY)
        (void)fprintf(out, "set yrange [0:%g]\n",
                      1.08 * (kind == PLOT_SPEEDUP ? most : e->most_efficiency));
    else /* Gnuplot finds no range for an empty panel. */
        (void)fprintf(out, "set yrange [0:%s]\n",
                      kind == PLOT_TIME && e->most_seconds == 0 ? "1" : "*");
}

/* Gnuplot's own axis labels would land elsewhere in each format. */
static void put_axis_labels(const figure *f, const extent *e, plot_panel kind, int left, int top) {
    static const char *const labels[PLOT_PANELS] = {"Speed-up", "Efficiency (%)",
                                                    "Input read (GB/s)", "Time (s)"};
    char text[64];
    (void)snprintf(text, sizeof text, "%s%s",
                   kind == PLOT_SPEEDUP && e->weak ? "Scaled speed-up"
                   : in_milliseconds(e, kind)      ? "Time (ms)"
                                                   : labels[kind],
                   kind == PLOT_SPEEDUP && e->base > 1 ? " (base as ideal)" : "");
    put_label(f, text, left + (kind == PLOT_TIME ? 10 : 18), top + ABOVE + AXES_HEIGHT / 2,
              "center rotate by 90");
    put_text(f, f->xlabel, left + f->left + axes_width(f) / 2, top + ABOVE + AXES_HEIGHT + 26,
             axes_width(f), "center");
}

static void put_panel(const figure *f, size_t strip, const extent *e, plot_panel kind, int left,
                      int top) {
    const plot_layout *const layout = f->layout;
    size_t drawn[PLOT_MOST_CURVES], count = 0;
    for (size_t i = 0; i < layout->count; i++) {
        const plot_curve *const c = &layout->curves[i];
        if (layout->strip[i] != strip || (plot_is_memory(c) && kind != PLOT_BANDWIDTH)) continue;
        put_data(f->out, i, c, kind, in_milliseconds(e, kind) ? 1e3 : 1);
        drawn[count++] = i;
    }
    put_axes(f, e, kind);
    put_axis_labels(f, e, kind, left, top);
    if (f->shade_from > 0 && f->shade_from < e->most)
        (void)fprintf(f->out,
                      "set object rectangle from first %g, graph 0 to graph 1,1 behind fc " SHADE
                      " fs solid noborder\n",
                      f->shade_from);
    (void)fprintf(
        f->out, "set margins screen %.5f, screen %.5f, screen %.5f, screen %.5f\n",
        (double)(left + f->left) / f->width, (double)(left + f->left + axes_width(f)) / f->width,
        1 - (double)(top + ABOVE + AXES_HEIGHT) / f->height, 1 - (double)(top + ABOVE) / f->height);
    (void)fprintf(f->out, "plot %s w lines " IDEAL,
                  kind == PLOT_SPEEDUP      ? "x"
                  : kind == PLOT_EFFICIENCY ? "100"
                                            : "NaN");
    /* The hand-written loops go underneath. */
    for (int loops = 1; loops >= 0; loops--)
        for (size_t i = 0; i < count; i++)
            if (is_loop(&layout->curves[drawn[i]]) == loops) put_curve(f, drawn[i], kind);
    (void)fputs("\nunset label; unset arrow; unset object\n", f->out);
}

static void put_terminal(const figure *f) {
    (void)fputs("set encoding utf8\nset terminal ", f->out);
    if (f->style->format == PLOT_SVG)
        (void)fprintf(f->out, "svg size %d,%d font 'Helvetica,13'", f->width, f->height);
    else if (f->style->format == PLOT_PDF)
        (void)fprintf(f->out,
                      "pdfcairo size %gin,%gin font 'Helvetica,10' linewidth 0.65 pointscale 0.6",
                      (double)f->width / PIXELS_AN_INCH, (double)f->height / PIXELS_AN_INCH);
    else
        (void)fprintf(
            f->out,
            "pngcairo size %d,%d font 'Helvetica,20' linewidth 2 dashlength 2  pointscale 2.4",
            2 * f->width, 2 * f->height);
    (void)fputs(" noenhanced background 'white'\n", f->out);
}

/* Returns the strip's height. Under the user's title, its own has only what tells it apart. */
static int plan_strip(const figure *f, size_t strip, char title[PLOT_LABEL_BYTES]) {
    plot_strip_title(f->layout, strip, f->style->title != NULL, title);
    return text_height(f, title) + f->panels / f->columns * f->panel_height;
}

/* Returns where the next one starts. */
static int put_strip(const figure *f, size_t strip, int top) {
    char title[PLOT_LABEL_BYTES];
    const int end = top + plan_strip(f, strip, title);
    put_text(f, title, MARGIN, top, text_room(f), TITLE);
    top += text_height(f, title);
    const extent e = measure(f->layout, strip);
    for (int place = 0; place < f->panels; place++)
        put_panel(f, strip, &e, panel_at(f, &e, place), place % f->columns * f->panel_width,
                  top + place / f->columns * f->panel_height);
    return end;
}

void plot_write_script(FILE *out, const plot_layout *layout, const plot_style *style) {
    figure f = {.out = out, .layout = layout, .style = style};
    const char *const title = style->title ? style->title : "";
    /* A figure with no title has a caption, which is the place for this. */
    const char *const note =
        style->title && !*title ? "" : "Points are medians, and bars span all repetitions.";
    plan_panels(&f);
    f.legend_end = MARGIN / 2 + text_height(&f, title);
    plan_legend(&f);
    int top = f.legend_end + MARGIN / 2;
    f.height = top + text_height(&f, note);
    for (size_t strip = 0; strip < layout->strips; strip++) {
        char text[PLOT_LABEL_BYTES];
        f.height += plan_strip(&f, strip, text);
    }
    put_terminal(&f);
    (void)fputs("unset key; set border 3; set tics nomirror out scale 0.6,0; set format '%g'\n"
                "set grid lt 1 lc rgb '#dddddd' lw 0.7; set errorbars 0.7; set samples 2\n"
                "set xtics offset 0,0.4; set pointintervalbox 0.1\nset multiplot\n",
                out);
    put_text(&f, title, MARGIN, MARGIN / 2, text_room(&f), TITLE);
    put_legend(&f);
    put_text(&f, note, MARGIN, f.height - text_height(&f, note) - 2, text_room(&f),
             "left textcolor rgb '#555555'");
    for (size_t strip = 0; strip < layout->strips; strip++) top = put_strip(&f, strip, top);
    (void)fputs("unset multiplot\n", out);
}

#include "study/plot/layout.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define BIT(name) (1U << (name))

enum { LONGEST_NAME = 72 };
enum { SHAPE = SCALE_NAMES, NAMES }; /* a curve's ranks or threads count as one more name */

static bool alike(const plot_curve *a, const plot_curve *b, unsigned names) {
    for (int name = 0; name < SCALE_NAMES; name++)
        if (names & BIT(name) && !scale_row_is(a->series->row, name, b->series->row->names[name]))
            return false;
    return !(names & BIT(SHAPE)) || (a->ranks == b->ranks && a->threads == b->threads);
}

bool plot_is_memory(const plot_curve *curve) {
    return scale_row_is(curve->series->row, SCALE_WORKLOAD, "bandwidth") &&
           scale_row_is(curve->series->row, SCALE_VARIANT, "openmp");
}

const scale_point *plot_next(const plot_curve *curve, const scale_point *point) {
    const scale_series *const s = curve->series;
    for (const scale_point *p = point ? point + 1 : s->points; p < s->points + s->count; p++)
        if (p->row->ranks == curve->ranks || p->row->threads == curve->threads) return p;
    return NULL;
}

static bool add_curve(plot_layout *layout, plot_curve curve) {
    if (layout->count == PLOT_MOST_CURVES) return false;
    layout->curves[layout->count++] = curve;
    return true;
}

static bool add_curves(plot_layout *layout, const scale_series *s) {
    bool ranks_vary = false;
    for (const scale_point *p = s->points; p < s->points + s->count; p++) {
        ranks_vary |= p->row->ranks != s->row->ranks;
        if (p->row->ranks > layout->most_ranks) layout->most_ranks = p->row->ranks;
        if (p->row->threads > layout->most_threads) layout->most_threads = p->row->threads;
    }
    if (!ranks_vary) return add_curve(layout, (plot_curve){s, .ranks = s->row->ranks});
    for (uint32_t threads = 1; threads <= layout->most_threads; threads++) {
        const plot_curve curve = {s, .threads = threads};
        if (plot_next(&curve, NULL) && !add_curve(layout, curve)) return false;
    }
    return true;
}

/* Numbers the classes of curves that are alike in `names`, and returns how many there are. */
static size_t classify(const plot_layout *layout, unsigned names, bool colours, size_t *classes) {
    const plot_curve *const c = layout->curves;
    size_t count = 0;
    for (size_t i = 0; i < layout->count; i++) {
        classes[i] = SIZE_MAX;
        if (colours && plot_is_memory(&c[i])) continue;
        size_t k = 0;
        while (k < i && (classes[k] == SIZE_MAX || !alike(&c[k], &c[i], names))) k++;
        classes[i] = k < i ? classes[k] : count++;
    }
    return count;
}

static unsigned varying_names(const plot_layout *layout) {
    unsigned names = 0;
    for (size_t i = 0; i < layout->count; i++)
        for (int name = 0; name < NAMES; name++)
            if (!alike(layout->curves, &layout->curves[i], BIT(name))) names |= BIT(name);
    return names;
}

/* The study is one only where nothing else tells two curves apart. */
static unsigned telling_names(const plot_layout *layout) {
    const plot_curve *const c = layout->curves;
    unsigned names = BIT(SCALE_WORKLOAD) | (varying_names(layout) & ~BIT(SCALE_STUDY));
    for (size_t i = 0; i < layout->count; i++)
        for (size_t k = 0; k < i; k++)
            if (!plot_is_memory(&c[i]) && alike(&c[k], &c[i], ~BIT(SCALE_STUDY)))
                names |= BIT(SCALE_STUDY);
    return names & ~(BIT(SCALE_VARIANT) | BIT(SCALE_MODE));
}

bool plot_lay_out(const scale_summary *summary, plot_layout *out) {
    static const int splits[] = {SCALE_HOST,      SCALE_STUDY,    SCALE_BINDING,
                                 SCALE_PLACEMENT, SCALE_WORKLOAD, SHAPE};
    *out = (plot_layout){.strip_names = BIT(SCALE_MODE)};
    bool fits = true;
    for (size_t i = 0; fits && i < summary->count; i++) fits = add_curves(out, &summary->series[i]);
    if (fits) {
        out->colour_names = telling_names(out);
        /* A lone workload is named once in a title, and not in every key. */
        if (out->colour_names != BIT(SCALE_WORKLOAD) &&
            classify(out, BIT(SCALE_WORKLOAD), false, out->colour) == 1) {
            out->colour_names ^= BIT(SCALE_WORKLOAD);
            out->strip_names |= BIT(SCALE_WORKLOAD);
        }
        /* Settings move from the legend to strips of their own until the colours suffice. */
        for (size_t i = 0;; i++) {
            out->colours = classify(out, out->colour_names, true, out->colour);
            if (out->colours <= PLOT_COLOURS) break;
            out->strip_names |= out->colour_names & BIT(splits[i]);
            out->colour_names &= ~BIT(splits[i]);
        }
        out->strips = classify(out, out->strip_names, false, out->strip);
        if (out->strips <= PLOT_MOST_STRIPS) return true;
    }
    (void)fprintf(stderr,
                  "rill: one figure holds at most %d series in %d rows of panels. Choose some with "
                  "--workload, --mode, --binding or --placement\n",
                  PLOT_MOST_CURVES, PLOT_MOST_STRIPS);
    return false;
}

size_t plot_memory_colour(const plot_layout *layout, size_t memory) {
    const plot_curve *const c = layout->curves;
    size_t colour = SIZE_MAX;
    bool alone = true;
    for (size_t i = layout->count; i--;) {
        if (i == memory || layout->strip[i] != layout->strip[memory]) continue;
        if (plot_is_memory(&c[i]))
            alone = false;
        else if (alike(&c[i], &c[memory], ~(BIT(SCALE_WORKLOAD) | BIT(SCALE_VARIANT))))
            colour = layout->colour[i];
    }
    return alone ? SIZE_MAX : colour;
}

/* A long name loses its middle, since commands tend to differ at their ends. */
static void append(char *text, const char *before, const char *name, const char *after) {
    const size_t used = strlen(text), length = strlen(name);
    const bool cut = length > LONGEST_NAME;
    size_t head = cut ? LONGEST_NAME / 2 : length, tail = cut ? length - head + 3 : length;
    while (head && (name[head] & 0xc0) == 0x80) head--;
    while ((name[tail] & 0xc0) == 0x80) tail++;
    (void)snprintf(text + used, PLOT_LABEL_BYTES - used, "%s%s%.*s%s%s%s", used ? ", " : "", before,
                   (int)head, name, cut ? "..." : "", name + tail, after);
}

static void describe(const plot_curve *curve, unsigned names, char *text) {
    const scale_row *const row = curve->series->row;
    if (names & BIT(SCALE_MODE))
        append(text, "", scale_row_is(row, SCALE_MODE, "weak") ? "Weak" : "Strong", " scaling");
    if (names & BIT(SCALE_WORKLOAD)) append(text, "", row->names[SCALE_WORKLOAD], "");
    if (names & BIT(SHAPE)) {
        const uint32_t n = curve->ranks + curve->threads;
        char count[32];
        (void)snprintf(count, sizeof count, "%" PRIu32 " %s%s", n, curve->ranks ? "rank" : "thread",
                       n == 1 ? "" : "s");
        append(text, "", count, curve->ranks ? "" : " a rank");
    }
    if (names & BIT(SCALE_BINDING))
        append(text, "",
               scale_row_is(row, SCALE_BINDING, "none") ? "no" : row->names[SCALE_BINDING],
               " binding");
    if (names & BIT(SCALE_PLACEMENT) && !scale_row_is(row, SCALE_PLACEMENT, "none"))
        append(text, "", row->names[SCALE_PLACEMENT], " placement");
    if (names & BIT(SCALE_HOST)) append(text, "on ", row->names[SCALE_HOST], "");
    if (names & BIT(SCALE_STUDY)) append(text, "study ", row->names[SCALE_STUDY], "");
}

static const plot_curve *first_of(const plot_layout *layout, const size_t *classes, size_t class) {
    size_t i = 0;
    while (classes[i] != class) i++;
    return &layout->curves[i];
}

void plot_strip_title(const plot_layout *layout, size_t strip, bool brief,
                      char text[PLOT_LABEL_BYTES]) {
    const unsigned setting = BIT(SCALE_BINDING) | BIT(SCALE_PLACEMENT) | BIT(SCALE_HOST) |
                             (layout->most_ranks > 1 ? BIT(SHAPE) : 0);
    const unsigned names = brief ? layout->strip_names & varying_names(layout)
                                 : layout->strip_names | (setting & ~layout->colour_names);
    *text = '\0';
    describe(first_of(layout, layout->strip, strip), names, text);
}

void plot_colour_label(const plot_layout *layout, size_t colour, char text[PLOT_LABEL_BYTES]) {
    *text = '\0';
    describe(first_of(layout, layout->colour, colour), layout->colour_names, text);
}

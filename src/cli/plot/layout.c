#include "cli/plot/layout.h"

#include <stdio.h>
#include <string.h>

#define BIT(name) (1U << (name))

enum { LONGEST_NAME = 72 };

static bool alike(const scale_series *a, const scale_series *b, unsigned names) {
    for (int name = 0; name < SCALE_NAMES; name++)
        if (names & BIT(name) && !scale_row_is(a->row, name, b->row->names[name])) return false;
    return true;
}

bool plot_is_memory(const scale_series *series) {
    return scale_row_is(series->row, SCALE_WORKLOAD, "bandwidth") &&
           scale_row_is(series->row, SCALE_VARIANT, "openmp");
}

/* Numbers the classes of series that are alike in `names`, and returns how many there are. */
static size_t classify(const scale_summary *summary, unsigned names, bool colours,
                       size_t *classes) {
    const scale_series *const s = summary->series;
    size_t count = 0;
    for (size_t i = 0; i < summary->count; i++) {
        classes[i] = SIZE_MAX;
        if (colours && plot_is_memory(&s[i])) continue;
        size_t k = 0;
        while (k < i && (classes[k] == SIZE_MAX || !alike(&s[k], &s[i], names))) k++;
        classes[i] = k < i ? classes[k] : count++;
    }
    return count;
}

/* The names that vary. The study is one only where nothing else tells two series apart. */
static unsigned telling_names(const scale_summary *summary) {
    const scale_series *const s = summary->series;
    unsigned names = BIT(SCALE_WORKLOAD);
    for (size_t i = 0; i < summary->count; i++) {
        for (int name = SCALE_HOST; name < SCALE_NAMES; name++)
            if (!alike(s, &s[i], BIT(name))) names |= BIT(name);
        for (size_t k = 0; k < i; k++)
            if (!plot_is_memory(&s[i]) && alike(&s[k], &s[i], ~BIT(SCALE_STUDY)))
                names |= BIT(SCALE_STUDY);
    }
    return names & ~(BIT(SCALE_VARIANT) | BIT(SCALE_MODE));
}

bool plot_lay_out(const scale_summary *summary, plot_layout *out) {
    static const int splits[] = {SCALE_HOST, SCALE_STUDY, SCALE_BINDING, SCALE_PLACEMENT,
                                 SCALE_WORKLOAD};
    if (summary->count <= PLOT_MOST_SERIES) {
        *out = (plot_layout){.summary = summary,
                             .strip_names = BIT(SCALE_MODE),
                             .colour_names = telling_names(summary)};
        /* A lone workload is named once in a title, and not in every key. */
        if (out->colour_names != BIT(SCALE_WORKLOAD) &&
            classify(summary, BIT(SCALE_WORKLOAD), false, out->colour) == 1) {
            out->colour_names ^= BIT(SCALE_WORKLOAD);
            out->strip_names |= BIT(SCALE_WORKLOAD);
        }
        /* Settings move from the legend to strips of their own until the colours suffice. */
        for (size_t i = 0;; i++) {
            out->colours = classify(summary, out->colour_names, true, out->colour);
            if (out->colours <= PLOT_COLOURS) break;
            out->strip_names |= out->colour_names & BIT(splits[i]);
            out->colour_names &= ~BIT(splits[i]);
        }
        out->strips = classify(summary, out->strip_names, false, out->strip);
        if (out->strips <= PLOT_MOST_STRIPS) return true;
    }
    (void)fprintf(stderr,
                  "rill: one figure holds at most %d series in %d rows of panels. Choose some with "
                  "--workload, --mode, --binding or --placement\n",
                  PLOT_MOST_SERIES, PLOT_MOST_STRIPS);
    return false;
}

size_t plot_memory_colour(const plot_layout *layout, size_t memory) {
    const scale_series *const s = layout->summary->series;
    size_t colour = SIZE_MAX;
    bool alone = true;
    for (size_t i = layout->summary->count; i--;) {
        if (i == memory || layout->strip[i] != layout->strip[memory]) continue;
        if (plot_is_memory(&s[i]))
            alone = false;
        else if (alike(&s[i], &s[memory], ~(BIT(SCALE_WORKLOAD) | BIT(SCALE_VARIANT))))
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

static void describe(const scale_row *row, unsigned names, char *text) {
    if (names & BIT(SCALE_WORKLOAD)) append(text, "", row->names[SCALE_WORKLOAD], "");
    if (names & BIT(SCALE_BINDING))
        append(text, "",
               scale_row_is(row, SCALE_BINDING, "none") ? "no" : row->names[SCALE_BINDING],
               " binding");
    if (names & BIT(SCALE_PLACEMENT) && !scale_row_is(row, SCALE_PLACEMENT, "none"))
        append(text, "", row->names[SCALE_PLACEMENT], " placement");
    if (names & BIT(SCALE_HOST)) append(text, "on ", row->names[SCALE_HOST], "");
    if (names & BIT(SCALE_STUDY)) append(text, "study ", row->names[SCALE_STUDY], "");
}

static const scale_row *first_of(const plot_layout *layout, const size_t *classes, size_t class) {
    size_t i = 0;
    while (classes[i] != class) i++;
    return layout->summary->series[i].row;
}

void plot_strip_title(const plot_layout *layout, size_t strip, char text[PLOT_LABEL_BYTES]) {
    const scale_row *const row = first_of(layout, layout->strip, strip);
    const unsigned setting = BIT(SCALE_BINDING) | BIT(SCALE_PLACEMENT) | BIT(SCALE_HOST);
    *text = '\0';
    append(text, "", scale_row_is(row, SCALE_MODE, "weak") ? "Weak" : "Strong", " scaling");
    describe(row, layout->strip_names | (setting & ~layout->colour_names), text);
}

void plot_colour_label(const plot_layout *layout, size_t colour, char text[PLOT_LABEL_BYTES]) {
    *text = '\0';
    describe(first_of(layout, layout->colour, colour), layout->colour_names, text);
}

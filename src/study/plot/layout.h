/* The curves, which of them share a strip of panels or a colour, and what they are called. */
#ifndef RILL_STUDY_PLOT_LAYOUT_H
#define RILL_STUDY_PLOT_LAYOUT_H

#include "study/summary.h"

enum { PLOT_COLOURS = 7, PLOT_MOST_STRIPS = 48, PLOT_MOST_CURVES = 1024, PLOT_LABEL_BYTES = 512 };

/* A series whose ranks vary has a curve for each count of threads a rank. They share its base. */
typedef struct plot_curve {
    const scale_series *series;
    /* What its points have in common. The other one is 0. */
    uint32_t ranks, threads;
} plot_curve;

typedef struct plot_layout {
    plot_curve curves[PLOT_MOST_CURVES];
    size_t count;
    uint32_t most_ranks, most_threads;
    unsigned strip_names, colour_names; /* masks of the names that tell those apart */
    size_t strips, colours;
    size_t strip[PLOT_MOST_CURVES]; /* of each curve */
    size_t colour[PLOT_MOST_CURVES];
} plot_layout;

/* Borrows the series. False, with a message, if there is too much for one figure. */
bool plot_lay_out(const scale_summary *summary, plot_layout *out);

/* The curve's point after `point`, or its first after null. Null after the last. */
const scale_point *plot_next(const plot_curve *curve, const scale_point *point);

/* The measure of bandwidth is a reference line, and takes no colour. */
bool plot_is_memory(const plot_curve *curve);

/* Where a strip has several such lines, each borrows the colour of its setting. Else SIZE_MAX. */
size_t plot_memory_colour(const plot_layout *layout, size_t memory);

/* A brief title has only what differs between strips, and so is empty if there is one. */
void plot_strip_title(const plot_layout *layout, size_t strip, bool brief,
                      char text[PLOT_LABEL_BYTES]);
void plot_colour_label(const plot_layout *layout, size_t colour, char text[PLOT_LABEL_BYTES]);

#endif

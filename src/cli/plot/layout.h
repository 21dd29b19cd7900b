/* Which series share a strip of panels, which share a colour, and what they are called. */
#ifndef RILL_CLI_PLOT_LAYOUT_H
#define RILL_CLI_PLOT_LAYOUT_H

#include "cli/scale/summary.h"

enum { PLOT_COLOURS = 7, PLOT_MOST_STRIPS = 48, PLOT_MOST_SERIES = 1024, PLOT_LABEL_BYTES = 512 };

typedef struct plot_layout {
    const scale_summary *summary;
    unsigned strip_names, colour_names; /* masks of the names that tell those apart */
    size_t strips, colours;
    size_t strip[PLOT_MOST_SERIES]; /* of each series */
    size_t colour[PLOT_MOST_SERIES];
} plot_layout;

/* False, with a message, if there is too much for one figure. */
bool plot_lay_out(const scale_summary *summary, plot_layout *out);

/* The measure of bandwidth is a reference line, and takes no colour. */
bool plot_is_memory(const scale_series *series);

/* Where a strip has several such lines, each borrows the colour of its setting. Else SIZE_MAX. */
size_t plot_memory_colour(const plot_layout *layout, size_t memory);

void plot_strip_title(const plot_layout *layout, size_t strip, char text[PLOT_LABEL_BYTES]);
void plot_colour_label(const plot_layout *layout, size_t colour, char text[PLOT_LABEL_BYTES]);

#endif

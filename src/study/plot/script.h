/* The figure, as a gnuplot script that draws to standard output. */
#ifndef RILL_STUDY_PLOT_SCRIPT_H
#define RILL_STUDY_PLOT_SCRIPT_H

#include "study/plot/layout.h"

#include <stdio.h>

typedef enum plot_format { PLOT_SVG, PLOT_PDF, PLOT_PNG, PLOT_FORMATS } plot_format;

typedef enum plot_panel {
    PLOT_SPEEDUP,
    PLOT_EFFICIENCY,
    PLOT_BANDWIDTH,
    PLOT_TIME,
    PLOT_PANELS
} plot_panel;

/* What the user chose. Texts are shorter than PLOT_LABEL_BYTES, or null for the default. */
typedef struct plot_style {
    plot_format format;
    const char *title, *xlabel;
    const char *const *labels; /* one for each colour, if there are any */
    size_t label_count;
    plot_panel panels[PLOT_PANELS];
    size_t panel_count; /* 0 for the default */
} plot_style;

void plot_write_script(FILE *out, const plot_layout *layout, const plot_style *style);

#endif

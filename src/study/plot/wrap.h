/* The room that text takes, in pixels of 13-pixel Helvetica. Gnuplot tells nothing of its fonts, so
 * these are estimates, on the wide side. */
#ifndef RILL_STUDY_PLOT_WRAP_H
#define RILL_STUDY_PLOT_WRAP_H

#include "study/plot/layout.h"

int plot_text_width(const char *text);

/* Moves as many words as fit in `room` from *text to `line`, or a part of a word that is too wide.
 * False if none are left. */
bool plot_take_line(const char **text, int room, char line[PLOT_LABEL_BYTES]);

int plot_count_lines(const char *text, int room);

#endif

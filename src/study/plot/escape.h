/* Users' text in a gnuplot script. */
#ifndef RILL_STUDY_PLOT_ESCAPE_H
#define RILL_STUDY_PLOT_ESCAPE_H

#include <stdio.h>

/* Writes a string constant that can only be drawn, on one line, and that leaves an SVG file well
 * formed. Control characters become spaces, and bytes that are not UTF-8 become question marks. */
void plot_escape(FILE *out, const char *text);

#endif

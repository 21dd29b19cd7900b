/* Users' text in a gnuplot script. */
#ifndef RILL_CLI_PLOT_QUOTE_H
#define RILL_CLI_PLOT_QUOTE_H

#include <stdio.h>

/* Writes a string constant that can only be drawn, on one line, and that leaves an SVG file well
 * formed. Control characters become spaces, and bytes that are not UTF-8 become question marks. */
void plot_quote(FILE *out, const char *text);

#endif

/* The figure, as a gnuplot script that draws to standard output. */
#ifndef RILL_CLI_PLOT_SCRIPT_H
#define RILL_CLI_PLOT_SCRIPT_H

#include "cli/plot/layout.h"

#include <stdio.h>

typedef enum plot_format { PLOT_SVG, PLOT_PDF, PLOT_PNG, PLOT_FORMATS } plot_format;

void plot_write_script(FILE *out, const plot_layout *layout, plot_format format);

#endif

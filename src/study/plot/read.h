/* Reads a study's CSV file, also after a spreadsheet has saved it. */
#ifndef RILL_STUDY_PLOT_READ_H
#define RILL_STUDY_PLOT_READ_H

#include "study/rows.h"

/* Adds the file's rows, or prints the cause and returns false. The rows point into *text, which is
 * for free() either way. Only the fields that a plot needs are set. */
bool plot_read(const char *path, scale_rows *rows, char **text);

#endif

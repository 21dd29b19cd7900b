/* Splits RFC 4180 text into cells, in place. Lines may end in LF, CRLF or CR. */
#ifndef RILL_STUDY_PLOT_CSV_H
#define RILL_STUDY_PLOT_CSV_H

#include <stdbool.h>
#include <stddef.h>

enum { PLOT_MOST_CELLS = 1024 };

typedef struct plot_csv {
    char *next; /* ends in a NUL */
    size_t next_line;
    char separator;
    /* The record last read. Cells have no space around them. */
    char *cells[PLOT_MOST_CELLS];
    size_t count; /* may exceed what `cells` holds */
    size_t line;
    bool ended;    /* by a line break */
    bool unclosed; /* a quotation runs to the end of the text */
} plot_csv;

void plot_csv_read(plot_csv *csv);

#endif

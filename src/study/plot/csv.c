#include "study/plot/csv.h"

#include <string.h>

static bool breaks_line(const char *c) {
    return *c == '\n' || (*c == '\r' && c[1] != '\n');
}

/* Copies a quoted text to *to, and returns what follows it. */
static char *unquote(plot_csv *csv, char *from, char **to) {
    for (from++; *from; *(*to)++ = *from++) {
        if (*from == '"' && *++from != '"') return from;
        csv->next_line += breaks_line(from);
    }
    csv->unclosed = true;
    return from;
}

/* Returns the character that ended the cell. */
static char read_cell(plot_csv *csv) {
    char *from = csv->next + strspn(csv->next, " ");
    char *const cell = from, *to = from;
    if (*from == '"') from = unquote(csv, from, &to);
    while (*from && *from != csv->separator && *from != '\n' && *from != '\r') *to++ = *from++;
    const char end = *from;
    csv->next = from + (end == '\r' && from[1] == '\n' ? 2 : end != '\0');
    while (to > cell && to[-1] == ' ') to--;
    *to = '\0';
    if (csv->count < PLOT_MOST_CELLS) csv->cells[csv->count] = cell + strspn(cell, " ");
    csv->count++;
    return end;
}

void plot_csv_read(plot_csv *csv) {
    /* Files that were joined have a byte-order mark each. */
    if (strncmp(csv->next, "\xef\xbb\xbf", 3) == 0) csv->next += 3;
    csv->line = ++csv->next_line;
    csv->count = 0;
    char end = read_cell(csv);
    while (end == csv->separator) end = read_cell(csv);
    csv->ended = end != '\0';
}

#include "tool/columns.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { GAP = 2, USUAL_WIDTH = 80, SHORTEST_BAR = 10 };

static int width_of(const cli_column *column) {
    size_t width = strlen(column->name);
    for (size_t i = 0; i < column->count; i++) {
        const cli_value value = cli_element(column, i);
        const size_t length = strlen(cli_text(&value));
        if (length > width) width = length;
    }
    return (int)width;
}

/* How many characters one count is worth, after `used` columns of the terminal. */
static double bar_scale(const cli_column *column, int used) {
    const uint64_t *counts = column->values;
    uint64_t most = 1;
    for (size_t i = 0; i < column->count; i++)
        if (counts[i] > most) most = counts[i];
    struct winsize size;
    const bool known = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    const int room = (known ? size.ws_col : USUAL_WIDTH) - used - 1;
    return (room > SHORTEST_BAR ? room : SHORTEST_BAR) / (double)most;
}

typedef struct chart {
    const cli_column *counts;
    double scale;
} chart;

/* Only an empty bin has no bar. */
static void draw_bar(void *context, size_t row, int used) {
    chart *const c = context;
    const uint64_t count = ((const uint64_t *)c->counts->values)[row];
    if (row == 0) c->scale = bar_scale(c->counts, used + GAP);
    if (count == 0) return;
    (void)printf("%*s#", GAP, "");
    for (long length = lround((double)count * c->scale); length > 1; length--) (void)putchar('#');
}

static void print_right(const char *text, int width) {
    for (int gap = width - (int)strlen(text); gap > 0; gap--) (void)putchar_unlocked(' ');
    (void)fputs_unlocked(text, stdout);
}

void cli_print_noted_columns(const cli_column *columns, size_t n, cli_note *note, void *context) {
    int widths[CLI_MAX_COLUMNS];
    int used = 0;
    for (size_t k = 0; k < n; k++) {
        widths[k] = width_of(&columns[k]) + (k ? GAP : 0);
        used += widths[k];
        print_right(columns[k].name, widths[k]);
    }
    (void)putchar('\n');
    for (size_t i = 0; i < columns[n - 1].count; i++) {
        for (size_t k = 0; k < n; k++) {
            const cli_value value = cli_element(&columns[k], i);
            print_right(cli_text(&value), widths[k]);
        }
        if (note) note(context, i, used);
        (void)putchar('\n');
    }
}

void cli_print_columns(const cli_column *columns, size_t n, bool bars) {
    cli_print_noted_columns(columns, n, bars && cli_is_terminal(STDOUT_FILENO) ? draw_bar : NULL,
                            &(chart){.counts = &columns[n - 1]});
}

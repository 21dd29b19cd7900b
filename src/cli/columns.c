#include "cli/columns.h"

#include "cli/output.h"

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

/* Only an empty bin has no bar. */
static void draw_bar(uint64_t count, double scale) {
    if (count == 0) return;
    (void)printf("%*s#", GAP, "");
    for (long length = lround((double)count * scale); length > 1; length--) (void)putchar('#');
}

void cli_print_columns(const cli_column *columns, size_t n, bool bars) {
    int widths[CLI_MAX_COLUMNS];
    int used = GAP;
    for (size_t k = 0; k < n; k++) {
        widths[k] = width_of(&columns[k]) + (k ? GAP : 0);
        used += widths[k];
        (void)printf("%*s", widths[k], columns[k].name);
    }
    (void)putchar('\n');
    const cli_column *last = &columns[n - 1];
    const double scale = bars && isatty(STDOUT_FILENO) ? bar_scale(last, used) : 0;
    for (size_t i = 0; i < last->count; i++) {
        for (size_t k = 0; k < n; k++) {
            const cli_value value = cli_element(&columns[k], i);
            (void)printf("%*s", widths[k], cli_text(&value));
        }
        if (scale > 0) draw_bar(((const uint64_t *)last->values)[i], scale);
        (void)putchar('\n');
    }
}

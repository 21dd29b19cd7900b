#include "study/plot/wrap.h"

#include "tool/quote.h"

#include <string.h>

static const char blanks[] = " \t\r\n";

/* Steps over one character, and returns its width. */
static int advance(const char **text) {
    uint32_t code;
    const char c = **text;
    const size_t length = cli_read_character(*text, &code);
    *text += length ? length : 1;
    if (length != 1) return length > 2 ? 14 : 9;
    if (strchr(" ,.:;!'|/ijlftI", c)) return 4;
    if (strchr("r()[]{}-\"`", c)) return 5;
    if (strchr("mMW@%", c)) return 13;
    return (c >= 'A' && c <= 'Z') || c == 'w' || c == '&' ? 10 : 8;
}

int plot_text_width(const char *text) {
    int width = 0;
    while (*text) width += advance(&text);
    return width;
}

bool plot_take_line(const char **text, int room, char line[PLOT_LABEL_BYTES]) {
    const char *const start = *text + strspn(*text, blanks);
    const char *end = start, *word_end = NULL;
    for (const char *next = start; *end; end = next) {
        if (strchr(blanks, *end)) word_end = end;
        room -= advance(&next);
        if ((room < 0 && end > start) || next - start >= PLOT_LABEL_BYTES) break;
    }
    *text = *end && word_end ? word_end : end;
    memcpy(line, start, (size_t)(*text - start));
    line[*text - start] = '\0';
    return *text > start;
}

int plot_count_lines(const char *text, int room) {
    char line[PLOT_LABEL_BYTES];
    int count = 0;
    while (plot_take_line(&text, room, line)) count++;
    return count;
}

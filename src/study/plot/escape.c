#include "study/plot/escape.h"

#include "tool/quote.h"

#include <string.h>

/* The length of the UTF-8 character that starts the text, or 0 if there is none that XML allows. */
static size_t character_length(const char *text) {
    uint32_t code;
    const size_t length = cli_read_character(text, &code);
    return (code >= 0x80 && code < 0xa0) || code == 0xfffe || code == 0xffff ? 0 : length;
}

/* Gnuplot looks for quotes, backticks and macros before it expands escapes. It reads a fourth
 * digit into one that starts with 0, so every byte is escaped. */
static void put(FILE *out, const char *bytes, size_t n) {
    for (size_t i = 0; i < n; i++) (void)fprintf(out, "\\%03o", (unsigned char)bytes[i]);
}

void plot_escape(FILE *out, const char *text) {
    static const char zero_width_space[] = "\xe2\x80\x8b";
    (void)fputc('"', out);
    while (*text) {
        const size_t length = character_length(text);
        if (!length || (unsigned char)*text < ' ' || *text == 0x7f)
            put(out, length ? " " : "?", 1);
        else
            put(out, text, length);
        /* Gnuplot would copy the first two into an SVG file as markup, and expand the third. */
        if (!strncmp(text, "&#", 2) || !strncmp(text, "]]>", 3) || !strncmp(text, "\\U+", 3))
            put(out, zero_width_space, 3);
        text += length ? length : 1;
    }
    (void)fputc('"', out);
}

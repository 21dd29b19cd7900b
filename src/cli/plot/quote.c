#include "cli/plot/quote.h"

#include <stdint.h>
#include <string.h>

/* The length of the UTF-8 character at c, or 0 if there is none that XML allows. */
static size_t character_length(const unsigned char *c) {
    static const uint32_t least[] = {0, 0, 0xa0, 0x800, 0x10000};
    if (*c < 0x80) return 1;
    if (*c < 0xc0 || *c > 0xf4) return 0;
    const size_t length = *c < 0xe0 ? 2 : *c < 0xf0 ? 3 : 4;
    uint32_t code = *c & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((c[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (c[i] & 0x3fU);
    }
    if (code < least[length] || code > 0x10ffff) return 0;
    return (code >= 0xd800 && code < 0xe000) || code == 0xfffe || code == 0xffff ? 0 : length;
}

/* Gnuplot looks for quotes, backticks and macros before it expands escapes. It reads a fourth
 * digit into one that starts with 0, so every byte is escaped. */
static void put(FILE *out, const char *bytes, size_t n) {
    for (size_t i = 0; i < n; i++) (void)fprintf(out, "\\%03o", (unsigned char)bytes[i]);
}

void plot_quote(FILE *out, const char *text) {
    static const char zero_width_space[] = "\xe2\x80\x8b";
    (void)fputc('"', out);
    while (*text) {
        const size_t length = character_length((const unsigned char *)text);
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

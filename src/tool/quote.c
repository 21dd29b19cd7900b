#include "tool/quote.h"

#include <stdbool.h>
#include <string.h>

size_t cli_read_character(const char *text, uint32_t *code) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *const c = (const unsigned char *)text;
    *code = *c;
    if (*c < 0x80) return 1;
    if (*c < 0xc0 || *c > 0xf4) return 0;
    const size_t length = *c < 0xe0 ? 2 : *c < 0xf0 ? 3 : 4;
    *code &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((c[i] & 0xc0) != 0x80) return 0;
        *code = *code << 6 | (c[i] & 0x3fU);
    }
    const bool surrogate = *code >= 0xd800 && *code < 0xe000;
    return *code < least[length] || *code > 0x10ffff || surrogate ? 0 : length;
}

/* With those that break a line or reverse its direction. */
static bool is_control(uint32_t code) {
    return code < ' ' || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

void cli_quote_json(FILE *out, const char *text) {
    (void)fputs(text ? "\"" : "null", out);
    if (!text) return;
    for (size_t length; *text; text += length ? length : 1) {
        uint32_t code;
        length = cli_read_character(text, &code);
        if (!length || is_control(code) || code == '"' || code == '\\')
            (void)fprintf(out, "\\u%04x", length ? code : 0xfffd);
        else
            (void)fwrite(text, 1, length, out);
    }
    (void)fputc('"', out);
}

void cli_quote_csv(FILE *out, const char *text) {
    const bool guarded = *text && strchr("=+-@' \t\r\n", *text);
    const bool quoted = guarded || strpbrk(text, "\",; \t\r\n");
    (void)fprintf(out, "%s%s", quoted ? "\"" : "", guarded ? "'" : "");
    for (const char *c = text; *c; c++) {
        if (*c == '"') (void)fputc('"', out);
        (void)fputc(*c, out);
    }
    if (quoted) (void)fputc('"', out);
}

size_t cli_quote_terminal(FILE *out, const char *text) {
    size_t width = 0;
    while (*text) {
        uint32_t code;
        const size_t length = cli_read_character(text, &code);
        const bool plain = length && !is_control(code);
        if (out && plain) (void)fwrite(text, 1, length, out);
        if (out && !plain) (void)fprintf(out, "\\x%02x", (unsigned char)*text);
        width += plain ? 1 : 4;
        text += plain ? length : 1;
    }
    return width;
}

/* Printing into memory. glibc's open_memstream would drop text in silence when it cannot grow. */
#ifndef RILL_BASE_TEXT_H
#define RILL_BASE_TEXT_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct rill_text {
    char *data;
    size_t length;
    bool lost;
} rill_text;

static inline ssize_t rill_text_append(void *cookie, const char *bytes, size_t n) {
    rill_text *const text = cookie;
    char *const grown = text->lost ? NULL : realloc(text->data, text->length + n + 1);
    text->lost = !grown;
    if (!grown) return 0;
    memcpy(grown + text->length, bytes, n);
    text->data = grown;
    text->length += n;
    grown[text->length] = '\0';
    return (ssize_t)n;
}

/* Null if there is no memory. *text must stay in place until it is closed. */
static inline FILE *rill_text_open(rill_text *text) {
    *text = (rill_text){0};
    return fopencookie(text, "w", (cookie_io_functions_t){.write = rill_text_append});
}

/* All that was printed, to release with free(), or null if there was no memory for some of it. */
static inline char *rill_text_close(rill_text *text, FILE *out) {
    (void)fclose(out);
    if (!text->data) (void)rill_text_append(text, "", 0);
    if (!text->lost) return text->data;
    free(text->data);
    return NULL;
}

#endif

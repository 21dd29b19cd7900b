#include "tool/files.h"

#include "tool/units.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void cli_word_write(FILE *out, const char *text) {
    for (const unsigned char *c = (const unsigned char *)text; c && *c; c++)
        (void)fprintf(out, *c <= ' ' || *c == '%' ? "%%%02x" : "%c", *c);
}

void cli_files_describe(FILE *out, const char *path, const rill_dataset *dataset) {
    cli_word_write(out, basename(path));
    (void)fputc(' ', out);
    cli_word_write(out, dataset ? basename(dataset->name) : NULL);
    (void)fputc(' ', out);
    cli_word_write(out, cli_units_of(dataset));
    if (!dataset) (void)fputs(" 0", out);
    for (size_t k = 0; dataset && k < dataset->rank; k++)
        (void)fprintf(out, " %" PRIu64, dataset->dimensions[k].length);
    (void)fputc('\n', out);
}

const char *cli_word_read(char **line) {
    char *const word = strsep(line, " ");
    if (!word || !*word) return NULL;
    char *to = word;
    for (const char *c = word; *c; to++) {
        const bool escaped =
            *c == '%' && isxdigit((unsigned char)c[1]) && isxdigit((unsigned char)c[2]);
        *to = (char)(escaped ? strtol((char[]){c[1], c[2], '\0'}, NULL, 16) : *c);
        c += escaped ? 3 : 1;
    }
    *to = '\0';
    return word;
}

static bool read_line(char *line, uint64_t *shape, cli_file *out) {
    out->name = cli_word_read(&line);
    out->variable = cli_word_read(&line);
    out->units = cli_word_read(&line);
    out->shape = shape;
    out->size = 1;
    for (const char *word; (word = cli_word_read(&line)); out->rank++) {
        shape[out->rank] = strtoull(word, NULL, 10);
        if (__builtin_mul_overflow(out->size, shape[out->rank], &out->size)) out->size = UINT64_MAX;
    }
    return out->name && out->size <= INT64_MAX - out->first;
}

rill_status cli_files_parse(const char *text, cli_files *out) {
    size_t lines = 1;
    size_t spaces = 1;
    for (const char *c = text; *c; c++) {
        lines += *c == '\n';
        spaces += *c == ' ';
    }
    *out = (cli_files){.items = calloc(lines, sizeof *out->items),
                       .text = strdup(text),
                       .words = strdup(text),
                       .lengths = calloc(spaces, sizeof *out->lengths)};
    if (!out->items || !out->text || !out->words || !out->lengths)
        return rill_fail(RILL_ERR_NO_MEMORY, "out of memory");
    uint64_t *shape = out->lengths;
    uint64_t first = 0;
    for (char *rest = out->words; rest && *rest; out->count++) {
        cli_file *const file = &out->items[out->count];
        file->first = first;
        if (!read_line(strsep(&rest, "\n"), shape, file))
            return rill_fail(RILL_ERR_FORMAT,
                             "the list of files is damaged, or comes to 2^63 elements or more");
        shape += file->rank;
        first += file->size;
    }
    return RILL_OK;
}

void cli_files_free(cli_files *files) {
    free(files->items);
    free(files->text);
    free(files->words);
    free(files->lengths);
    *files = (cli_files){0};
}

static int compare(const void *key, const void *item) {
    const uint64_t position = *(const uint64_t *)key;
    const cli_file *const file = item;
    return position < file->first ? -1 : position - file->first >= file->size;
}

const cli_file *cli_files_find(const cli_files *files, uint64_t position) {
    if (!files->count) return NULL;
    return bsearch(&position, files->items, files->count, sizeof *files->items, compare);
}

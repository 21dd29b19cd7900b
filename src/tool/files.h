/* Each file, with the name, units and shape of its dataset. They travel as text, a line a file,
 * which ranks can join and a part can hold. docs/part-format.md describes it. */
#ifndef RILL_TOOL_FILES_H
#define RILL_TOOL_FILES_H

#include <rill/dataset.h>

#include <stdio.h>

typedef struct cli_file {
    const char *name;     /* without its folder, which may differ from task to task */
    const char *variable; /* without its group, or null */
    const char *units;    /* or null */
    const uint64_t *shape;
    size_t rank;
    uint64_t first; /* the position of its first value */
    uint64_t size;
} cli_file;

/* Zeroed, it is a list of none. */
typedef struct cli_files {
    cli_file *items;
    size_t count;
    char *text;
    char *words;
    uint64_t *lengths;
} cli_files;

/* Any text as one word, and back. Reading decodes the line's next word in place, and gives null for
 * one that is empty or absent. */
void cli_word_write(FILE *out, const char *text);
const char *cli_word_read(char **line);

/* Writes a file's line. The dataset is null if the file lacks it. */
void cli_files_describe(FILE *out, const char *path, const rill_dataset *dataset);

/* Copies the text. Free *out after a failure too. */
rill_status cli_files_parse(const char *text, cli_files *out);

void cli_files_free(cli_files *files);

/* Null if none holds the position. */
const cli_file *cli_files_find(const cli_files *files, uint64_t position);

#endif

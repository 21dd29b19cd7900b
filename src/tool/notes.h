/* What a process saw of the files that it opened, and whether parts or ranks saw one file at
 * different times. docs/part-format.md describes the text. */
#ifndef RILL_TOOL_NOTES_H
#define RILL_TOOL_NOTES_H

#include "tool/sighting.h"

#include <stdio.h>

typedef struct cli_noted_file {
    const char *path;
    cli_sighting seen;
} cli_noted_file;

/* Zeroed, there are none. */
typedef struct cli_notes {
    cli_noted_file *items;
    size_t count;
    size_t capacity;
} cli_notes;

/* Call it after the library has opened the file and before it reads values. A read fails unless the
 * file is still as it was opened, so the time is that of the values. The path is not copied. */
rill_status cli_notes_add(cli_notes *notes, const char *path);

void cli_notes_free(cli_notes *notes);

/* Writes the annex that ends a label. */
void cli_notes_write(FILE *out, const cli_notes *notes);

/* Ends a label before that annex, and returns the annex's lines, or null if it has none. */
char *cli_notes_cut(char *label);

/* Parts that are of different jobs are left for rill_merge_parts to refuse. */
rill_status cli_notes_compare_parts(const char *const *paths, size_t n);

/* Collective. Ranks that have different numbers of files are left for cli_ranks_shard to refuse. */
rill_status cli_notes_compare_ranks(const cli_notes *notes);

#endif

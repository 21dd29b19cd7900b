/* Results that are lists of numbers. */
#ifndef RILL_TOOL_COLUMNS_H
#define RILL_TOOL_COLUMNS_H

#include "tool/output.h"

enum { CLI_MAX_COLUMNS = 3 };

/* Aligns columns of one length under their headings. With `bars`, the last column holds uint64_t
 * counts, which are also drawn if standard output is a terminal. */
void cli_print_columns(const cli_column *columns, size_t n, bool bars);

/* The same, where `note`, if not null, ends each row. It is told how wide the columns are. */
typedef void cli_note(void *context, size_t row, int used);
void cli_print_noted_columns(const cli_column *columns, size_t n, cli_note *note, void *context);

#endif

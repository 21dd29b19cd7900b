/* What the tool prints. Writes to standard output go unchecked until cli_finish. */
#ifndef RILL_TOOL_OUTPUT_H
#define RILL_TOOL_OUTPUT_H

#include "tool/command.h"

#include <rill.h>

typedef struct cli_value {
    enum { CLI_UNDEFINED, CLI_NUMBER, CLI_NOT_FINITE } form;
    char text[RILL_I128_TEXT_SIZE];
} cli_value;

/* With the fewest digits that read back as the same double, and always a point or an exponent. */
cli_value cli_real(double x);
cli_value cli_integer(rill_i128 x);
cli_value cli_count(uint64_t n);

/* The value if `defined`, and otherwise an undefined one. */
cli_value cli_if(bool defined, cli_value value);

typedef struct cli_column {
    const char *name; /* its heading, or its key in JSON, where it needs no escaping */
    rill_kind kind;
    const void *values; /* null if all are undefined */
    size_t count;
} cli_column;

cli_value cli_element(const cli_column *column, size_t i);

/* As a table shows it. */
const char *cli_text(const cli_value *value);

typedef struct cli_row {
    const char *key; /* needs no escaping in JSON */
    cli_value value;
} cli_row;

/* As an aligned table, or as one JSON object on one line. */
void cli_print_rows(const cli_row *rows, size_t n, bool json);

/* One object on one line: the lists, and then the rows. */
void cli_print_json(const cli_column *lists, size_t list_count, const cli_row *rows, size_t n);

/* The same without its end, for a caller that adds members. */
void cli_begin_json(const cli_column *lists, size_t list_count, const cli_row *rows, size_t n);
void cli_print_json_value(cli_value value);

/* Whether a person reads it, and not a program. */
bool cli_is_terminal(int fd);

/* Both explain on standard error and return the exit status. `command` may be null. */
int cli_wrong_call(const cli_command *command, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
int cli_library_failure(rill_status status);

/* Closes standard output, once. Returns `status`, or CLI_FAILURE if any output was lost. */
int cli_finish(int status);

#endif

#include "tool/output.h"

#include "tool/digits.h"
#include "tool/quote.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

cli_value cli_real(double x) {
    _Static_assert(RILL_I128_TEXT_SIZE >= CLI_REAL_SIZE, "a value's text holds a real");
    cli_value out = {.form = isfinite(x) ? CLI_NUMBER : CLI_NOT_FINITE};
    if (out.form == CLI_NUMBER)
        cli_write_real(x, out.text);
    else
        (void)snprintf(out.text, sizeof out.text, "%s", isnan(x) ? "nan" : x < 0 ? "-inf" : "inf");
    return out;
}

cli_value cli_integer(rill_i128 x) {
    cli_value out = {.form = CLI_NUMBER};
    (void)rill_i128_text(x, out.text);
    return out;
}

cli_value cli_count(uint64_t n) {
    return cli_integer((rill_i128){.low = n});
}

cli_value cli_if(bool defined, cli_value value) {
    return defined ? value : (cli_value){.form = CLI_UNDEFINED};
}

static cli_value signed_value(int64_t x) {
    return cli_integer((rill_i128){.low = (uint64_t)x, .high = x < 0 ? -1 : 0});
}

cli_value cli_element(const cli_column *column, size_t i) {
    const void *values = column->values;
    switch (values ? column->kind : RILL_RECORD) {
    case RILL_I8: return signed_value(((const int8_t *)values)[i]);
    case RILL_I16: return signed_value(((const int16_t *)values)[i]);
    case RILL_I32: return signed_value(((const int32_t *)values)[i]);
    case RILL_I64: return signed_value(((const int64_t *)values)[i]);
    case RILL_U8: return cli_count(((const uint8_t *)values)[i]);
    case RILL_U16: return cli_count(((const uint16_t *)values)[i]);
    case RILL_U32: return cli_count(((const uint32_t *)values)[i]);
    case RILL_U64: return cli_count(((const uint64_t *)values)[i]);
    case RILL_F32: return cli_real(((const float *)values)[i]);
    case RILL_F64: return cli_real(((const double *)values)[i]);
    default: return (cli_value){.form = CLI_UNDEFINED};
    }
}

const char *cli_text(const cli_value *value) {
    return value->form == CLI_UNDEFINED ? "undefined" : value->text;
}

void cli_print_json_value(cli_value value) {
    if (value.form == CLI_NOT_FINITE)
        cli_quote_json(stdout, value.text);
    else
        (void)fputs(value.form == CLI_UNDEFINED ? "null" : value.text, stdout);
}

void cli_begin_json(const cli_column *lists, size_t list_count, const cli_row *rows, size_t n) {
    (void)putchar('{');
    for (size_t k = 0; k < list_count; k++) {
        (void)printf("%s\"%s\": [", k ? ", " : "", lists[k].name);
        for (size_t i = 0; i < lists[k].count; i++) {
            if (i) (void)fputs(", ", stdout);
            cli_print_json_value(cli_element(&lists[k], i));
        }
        (void)putchar(']');
    }
    for (size_t i = 0; i < n; i++) {
        (void)printf("%s\"%s\": ", i || list_count ? ", " : "", rows[i].key);
        cli_print_json_value(rows[i].value);
    }
}

void cli_print_json(const cli_column *lists, size_t list_count, const cli_row *rows, size_t n) {
    cli_begin_json(lists, list_count, rows, n);
    (void)puts("}");
}

static void print_table(const cli_row *rows, size_t n) {
    size_t width = 0;
    for (size_t i = 0; i < n; i++)
        if (strlen(rows[i].key) > width) width = strlen(rows[i].key);
    for (size_t i = 0; i < n; i++)
        (void)printf("%-*s  %s\n", (int)width, rows[i].key, cli_text(&rows[i].value));
}

void cli_print_rows(const cli_row *rows, size_t n, bool json) {
    if (json)
        cli_print_json(NULL, 0, rows, n);
    else
        print_table(rows, n);
}

/* Open MPI gives its ranks a pseudo-terminal, wherever their output then goes. */
bool cli_is_terminal(int fd) {
    return isatty(fd) && !getenv("OMPI_COMM_WORLD_SIZE");
}

int cli_wrong_call(const cli_command *command, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("rill: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "\nTry 'rill %s%s--help'.\n", command ? command->name : "",
                  command ? " " : "");
    return CLI_WRONG_CALL;
}

int cli_library_failure(rill_status status) {
    (void)fputs("rill: ", stderr);
    (void)cli_quote_terminal(stderr, rill_last_error());
    (void)fputc('\n', stderr);
    return status == RILL_ERR_ARGUMENT ? CLI_WRONG_CALL : CLI_FAILURE;
}

int cli_finish(int status) {
    static bool closed;
    if (closed) return status;
    closed = true;
    const bool lost = ferror(stdout);
    if ((fclose(stdout) == 0 && !lost) || status != CLI_SUCCESS) return status;
    perror("rill: cannot write to standard output");
    return CLI_FAILURE;
}

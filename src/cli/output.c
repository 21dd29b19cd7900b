#include "cli/output.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Returns whether the text reads back as x. */
static bool write_scientific(char *text, size_t size, double x, int decimals) {
    (void)snprintf(text, size, "%.*e", decimals, x);
    if (decimals == DBL_DECIMAL_DIG - 1 || strtod(text, NULL) == x) return true;
    /* Doubles lie twice as far apart above a power of two as below it, so there the next decimal up
     * may read back though the nearest does not. */
    char *last = strchr(text, 'e') - 1;
    if (*last == '9') return false;
    ++*last;
    return strtod(text, NULL) == x;
}

cli_value cli_real(double x) {
    cli_value out = {.form = isfinite(x) ? CLI_NUMBER : CLI_NOT_FINITE};
    if (out.form == CLI_NOT_FINITE) {
        (void)snprintf(out.text, sizeof out.text, "%s", isnan(x) ? "nan" : x < 0 ? "-inf" : "inf");
        return out;
    }
    int decimals = 0;
    while (!write_scientific(out.text, sizeof out.text, x, decimals)) decimals++;
    /* The exponent is dropped where Python drops it. */
    const int exponent = (int)strtol(strchr(out.text, 'e') + 1, NULL, 10);
    if (exponent >= -4 && exponent < 16)
        (void)snprintf(out.text, sizeof out.text, "%.*f",
                       decimals > exponent ? decimals - exponent : 1, x);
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

static void print_json(const cli_row *rows, size_t n) {
    (void)putchar('{');
    for (size_t i = 0; i < n; i++) {
        const cli_value *value = &rows[i].value;
        const char *quote = value->form == CLI_NOT_FINITE ? "\"" : "";
        (void)printf("%s\"%s\": %s%s%s", i ? ", " : "", rows[i].key, quote,
                     value->form == CLI_UNDEFINED ? "null" : value->text, quote);
    }
    (void)puts("}");
}

static void print_table(const cli_row *rows, size_t n) {
    size_t width = 0;
    for (size_t i = 0; i < n; i++)
        if (strlen(rows[i].key) > width) width = strlen(rows[i].key);
    for (size_t i = 0; i < n; i++)
        (void)printf("%-*s  %s\n", (int)width, rows[i].key,
                     rows[i].value.form == CLI_UNDEFINED ? "undefined" : rows[i].value.text);
}

void cli_print_rows(const cli_row *rows, size_t n, bool json) {
    (json ? print_json : print_table)(rows, n);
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
    (void)fprintf(stderr, "rill: %s\n", rill_last_error());
    return status == RILL_ERR_ARGUMENT ? CLI_WRONG_CALL : CLI_FAILURE;
}

int cli_finish(int status) {
    const bool lost = ferror(stdout);
    if ((fclose(stdout) == 0 && !lost) || status != CLI_SUCCESS) return status;
    perror("rill: cannot write to standard output");
    return CLI_FAILURE;
}

/* A result as a table, as CSV and as JSON. */
#include "cli/reduce/write.h"
#include "tool/output.h"
#include "tool/quote.h"

#include <math.h>
#include <string.h>

enum { GAP = 2 };

/* A column for each axis that is kept, and then one for the values. */
typedef struct columns {
    size_t count;
    const char *names[RILL_MAX_AXES + 1];
    const reduce_variable *coordinates[RILL_MAX_AXES];
    uint64_t lengths[RILL_MAX_AXES];
    int widths[RILL_MAX_AXES + 1];
} columns;

static columns columns_of(const reduce_job *job) {
    const reduce_field *const field = &job->field;
    columns c = {0};
    for (size_t k = 0; k < field->data.rank; k++) {
        if (job->axes >> k & 1) continue;
        c.names[c.count] = reduce_axis_name(field, k);
        c.coordinates[c.count] = field->coordinates[k];
        c.lengths[c.count++] = field->data.dimensions[k].length;
    }
    c.names[c.count] = field->data.name;
    return c;
}

static cli_value number_at(const reduce_numbers *numbers, size_t i) {
    if (reduce_is_wide(numbers->kind))
        return cli_element(&(cli_column){.kind = numbers->kind, .values = numbers->data}, i);
    const double x = ((const double *)numbers->data)[i];
    if (isnan(x)) return (cli_value){.form = CLI_UNDEFINED};
    if (numbers->kind == RILL_F32 || numbers->kind == RILL_F64) return cli_real(x);
    const int64_t whole = (int64_t)x;
    return cli_element(&(cli_column){.kind = RILL_I64, .values = &whole}, 0);
}

static cli_value coordinate_at(const columns *c, size_t column, uint64_t index) {
    return c->coordinates[column] ? number_at(&c->coordinates[column]->values, index)
                                  : cli_count(index);
}

static cli_value cell_at(const reduce_job *job, const reduce_result *result, size_t i) {
    if (reduce_is_missing(result, i)) return (cli_value){.form = CLI_UNDEFINED};
    if (job->op == REDUCE_COUNT)
        return cli_count((uint64_t)((const double *)result->cells.data)[i]);
    reduce_numbers cells = result->cells;
    const bool own_values = job->op == REDUCE_MIN || job->op == REDUCE_MAX;
    if (own_values) cells.kind = job->kind;
    return number_at(&cells, i);
}

static void put(FILE *out, const cli_value *value, int width, bool csv, char after) {
    const char *const text = value->form != CLI_UNDEFINED ? value->text : csv ? "" : "_";
    for (int pad = width - (int)strlen(text); pad > 0; pad--) (void)putc_unlocked(' ', out);
    (void)fputs_unlocked(text, out);
    if (after) (void)putc_unlocked(after, out);
}

static void put_rows(FILE *out, const reduce_job *job, const reduce_result *result,
                     const columns *c, bool csv) {
    uint64_t index[RILL_MAX_AXES] = {0};
    cli_value shown[RILL_MAX_AXES];
    size_t changed = 0; /* the first column whose index has */
    for (size_t i = 0; i < result->cells.count && !ferror_unlocked(out); i++) {
        for (size_t k = 0; k < c->count; k++) {
            if (k >= changed) shown[k] = coordinate_at(c, k, index[k]);
            put(out, &shown[k], c->widths[k], csv, csv ? ',' : '\0');
        }
        const cli_value value = cell_at(job, result, i);
        /* Readers of CSV skip an empty line. */
        if (csv && !c->count && value.form == CLI_UNDEFINED) (void)fputs("\"\"", out);
        put(out, &value, c->widths[c->count], csv, '\n');
        for (changed = c->count; changed && (changed--, ++index[changed] == c->lengths[changed]);)
            index[changed] = 0;
    }
}

static int width_of(const reduce_job *job, const reduce_result *result, const columns *c,
                    size_t k) {
    size_t width = cli_quote_terminal(NULL, c->names[k]);
    const uint64_t n = k < c->count && result->cells.count ? c->lengths[k] : result->cells.count;
    for (size_t i = 0; i < n; i++) {
        const cli_value value = k < c->count ? coordinate_at(c, k, i) : cell_at(job, result, i);
        if (strlen(value.text) > width) width = strlen(value.text);
    }
    return (int)width + (k ? GAP : 0);
}

rill_status reduce_write_table(FILE *out, const reduce_job *job, reduce_result *result) {
    columns c = columns_of(job);
    for (size_t k = 0; k <= c.count; k++) {
        c.widths[k] = width_of(job, result, &c, k);
        (void)fprintf(out, "%*s", c.widths[k] - (int)cli_quote_terminal(NULL, c.names[k]), "");
        (void)cli_quote_terminal(out, c.names[k]);
    }
    (void)fputc('\n', out);
    put_rows(out, job, result, &c, false);
    return RILL_OK;
}

rill_status reduce_write_csv(FILE *out, const reduce_job *job, reduce_result *result) {
    const columns c = columns_of(job);
    for (size_t k = 0; k <= c.count; k++) {
        cli_quote_csv(out, c.names[k]);
        (void)fputc(k < c.count ? ',' : '\n', out);
    }
    put_rows(out, job, result, &c, true);
    return RILL_OK;
}

static void put_item(FILE *out, size_t i, cli_value value) {
    const char *const quote = value.form == CLI_NOT_FINITE ? "\"" : "";
    (void)fprintf(out, "%s%s%s%s", i ? ", " : "", quote,
                  value.form == CLI_UNDEFINED ? "null" : value.text, quote);
}

rill_status reduce_write_json(FILE *out, const reduce_job *job, reduce_result *result) {
    const columns c = columns_of(job);
    (void)fputs("{\"dimensions\": [", out);
    for (size_t k = 0; k < c.count; k++) {
        (void)fputs(k ? ", " : "", out);
        cli_quote_json(out, c.names[k]);
    }
    (void)fputs("], \"shape\": [", out);
    for (size_t k = 0; k < c.count; k++) put_item(out, k, cli_count(c.lengths[k]));
    (void)fputs("], \"coordinates\": [", out);
    for (size_t k = 0; k < c.count; k++) {
        (void)fprintf(out, "%s%s", k ? ", " : "", c.coordinates[k] ? "[" : "null");
        if (!c.coordinates[k]) continue;
        for (size_t i = 0; i < c.lengths[k]; i++) put_item(out, i, coordinate_at(&c, k, i));
        (void)fputc(']', out);
    }
    (void)fputs("], \"values\": [", out);
    for (size_t i = 0; i < result->cells.count; i++) put_item(out, i, cell_at(job, result, i));
    (void)fputs("]}\n", out);
    return RILL_OK;
}

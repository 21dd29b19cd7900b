#include "tool/options.h"
#include "tool/output.h"
#include "tool/quote.h"
#include "tool/units.h"

#include <inttypes.h>

enum { TYPE_SIZE = 16, WIDEST_NAME = 32 };

static const char *stored_type(const rill_dataset *d) {
    return d->stored == RILL_RECORD ? d->contents : rill_kind_name(d->stored);
}

static const char *type_text(const rill_dataset *d, char text[TYPE_SIZE]) {
    if (d->stored == d->decoded) return stored_type(d);
    (void)snprintf(text, TYPE_SIZE, "%s as %s", stored_type(d), rill_kind_name(d->decoded));
    return text;
}

static void print_cell(const char *text, size_t width) {
    (void)fputs("  ", stdout);
    for (size_t n = cli_quote_terminal(stdout, text); n < width; n++) (void)putchar(' ');
}

static void print_dimensions(const rill_dataset *d) {
    (void)fputs("  (", stdout);
    for (size_t k = 0; k < d->rank; k++) {
        const rill_dimension *const dimension = &d->dimensions[k];
        if (k) (void)fputs(", ", stdout);
        if (dimension->name) (void)cli_quote_terminal(stdout, dimension->name);
        (void)printf("%s%" PRIu64, dimension->name ? "=" : "", dimension->length);
    }
    (void)putchar(')');
}

static size_t widen(size_t width, const char *text) {
    const size_t own = cli_quote_terminal(NULL, text);
    return own > width && own <= WIDEST_NAME ? own : width;
}

static void print_table(const char *path, const char *format, const rill_dataset *const *all,
                        size_t n) {
    char type[TYPE_SIZE];
    size_t name_width = 0;
    size_t type_width = 0;
    for (size_t i = 0; i < n; i++) {
        name_width = widen(name_width, all[i]->name);
        type_width = widen(type_width, type_text(all[i], type));
    }
    (void)cli_quote_terminal(stdout, path);
    (void)printf(": %s\n", format);
    for (size_t i = 0; i < n; i++) {
        const rill_dataset *const d = all[i];
        if (*d->name) print_cell(d->name, name_width);
        print_cell(type_text(d, type), type_width);
        print_dimensions(d);
        if (cli_units_of(d)) print_cell(cli_units_of(d), 0);
        for (size_t k = 0; k < d->field_count; k++) {
            (void)fputs(k ? ", " : "  fields: ", stdout);
            (void)cli_quote_terminal(stdout, d->fields[k]);
        }
        (void)putchar('\n');
    }
}

static void print_member(const char *before, const char *text) {
    (void)fputs(before, stdout);
    cli_quote_json(stdout, text);
}

static void print_json_dataset(const char *before, const rill_dataset *d) {
    (void)fputs(before, stdout);
    print_member("{\"name\": ", d->name);
    print_member(", \"type\": ", stored_type(d));
    print_member(", \"decoded_type\": ", d->decoded ? rill_kind_name(d->decoded) : NULL);
    (void)fputs(", \"dimensions\": [", stdout);
    for (size_t k = 0; k < d->rank; k++) print_member(k ? ", " : "", d->dimensions[k].name);
    (void)fputs("], \"shape\": [", stdout);
    for (size_t k = 0; k < d->rank; k++)
        (void)printf("%s%" PRIu64, k ? ", " : "", d->dimensions[k].length);
    print_member("], \"units\": ", cli_units_of(d));
    (void)fputs(", \"fields\": [", stdout);
    for (size_t k = 0; k < d->field_count; k++) print_member(k ? ", " : "", d->fields[k]);
    (void)fputs("]}", stdout);
}

static void print_json(const char *path, const char *format, const rill_dataset *const *all,
                       size_t n) {
    print_member("{\"path\": ", path);
    print_member(", \"format\": ", format);
    (void)fputs(", \"variables\": [", stdout);
    for (size_t i = 0; i < n; i++) print_json_dataset(i ? ", " : "", all[i]);
    (void)fputs("]}", stdout);
}

/* A file that cannot be read is reported, and the others are still listed. */
static int run(const cli_options *options) {
    const rill_dataset_options reading = cli_dataset_options(options);
    int outcome = CLI_SUCCESS;
    size_t listed = 0;
    for (size_t i = 0; i < options->operand_count && outcome != CLI_WRONG_CALL; i++) {
        const char *const path = options->operands[i];
        rill_catalog *catalog;
        const rill_dataset *const *all = NULL;
        size_t n = 0;
        rill_status status = rill_catalog_open(path, &reading, &catalog);
        if (!status) status = rill_catalog_list(catalog, &all, &n);
        if (status) {
            outcome = cli_library_failure(status);
        } else {
            if (options->json) (void)fputs(listed++ ? ", " : "{\"files\": [", stdout);
            (options->json ? print_json : print_table)(path, rill_catalog_format_name(catalog), all,
                                                       n);
        }
        rill_catalog_close(catalog);
    }
    if (listed) (void)puts("]}");
    return outcome;
}

const cli_command cli_ls = {
    .name = "ls",
    .summary = "the variables in files, with their types, dimensions and units",
    .description =
        "Lists the variables of each file: the name that --dataset takes, the type, the\n"
        "dimensions and the units. It reads no values.\n",
    .operands = "FILE...",
    .options = CLI_OPTIONS_RAW | CLI_OPTIONS_JSON,
    .since = CLI_0_2,
    .run = run,
};

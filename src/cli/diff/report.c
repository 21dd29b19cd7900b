#include "cli/diff/report.h"

#include "tool/output.h"
#include "tool/positions.h"
#include "tool/quote.h"

#include <inttypes.h>
#include <math.h>

const char *diff_contents(const rill_dataset *dataset) {
    return dataset->stored == RILL_RECORD ? dataset->contents : "numbers";
}

const char *diff_name(const diff_variable pair[2]) {
    const rill_dataset *const a = pair[0].dataset;
    return a && (*a->name || !pair[1].dataset) ? a->name : pair[1].dataset->name;
}

/* Undefined if it is missing. */
static cli_value value_of(diff_cell cell) {
    if (cell.state == DIFF_MISSING) return (cli_value){.form = CLI_UNDEFINED};
    return cli_element(&(cli_column){.kind = cell.kind, .values = &cell.number}, 0);
}

static void print_shape(const rill_dataset *d) {
    (void)putchar('[');
    for (size_t k = 0; k < d->rank; k++)
        (void)printf("%s%" PRIu64, k ? ", " : "", d->dimensions[k].length);
    (void)putchar(']');
}

static void print_names(const rill_dataset *d, bool json) {
    (void)putchar(json ? '[' : '(');
    for (size_t k = 0; k < d->rank; k++) {
        const char *const name = d->dimensions[k].name;
        if (k) (void)fputs(", ", stdout);
        if (json)
            cli_quote_json(stdout, name);
        else
            (void)cli_quote_terminal(stdout, name ? name : "_");
    }
    (void)putchar(json ? ']' : ')');
}

/* Only a dataset that has been read has cells that differ, so its rank is within the limit. */
static void print_first(const diff_finding *f) {
    const rill_dataset *const d = f->pair[0].dataset;
    uint64_t shape[RILL_SLICE_MAX_ITEMS];
    for (size_t k = 0; k < d->rank; k++) shape[k] = d->dimensions[k].length;
    cli_file file = {.shape = shape, .rank = d->rank, .size = diff_size(d)};
    cli_print_coordinates(&(cli_files){.items = &file, .count = 1}, f->tally.first);
}

static void print_text_values(const diff_finding *f) {
    const diff_tally *const t = &f->tally;
    (void)printf("%" PRIu64 " of %" PRIu64 " cells differ%s, first at ", t->count,
                 diff_size(f->pair[0].dataset), t->count == 1 ? "s" : "");
    print_first(f);
    for (size_t i = 0; i < 2; i++) {
        const cli_value value = value_of(t->cells[i]);
        (void)printf("%s%s", i ? " and " : ": ", value.form ? value.text : "missing");
    }
    if (!t->numbers) return;
    const cli_value absolute = cli_real(t->absolute);
    const cli_value relative = cli_real(t->relative);
    (void)printf("; greatest difference %s, relative %s", absolute.text, relative.text);
}

void diff_print_text(const diff_finding *f) {
    const rill_dataset *const a = f->pair[0].dataset;
    const rill_dataset *const b = f->pair[1].dataset;
    const char *const name = diff_name(f->pair);
    (void)cli_quote_terminal(stdout, name);
    if (*name && f->field) (void)putchar('.');
    if (f->field) (void)cli_quote_terminal(stdout, f->field);
    if (*name || f->field) (void)fputs(": ", stdout);
    switch (f->sort) {
    case DIFF_ABSENT:
        (void)fputs("only in ", stdout);
        (void)cli_quote_terminal(stdout, f->pair[!a].path);
        break;
    case DIFF_CONTENTS:
        (void)printf("the contents differ: %s and %s", diff_contents(a), diff_contents(b));
        break;
    case DIFF_SHAPE:
        (void)fputs("the shapes differ: ", stdout);
        print_shape(a);
        (void)fputs(" and ", stdout);
        print_shape(b);
        break;
    case DIFF_ORDER:
        (void)fputs("the dimensions differ in order: ", stdout);
        print_names(a, false);
        (void)fputs(" and ", stdout);
        print_names(b, false);
        break;
    case DIFF_VALUES: print_text_values(f); break;
    }
    (void)putchar('\n');
}

static void print_member(const char *before, cli_value value) {
    (void)fputs(before, stdout);
    cli_print_json_value(value);
}

static void print_json_values(const diff_finding *f) {
    const diff_tally *const t = &f->tally;
    print_member("\"values\", \"cells\": ", cli_count(diff_size(f->pair[0].dataset)));
    print_member(", \"count\": ", cli_count(t->count));
    print_member(", \"first_position\": ", cli_count(t->first));
    (void)fputs(", \"first_coordinates\": ", stdout);
    print_first(f);
    print_member(", \"first_values\": [", value_of(t->cells[0]));
    print_member(", ", value_of(t->cells[1]));
    print_member("], \"max_absolute\": ", cli_if(t->numbers, cli_real(t->absolute)));
    print_member(", \"max_relative\": ", cli_if(t->numbers, cli_real(t->relative)));
}

void diff_print_json(const diff_finding *f) {
    const rill_dataset *const a = f->pair[0].dataset;
    const rill_dataset *const b = f->pair[1].dataset;
    (void)fputs("{\"name\": ", stdout);
    cli_quote_json(stdout, diff_name(f->pair));
    (void)fputs(", \"field\": ", stdout);
    cli_quote_json(stdout, f->field);
    (void)fputs(", \"difference\": ", stdout);
    switch (f->sort) {
    case DIFF_ABSENT:
        (void)fputs("\"absent\", \"only_in\": ", stdout);
        cli_quote_json(stdout, f->pair[!a].path);
        break;
    case DIFF_CONTENTS:
        (void)printf("\"contents\", \"contents\": [\"%s\", \"%s\"]", diff_contents(a),
                     diff_contents(b));
        break;
    case DIFF_SHAPE:
        (void)fputs("\"shape\", \"shapes\": [", stdout);
        print_shape(a);
        (void)fputs(", ", stdout);
        print_shape(b);
        (void)putchar(']');
        break;
    case DIFF_ORDER:
        (void)fputs("\"order\", \"dimensions\": [", stdout);
        print_names(a, true);
        (void)fputs(", ", stdout);
        print_names(b, true);
        (void)putchar(']');
        break;
    case DIFF_VALUES: print_json_values(f); break;
    }
    (void)putchar('}');
}

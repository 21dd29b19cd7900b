/* rill diff: which variables belong together, and the verdict. */
#include "cli/diff/report.h"
#include "tool/formats.h"
#include "tool/options.h"
#include "tool/output.h"
#include "tool/units.h"

#include <ctype.h>
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SAME, DIFFERENT, TROUBLE }; /* the exit statuses, as cmp's */

typedef struct job {
    const cli_options *options;
    diff_rules rules;
    diff_variable files[2];
    size_t findings;
    bool failed;
    bool partial; /* some contents could not be compared */
} job;

static bool succeeds(job *j, rill_status status) {
    if (status) (void)cli_library_failure(status);
    j->failed |= status != RILL_OK;
    return status == RILL_OK;
}

static void report(job *j, const diff_finding *finding) {
    if (j->options->json && j->findings) (void)fputs(", ", stdout);
    (j->options->json ? diff_print_json : diff_print_text)(finding);
    j->findings++;
}

static void pass_over(job *j, const diff_variable pair[2], const char *contents) {
    const char *const name = diff_name(pair);
    j->partial = true;
    if (j->options->skip_unsupported) return;
    (void)cli_library_failure(
        rill_fail(RILL_ERR_TYPE, "%s: cannot compare %s; --skip-unsupported passes over them",
                  *name ? name : pair[0].path, contents));
}

static bool same_shape(const rill_dataset *a, const rill_dataset *b) {
    bool same = a->rank == b->rank;
    for (size_t k = 0; same && k < a->rank; k++)
        same = a->dimensions[k].length == b->dimensions[k].length;
    return same;
}

static bool same_name(const rill_dimension *a, const rill_dimension *b) {
    return a->name && b->name && strcmp(a->name, b->name) == 0;
}

/* As (lat, lon) and (lon, lat), whose lengths may be equal. */
static bool transposed(const rill_dataset *a, const rill_dataset *b) {
    for (size_t k = 0; k < a->rank; k++)
        for (size_t i = 0; i < b->rank && !same_name(&a->dimensions[k], &b->dimensions[k]); i++)
            if (same_name(&a->dimensions[k], &b->dimensions[i]) &&
                !same_name(&a->dimensions[i], &b->dimensions[i]))
                return true;
    return false;
}

static bool holds(const rill_dataset *dataset, const char *contents) {
    return strcmp(diff_contents(dataset), contents) == 0;
}

/* Reports what shows without reading any values. */
static bool alike(job *j, const diff_variable pair[2], const char *field) {
    const rill_dataset *const a = pair[0].dataset;
    const rill_dataset *const b = pair[1].dataset;
    const diff_sort sort = !a || !b                      ? DIFF_ABSENT
                           : !holds(a, diff_contents(b)) ? DIFF_CONTENTS
                           : !same_shape(a, b)           ? DIFF_SHAPE
                           : transposed(a, b)            ? DIFF_ORDER
                                                         : DIFF_VALUES;
    if (sort != DIFF_VALUES) report(j, &(diff_finding){.sort = sort, .pair = pair, .field = field});
    return sort == DIFF_VALUES;
}

static void warn_of_attribute(const diff_variable pair[2], const char *name, const char *plural) {
    const rill_attribute *const a = rill_dataset_attribute(pair[0].dataset, name);
    const rill_attribute *const b = rill_dataset_attribute(pair[1].dataset, name);
    if (a && b && a->text && b->text && *a->text && *b->text && cli_units_differ(a->text, b->text))
        (void)cli_library_failure(
            rill_fail(RILL_ERR_FORMAT, "%s: the %s differ: %s is in '%s' and %s in '%s'",
                      diff_name(pair), plural, pair[0].path, a->text, pair[1].path, b->text));
}

static void compare_values(job *j, const diff_variable pair[2], const char *field) {
    const rill_dataset *const a = pair[0].dataset;
    warn_of_attribute(pair, "units", "units");
    warn_of_attribute(pair, "calendar", "calendars");
    diff_finding found = {.sort = DIFF_VALUES, .pair = pair, .field = field};
    if (!holds(a, "numbers") && !holds(a, "characters")) {
        if (diff_size(a)) pass_over(j, pair, diff_contents(a));
    } else if (succeeds(j, diff_compare(pair, &j->rules, &found.tally)) && found.tally.count) {
        report(j, &found);
    }
}

static bool has_field(const rill_dataset *dataset, const char *field) {
    for (size_t i = 0; i < dataset->field_count; i++)
        if (strcmp(dataset->fields[i], field) == 0) return true;
    return false;
}

static void compare_field(job *j, const diff_variable records[2], const char *field) {
    diff_variable pair[] = {records[0], records[1]};
    for (size_t i = 0; i < 2; i++) {
        const rill_dataset *const whole = records[i].dataset;
        pair[i].dataset = NULL;
        if (has_field(whole, field) &&
            !succeeds(j, rill_catalog_find(pair[i].catalog, whole->name, field, &pair[i].dataset)))
            return;
    }
    if (alike(j, pair, field)) compare_values(j, pair, field);
}

static void compare_records(job *j, const diff_variable pair[2]) {
    const rill_dataset *const a = pair[0].dataset;
    const rill_dataset *const b = pair[1].dataset;
    for (size_t i = 0; i < a->field_count; i++) compare_field(j, pair, a->fields[i]);
    for (size_t i = 0; i < b->field_count; i++)
        if (!has_field(a, b->fields[i])) compare_field(j, pair, b->fields[i]);
    if (diff_size(a) && (a->has_other_fields || b->has_other_fields))
        pass_over(j, pair, "the members that are not numbers");
}

static void compare(job *j, const rill_dataset *a, const rill_dataset *b) {
    diff_variable pair[] = {j->files[0], j->files[1]};
    const char *const field = j->options->file.field;
    pair[0].dataset = a;
    pair[1].dataset = b;
    if (!alike(j, pair, field)) return;
    if (!field && holds(a, "records"))
        compare_records(j, pair);
    else
        compare_values(j, pair, field);
}

static int by_name(const void *a, const void *b) {
    return strcmp((*(const rill_dataset *const *)a)->name, (*(const rill_dataset *const *)b)->name);
}

/* *out ends in a null, and is the caller's to free. */
static rill_status list_by_name(rill_catalog *catalog, const rill_dataset ***out) {
    const rill_dataset *const *all;
    size_t n;
    const rill_status status = rill_catalog_list(catalog, &all, &n);
    if (status) return status;
    if (!(*out = calloc(n + 1, sizeof(rill_dataset *))))
        return rill_fail(RILL_ERR_NO_MEMORY, "out of memory");
    for (size_t i = 0; i < n; i++) (*out)[i] = all[i];
    qsort(*out, n, sizeof(rill_dataset *), by_name);
    return RILL_OK;
}

static void compare_all(job *j) {
    const rill_dataset **lists[2] = {0};
    if (succeeds(j, list_by_name(j->files[0].catalog, &lists[0])) &&
        succeeds(j, list_by_name(j->files[1].catalog, &lists[1])) && lists[0] && lists[1])
        for (const rill_dataset **a = lists[0], **b = lists[1]; *a || *b;) {
            const int order = !*a ? 1 : !*b ? -1 : by_name(a, b);
            const rill_dataset *const first = order <= 0 ? *a++ : NULL;
            compare(j, first, order >= 0 ? *b++ : NULL);
        }
    free(lists[0]);
    free(lists[1]);
}

/* The named variable, or else each file's only one. A file without names has just that. */
static void compare_one(job *j) {
    const char *const name = j->options->dataset;
    const rill_dataset *found[2];
    for (size_t i = 0; i < 2; i++) {
        rill_catalog *const catalog = j->files[i].catalog;
        if (!succeeds(j, rill_catalog_find(catalog, cli_is_nameless(catalog) ? NULL : name,
                                           j->options->file.field, &found[i])))
            return;
    }
    size_t lacking = 0;
    for (size_t i = 0; i < 2; i++) lacking += !found[i] || !*found[i]->name;
    if (name && lacking == 2)
        (void)succeeds(j, rill_fail(RILL_ERR_TYPE, "neither file has a dataset '%s'", name));
    else
        compare(j, found[0], found[1]);
}

static bool parse_bound(const char **text, double *out) {
    char *end;
    *out = strtod(*text, &end);
    const bool valid = end != *text && isfinite(*out) && *out >= 0;
    *text = end + strspn(end, " \t");
    return valid;
}

static bool parse_tolerance(const char *text, diff_rules *out) {
    if (!parse_bound(&text, &out->relative)) return false;
    if (*text != ',') return !*text;
    text++;
    if (text[0] == '0' && isdigit((unsigned char)text[1])) return false; /* 0,001 means 0.001 */
    return parse_bound(&text, &out->absolute) && !*text;
}

static int compare_files(job *j) {
    const cli_options *const o = j->options;
    if (o->json) (void)fputs("{\"differences\": [", stdout);
    if (o->dataset || o->file.field || cli_is_nameless(j->files[0].catalog) ||
        cli_is_nameless(j->files[1].catalog))
        compare_one(j);
    else
        compare_all(j);
    const bool complete = !j->failed && !j->partial;
    const bool enough = complete || (!j->failed && o->skip_unsupported);
    if (o->json)
        (void)printf("], \"complete\": %s, \"same\": %s}\n", complete ? "true" : "false",
                     j->findings ? "false"
                     : enough    ? "true"
                                 : "null");
    return j->failed ? TROUBLE : j->findings ? DIFFERENT : enough ? SAME : TROUBLE;
}

static int run(const cli_options *options) {
    job j = {.options = options,
             .rules = {.threads = options->threads ? options->threads : omp_get_max_threads(),
                       .tolerant = options->tolerance,
                       .raw = options->no_decode}};
    if (options->operand_count != 2)
        return cli_wrong_call(options->command, "diff takes two files, not %zu",
                              options->operand_count);
    if (options->tolerance && !parse_tolerance(options->tolerance, &j.rules))
        return cli_wrong_call(options->command,
                              "--tolerance takes REL or REL,ABS, such as 1e-9,1e-12, not '%s'",
                              options->tolerance);
    const rill_dataset_options reading = cli_dataset_options(options);
    for (size_t i = 0; i < 2 && !j.failed; i++) {
        j.files[i].path = options->operands[i];
        (void)succeeds(&j, rill_catalog_open(j.files[i].path, &reading, &j.files[i].catalog));
    }
    const int verdict = j.failed ? TROUBLE : compare_files(&j);
    rill_catalog_close(j.files[0].catalog);
    rill_catalog_close(j.files[1].catalog);
    return cli_finish(CLI_SUCCESS) == CLI_SUCCESS ? verdict : TROUBLE;
}

const cli_command cli_diff = {
    .name = "diff",
    .summary = "whether two files hold the same values, and where they do not",
    .description =
        "Compares the shape, missing cells and decoded values of every variable, exactly\n"
        "unless --tolerance is given. All NaNs are equal. Prints a line for each variable\n"
        "that differs, or that only one file has. Exit status: 0 if they are the same,\n"
        "1 if they differ, 2 for a failure or if contents could not be compared.\n",
    .operands = "A B",
    .options = CLI_OPTIONS_DIFF | CLI_OPTIONS_DATASET | CLI_OPTIONS_RAW | CLI_OPTIONS_THREADS |
               CLI_OPTIONS_JSON,
    .since = CLI_0_2,
    .run = run,
};

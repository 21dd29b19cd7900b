#include "tool/opening.h"

#include "base/text.h"
#include "tool/deal.h"
#include "tool/formats.h"
#include "tool/output.h"
#include "tool/ranks.h"
#include "tool/units.h"

bool cli_compares_ranks(const cli_options *options) {
    return cli_rank_count() > 1 && !options->ignore_times;
}

rill_status cli_input_note(cli_input *input, const char *path) {
    const bool wanted = input->options->save || cli_compares_ranks(input->options);
    return wanted ? cli_notes_add(&input->notes, path) : RILL_OK;
}

typedef struct opening {
    cli_input *input;
    size_t next; /* the first operand that has not been visited */
    FILE *lines;
} opening;

static rill_status refuse_dataset(const char *path) {
    return rill_fail(RILL_ERR_ARGUMENT,
                     "%s: is not read as HDF5 or netCDF, so --dataset does not apply", path);
}

static rill_status visit(void *context, size_t file, rill_catalog *catalog,
                         const rill_dataset *dataset) {
    opening *const o = context;
    const cli_reading *const reading = &o->input->reading;
    const char *const path = o->input->options->operands[o->next++];
    (void)file;
    if (!dataset && cli_is_nameless(catalog)) return refuse_dataset(path);
    cli_files_describe(o->lines, path, dataset);
    const rill_status status = o->input->own_files ? RILL_OK : cli_input_note(o->input, path);
    if (status || !reading->visit) return status;
    return reading->visit(reading->context, o->next - 1, catalog, dataset);
}

/* If the stream failed because this operand lacks the dataset, adds what the user can do. */
static void advise(rill_stream *s, const cli_options *options, size_t operand) {
    if (rill_stream_status(s) != RILL_ERR_TYPE || !options->dataset ||
        operand == options->operand_count)
        return;
    const rill_dataset_options o = cli_dataset_options(options);
    const char *const path = options->operands[operand];
    rill_catalog *catalog;
    const rill_dataset *dataset;
    const bool absent = !rill_catalog_open(path, &o, &catalog) &&
                        !rill_catalog_find(catalog, o.dataset, NULL, &dataset) && !dataset;
    const bool nameless = absent && cli_is_nameless(catalog);
    rill_catalog_close(catalog);
    if (!nameless && !(absent && options->operand_count > 1)) return;
    const rill_status status = rill_stream_status(s);
    rill_stream advised = rill_empty(RILL_TYPE(double));
    rill_stream_fail(&advised, nameless
                                   ? refuse_dataset(path)
                                   : rill_fail(status, "%s; --skip-absent passes over such files",
                                               rill_last_error()));
    rill_close(s);
    *s = advised;
}

static rill_status list_files(const cli_input *input, const char *lines, cli_files *out) {
    rill_status status = rill_stream_status(&input->values);
    if (!status && !lines) status = rill_fail(RILL_ERR_NO_MEMORY, "out of memory");
    if (!input->own_files) return status ? status : cli_files_parse(lines, out);
    char *all;
    size_t size;
    status = cli_ranks_gather(status, lines, lines ? strlen(lines) : 0, &all, &size);
    if (!status) status = cli_files_parse(all, out);
    free(all);
    return status;
}

static rill_status compare_units(const cli_files *files, const char *const *paths,
                                 const char *advice) {
    size_t first = 0;
    while (first < files->count && !files->items[first].units) first++;
    for (size_t i = first; i < files->count; i++)
        if (cli_units_differ(files->items[first].units, files->items[i].units))
            return rill_fail(RILL_ERR_FORMAT, "the units differ: %s is in '%s' and %s in '%s'; %s",
                             paths[first], files->items[first].units, paths[i],
                             files->items[i].units, advice);
    return RILL_OK;
}

/* Without --dataset each file gives its only variable, so tas*.nc takes in tasmax. */
static void tell_variables(const cli_files *files, const char *const *paths) {
    size_t first = 0;
    while (first < files->count && !files->items[first].variable) first++;
    for (size_t i = first; i < files->count; i++) {
        const char *const a = files->items[first].variable;
        const char *const b = files->items[i].variable;
        if (!b || strcasecmp(a, b) == 0) continue;
        (void)cli_library_failure(
            rill_fail(RILL_ERR_FORMAT,
                      "the variables differ: %s holds '%s' and %s '%s'; their values are pooled",
                      paths[first], a, paths[i], b));
        return;
    }
}

static void tell_applied(uint32_t applied) {
    if (applied & RILL_CF_UNUSABLE)
        (void)fputs("rill: passed over a CF attribute that is text or has the wrong length\n",
                    stderr);
    if (!(applied & ~(uint32_t)RILL_CF_UNUSABLE)) return;
    (void)fprintf(
        stderr,
        "rill: applied the CF attributes for%s%s%s%s; --no-decode reads the stored values\n",
        applied & RILL_CF_UNSIGNED ? " [unsigned]" : "",
        applied & RILL_CF_FILL ? " [fill value]" : "",
        applied & RILL_CF_RANGE ? " [valid range]" : "",
        applied & RILL_CF_SCALE ? " [scale and offset]" : "");
}

/* It speaks once, though a command may open its files twice. */
static rill_status review(const cli_input *input, const cli_files *files, uint32_t applied) {
    static bool told;
    const cli_options *const options = input->options;
    const bool strict = input->reading.one_unit;
    const rill_status mixed = options->ignore_units
                                  ? RILL_OK
                                  : compare_units(files, options->operands,
                                                  strict ? "convert one, or give --ignore-units"
                                                         : "their values are pooled unconverted");
    if (mixed && strict) return mixed;
    if (mixed && !told) (void)cli_library_failure(mixed);
    if (!mixed && !told) tell_variables(files, options->operands);
    if (!told) tell_applied(input->reading.quiet ? applied & RILL_CF_UNUSABLE : applied);
    told = true;
    return RILL_OK;
}

void cli_open_files(cli_input *input, cli_files *files) {
    const cli_options *const options = input->options;
    rill_stream *const s = &input->values;
    rill_dataset_options o = cli_dataset_options(options);
    o.renumber = input->reading.renumber;
    cli_deal deal;
    input->own_files = cli_deal_files(options->operands, options->operand_count, &o, &deal);
    if (!input->own_files) deal = (cli_deal){.count = options->operand_count};
    rill_text text;
    opening opened = {input, deal.first, rill_text_open(&text)};
    uint32_t applied = 0;
    o.least_kind = deal.kind;
    o.first_position = deal.first_position;
    o.applied = &applied;
    o.dropped = &input->masked;
    o.visit = visit;
    o.context = &opened;
    if (opened.lines) {
        *s = rill_of_datasets(options->operands + deal.first, deal.count, &o);
    } else {
        *s = rill_empty(RILL_TYPE(double));
        rill_stream_fail(s, rill_fail(RILL_ERR_NO_MEMORY, "out of memory"));
    }
    char *const lines = opened.lines ? rill_text_close(&text, opened.lines) : NULL;
    advise(s, options, opened.next);
    rill_status status = list_files(input, lines, files);
    free(lines);
    if (!status) status = review(input, files, applied | deal.applied);
    rill_stream_fail(s, status);
    if (options->shards) rill_shard(s, options->shard, options->shards);
    if (!input->own_files) cli_ranks_shard(s, options->operands, options->operand_count);
}

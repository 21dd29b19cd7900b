#include "tool/options.h"

#include "tool/formats.h"
#include "tool/output.h"
#include "tool/parser.h"
#include "tool/ranks.h"

#include <getopt.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    FIELD,
    DTYPE,
    SLICE,
    WHERE,
    BINS,
    RANGE,
    AT,
    COUNT,
    SMALLEST,
    DATASET,
    NO_DECODE,
    OFFSET,
    SKIP_ABSENT,
    LOG,
    TOLERANCE,
    SKIP_UNSUPPORTED,
    OVER,
    OP,
    WEIGHTS,
    EXTENT,
    IGNORE_UNITS,
    IGNORE_GRID,
    ALLOW_REPEATS,
    IGNORE_TIMES,
    OUTPUT,
    SHARD,
    SAVE,
    THREADS,
    JSON,
    SHOW_HELP,
    SHOW_VERSION,
    FIRST_OWN
};

static const struct known_option {
    cli_option option;
    int code;
    unsigned group; /* 0 if every command takes it */
} known[] = {
    {{"bins", "N", "use N bins (default: 10)", CLI_0_1}, BINS, CLI_OPTIONS_HIST},
    {{"range", "LO:HI", "span this range (default: that of the finite values)", CLI_0_1},
     RANGE,
     CLI_OPTIONS_HIST},
    {{"log", NULL, "give the bins equal ratios instead of equal widths", CLI_0_2},
     LOG,
     CLI_OPTIONS_HIST},
    {{"over", "DIM,...", "reduce these dimensions: names, or numbers from 0", CLI_0_2},
     OVER,
     CLI_OPTIONS_REDUCE},
    {{"op", "OP", "mean (default), sum, min, max, count, variance or stddev", CLI_0_2},
     OP,
     CLI_OPTIONS_REDUCE},
    {{"weights", "NAME", "weight by this variable, or by FILE:NAME", CLI_0_2},
     WEIGHTS,
     CLI_OPTIONS_REDUCE},
    {{"extent", NULL, "weight by the cells' lengths, and latitudes by area", CLI_0_2},
     EXTENT,
     CLI_OPTIONS_REDUCE},
    {{"ignore-units", NULL, "join files whose units differ", CLI_0_2},
     IGNORE_UNITS,
     CLI_OPTIONS_REDUCE},
    {{"ignore-grid", NULL, "use weights whose coordinates are not the data's", CLI_0_2},
     IGNORE_GRID,
     CLI_OPTIONS_REDUCE},
    {{"allow-repeats", NULL, "join files that repeat a file, or cells other than times", CLI_0_2},
     ALLOW_REPEATS,
     CLI_OPTIONS_REDUCE},
    {{"ignore-times", NULL, "go on though a file's modification time has changed", CLI_0_2},
     IGNORE_TIMES,
     CLI_OPTIONS_TIMES},
    {{"output", "FILE", "or -o: write a reduction to a .nc, .npy or .csv file", CLI_0_2},
     OUTPUT,
     CLI_OPTIONS_OUTPUT},
    {{"tolerance", "REL[,ABS]", "let a and b differ by ABS + REL * max(|a|, |b|)", CLI_0_2},
     TOLERANCE,
     CLI_OPTIONS_DIFF},
    {{"skip-unsupported", NULL, "compare only the shapes of strings and the like", CLI_0_2},
     SKIP_UNSUPPORTED,
     CLI_OPTIONS_DIFF},
    {{"at", "Q,Q,...", "fractions from 0 to 1 (default: 0.25,0.5,0.75)", CLI_0_1},
     AT,
     CLI_OPTIONS_QUANTILE},
    {{"count", "K", "print K values (default: 10)", CLI_0_1}, COUNT, CLI_OPTIONS_TOP},
    {{"smallest", NULL, "print the smallest instead, from the smallest up", CLI_0_1},
     SMALLEST,
     CLI_OPTIONS_TOP},
    {{"slice", "SPEC", "read this part of each file, as in NumPy: '0, ..., 2:-2'", CLI_0_1},
     SLICE,
     CLI_OPTIONS_FILES},
    {{"where", "LO:HI", "use only values from LO to HI; either may be left out", CLI_0_1},
     WHERE,
     CLI_OPTIONS_FILES},
    {{"field", "NAME", "read this field of a structured array (a.b if nested)", CLI_0_1},
     FIELD,
     CLI_OPTIONS_DATASET},
    {{"dtype", "TYPE", "read raw files of this type: f64, int32, '>i2', ...", CLI_0_1},
     DTYPE,
     CLI_OPTIONS_RAW},
    {{"offset", "BYTES", "skip a header of this size in each raw file", CLI_0_2},
     OFFSET,
     CLI_OPTIONS_RAW},
    {{"dataset", "PATH", "read this netCDF variable or HDF5 dataset", CLI_0_1},
     DATASET,
     CLI_OPTIONS_DATASET},
    {{"skip-absent", NULL, "pass over the files that lack it", CLI_0_2},
     SKIP_ABSENT,
     CLI_OPTIONS_FILES},
    {{"no-decode", NULL, "leave the CF attributes (fill, scale) unapplied", CLI_0_1},
     NO_DECODE,
     CLI_OPTIONS_DATASET},
    {{"shard", "K/N", "read only part K of N, counted from 0", CLI_0_1}, SHARD, CLI_OPTIONS_PARTS},
    {{"save", "PART", "save the result for 'rill merge', and print nothing", CLI_0_1},
     SAVE,
     CLI_OPTIONS_PARTS},
    {{"threads", "N", "use at most N threads (default: all)", CLI_0_1},
     THREADS,
     CLI_OPTIONS_THREADS},
    {{"json", NULL, "print one JSON object", CLI_0_1}, JSON, CLI_OPTIONS_JSON},
    {{"help", NULL, "print this help", CLI_0_1}, SHOW_HELP, 0},
    {{"version", NULL, "print the version", CLI_0_1}, SHOW_VERSION, 0},
};

enum { KNOWN_COUNT = sizeof known / sizeof known[0] };

static bool takes(const cli_command *command, const struct known_option *option) {
    if (cli_has_ranks && option->group == CLI_OPTIONS_PARTS) return false;
    if (cli_has_ranks && option->group == CLI_OPTIONS_TIMES)
        return command->options & CLI_OPTIONS_PARTS;
    return !option->group || (command->options & option->group);
}

_Static_assert(KNOWN_COUNT + CLI_MOST_OWN <= CLI_MOST_OPTIONS, "a command may take them all");

/* A command's options, in the order of its help. */
typedef struct listing {
    const cli_option *options[CLI_MOST_OPTIONS];
    size_t count;
    int codes[CLI_MOST_OPTIONS];
} listing;

static void list_options(const cli_command *command, listing *out) {
    out->count = 0;
    for (int i = 0; command->own && command->own[i].name; i++) {
        out->options[out->count] = &command->own[i];
        out->codes[out->count++] = FIRST_OWN + i;
    }
    for (const struct known_option *o = known; o < known + KNOWN_COUNT; o++) {
        if (!takes(command, o)) continue;
        out->options[out->count] = &o->option;
        out->codes[out->count++] = o->code;
    }
}

void cli_print_help(const cli_command *command) {
    (void)printf("Usage: rill %s [OPTION]...%s%s\n\n%s\nOptions:\n", command->name,
                 command->operands ? " " : "", command->operands ? command->operands : "",
                 command->description);
    const int width = command->own ? 17 : 14;
    listing list;
    list_options(command, &list);
    for (size_t i = 0; i < list.count; i++) {
        const cli_option *const o = list.options[i];
        if (!o->help) continue;
        char label[32];
        if (snprintf(label, sizeof label, "--%s%s%s", o->name, o->value ? " " : "",
                     o->value ? o->value : "") > width)
            (void)printf("  %s\n  %*s %s\n", label, width, "", o->help);
        else
            (void)printf("  %-*s %s\n", width, label, o->help);
    }
    if (command->options & CLI_OPTIONS_RAW) (void)printf("\nFormats: %s.\n", cli_format_names);
}

static int parse_count(const cli_command *command, const char *name, size_t most, size_t *out) {
    char *end;
    const long long n = strtoll(optarg, &end, 10);
    if (*end || n < 1 || (unsigned long long)n > most)
        return cli_wrong_call(command, "--%s takes a number from 1 to %zu, not '%s'", name, most,
                              optarg);
    *out = (size_t)n;
    return CLI_SUCCESS;
}

static int parse_threads(const cli_command *command, int *out) {
    size_t n = 0;
    const int status = parse_count(command, "threads", RILL_MAX_THREADS, &n);
    *out = (int)n;
    return status;
}

static int parse_offset(const cli_command *command, uint64_t *out) {
    char *end;
    const long long n = strtoll(optarg, &end, 10);
    if (end == optarg || *end || n < 0 || n == LLONG_MAX)
        return cli_wrong_call(command, "--offset takes a number of bytes, such as 512, not '%s'",
                              optarg);
    *out = (uint64_t)n;
    return CLI_SUCCESS;
}

static int parse_shard(const cli_command *command, cli_options *out) {
    char *slash;
    char *end = NULL;
    const long long k = strtoll(optarg, &slash, 10);
    const long long n = slash != optarg && *slash == '/' ? strtoll(slash + 1, &end, 10) : 0;
    if (!end || *end || k < 0 || k >= n || n == LLONG_MAX)
        return cli_wrong_call(command, "--shard takes K/N, with K from 0 to N - 1, not '%s'",
                              optarg);
    out->shard = (uint64_t)k;
    out->shards = (uint64_t)n;
    return CLI_SUCCESS;
}

static int parse_interval(const cli_command *command, const char *name, cli_interval *out) {
    const char *fault = cli_interval_parse(optarg, out);
    return fault ? cli_wrong_call(command, "--%s %s, not '%s'", name, fault, optarg) : CLI_SUCCESS;
}

static int parse_range(const cli_command *command, cli_interval *out) {
    const int status = parse_interval(command, "range", out);
    if (status != CLI_SUCCESS || (out->low < INFINITY && out->high > -INFINITY)) return status;
    return cli_wrong_call(command, "--range needs finite values within it, unlike '%s'", optarg);
}

static int parse_slice(const cli_command *command, const char **out) {
    rill_slice slice;
    *out = optarg;
    if (rill_slice_parse(optarg, &slice) == RILL_OK) return CLI_SUCCESS;
    return cli_wrong_call(command, "--slice: %s", rill_last_error());
}

/* To NumPy these two names mean 8 bytes, and any file of those also reads as 8-bit values. */
static void warn_if_ambiguous(const char *dtype) {
    if (!dtype || (strcmp(dtype, "i8") != 0 && strcmp(dtype, "u8") != 0)) return;
    const char *name = dtype[0] == 'u' ? "uint" : "int";
    (void)fprintf(stderr, "rill: reading %s as %s8; for NumPy's '%s', write %s64\n", dtype, name,
                  dtype, name);
}

/* In "--save *.npy", a forgotten name would cost the first file. A damaged part may be replaced. */
static bool holds_other_data(const char *path) {
    static const char magic[] = "\x89RILLP";
    char start[sizeof magic - 1];
    struct stat file;
    FILE *const in = stat(path, &file) == 0 && S_ISREG(file.st_mode) ? fopen(path, "rb") : NULL;
    if (!in) return false;
    const size_t n = fread(start, 1, sizeof start, in);
    (void)fclose(in);
    return memcmp(start, magic, n) != 0;
}

static int apply_own(const cli_command *command, int index, cli_options *out) {
    if (!command->own) return CLI_WRONG_CALL;
    const cli_option *const option = &command->own[index];
    if (option != command->repeatable) {
        out->own[index] = option->value ? optarg : "";
        return CLI_SUCCESS;
    }
    if (out->repeat_count == CLI_MOST_REPEATS)
        return cli_wrong_call(command, "--%s can be given at most %d times", option->name,
                              CLI_MOST_REPEATS);
    out->repeats[out->repeat_count++] = optarg;
    return CLI_SUCCESS;
}

static int apply(const cli_command *command, int code, cli_options *out) {
    switch (code) {
    case FIELD: out->file.field = optarg; return CLI_SUCCESS;
    case DTYPE: out->file.dtype = optarg; return CLI_SUCCESS;
    case SLICE: return parse_slice(command, &out->file.slice);
    case WHERE: out->filtered = true; return parse_interval(command, "where", &out->where);
    case BINS: return parse_count(command, "bins", RILL_MAX_BINS, &out->bins);
    case RANGE: return parse_range(command, &out->range);
    case AT: out->at = optarg; return CLI_SUCCESS;
    case COUNT: return parse_count(command, "count", INT64_MAX, &out->count);
    case SMALLEST: out->smallest = true; return CLI_SUCCESS;
    case DATASET: out->dataset = optarg; return CLI_SUCCESS;
    case NO_DECODE: out->no_decode = true; return CLI_SUCCESS;
    case OFFSET: return parse_offset(command, &out->offset);
    case SKIP_ABSENT: out->skip_absent = true; return CLI_SUCCESS;
    case LOG: out->log = true; return CLI_SUCCESS;
    case TOLERANCE: out->tolerance = optarg; return CLI_SUCCESS;
    case SKIP_UNSUPPORTED: out->skip_unsupported = true; return CLI_SUCCESS;
    case OVER: out->over = optarg; return CLI_SUCCESS;
    case OP: out->op = optarg; return CLI_SUCCESS;
    case WEIGHTS: out->weights = optarg; return CLI_SUCCESS;
    case EXTENT: out->extent = true; return CLI_SUCCESS;
    case IGNORE_UNITS: out->ignore_units = true; return CLI_SUCCESS;
    case IGNORE_GRID: out->ignore_grid = true; return CLI_SUCCESS;
    case ALLOW_REPEATS: out->allow_repeats = true; return CLI_SUCCESS;
    case IGNORE_TIMES: out->ignore_times = true; return CLI_SUCCESS;
    case OUTPUT: out->output = optarg; return CLI_SUCCESS;
    case SHARD: return parse_shard(command, out);
    case SAVE: out->save = optarg; return CLI_SUCCESS;
    case THREADS: return parse_threads(command, &out->threads);
    case JSON: out->json = true; return CLI_SUCCESS;
    case SHOW_HELP: out->help = true; return CLI_SUCCESS;
    case SHOW_VERSION: out->version = true; return CLI_SUCCESS;
    default: return apply_own(command, code - FIRST_OWN, out);
    }
}

static int read_options(const cli_command *command, int argc, char **argv, cli_options *out) {
    listing list;
    list_options(command, &list);
    cli_parser parser;
    cli_parser_begin(&parser, command, list.options, list.count);
    bool seen[CLI_MOST_OPTIONS] = {0};
    for (int i; (i = cli_parser_next(&parser, argc, argv)) != CLI_NO_MORE_OPTIONS;) {
        if (i == CLI_WRONG_OPTION) return CLI_WRONG_CALL;
        const cli_option *const o = list.options[i];
        /* A second value would silently replace the first. That of --threads changes no result. */
        if (seen[i] && o->value && o != command->repeatable && list.codes[i] != THREADS)
            return cli_wrong_call(command, "--%s can be given only once", o->name);
        seen[i] = true;
        const int status = apply(command, list.codes[i], out);
        if (status != CLI_SUCCESS) return status;
        /* As released, scale and plot answer whatever follows. */
        if (command->own && (out->help || out->version)) break;
    }
    return CLI_SUCCESS;
}

int cli_parse(const cli_command *command, int argc, char **argv, cli_options *out) {
    *out = (cli_options){.range = {.low = -INFINITY, .high = INFINITY},
                         .command = command,
                         .called = command,
                         .file.struct_size = sizeof out->file,
                         .bins = 10,
                         .count = 10,
                         .at = "0.25,0.5,0.75"};
    const int status = read_options(command, argc, argv, out);
    if (status != CLI_SUCCESS) return status;
    out->operands = (const char *const *)argv + optind;
    out->operand_count = (size_t)(argc - optind);
    if (out->help || out->version) return CLI_SUCCESS;
    if (command->wraps && out->operand_count == 0 && strcmp(argv[argc - 1], "--") == 0)
        return cli_wrong_call(command, "no command follows '--'");
    if (command->operands && !command->wraps && out->operand_count == 0)
        return cli_wrong_call(command, "%s needs at least one file", command->name);
    if (!command->operands && out->operand_count > 0)
        return cli_wrong_call(command, "unexpected argument '%s'", out->operands[0]);
    if (out->save && holds_other_data(out->save))
        return cli_wrong_call(command, "--save would overwrite '%s', which is not a saved part",
                              out->save);
    if (out->offset && !out->file.dtype)
        return cli_wrong_call(command, "--offset is for raw files, so it needs --dtype");
    if (out->skip_absent && !out->dataset)
        return cli_wrong_call(command, "--skip-absent needs --dataset");
    warn_if_ambiguous(out->file.dtype);
    return CLI_SUCCESS;
}

rill_dataset_options cli_dataset_options(const cli_options *options) {
    return (rill_dataset_options){.struct_size = sizeof(rill_dataset_options),
                                  .formats = cli_formats(),
                                  .dtype = options->file.dtype,
                                  .offset = options->offset,
                                  .dataset = options->dataset,
                                  .field = options->file.field,
                                  .slice = options->file.slice,
                                  .raw = options->no_decode,
                                  .skip_absent = options->skip_absent};
}

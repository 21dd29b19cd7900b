/* The options of all commands, parsed in one place so that they mean the same everywhere. */
#ifndef RILL_TOOL_OPTIONS_H
#define RILL_TOOL_OPTIONS_H

#include "tool/command.h"
#include "tool/interval.h"

#include <rill/dataset.h>

enum {
    CLI_OPTIONS_JSON = 1 << 0,
    CLI_OPTIONS_THREADS = 1 << 1,
    CLI_OPTIONS_FILES = 1 << 2,
    CLI_OPTIONS_HIST = 1 << 3,
    CLI_OPTIONS_QUANTILE = 1 << 4,
    CLI_OPTIONS_TOP = 1 << 5,
    CLI_OPTIONS_PARTS = 1 << 6,
    CLI_OPTIONS_RAW = 1 << 7,     /* --dtype and --offset */
    CLI_OPTIONS_DATASET = 1 << 8, /* --dataset, --field and --no-decode */
    CLI_OPTIONS_REDUCE = 1 << 9,
    CLI_OPTIONS_OUTPUT = 1 << 10,
    CLI_OPTIONS_DIFF = 1 << 11,
    CLI_OPTIONS_TIMES = 1 << 12, /* in rill-mpi, every command with CLI_OPTIONS_PARTS has it */
    CLI_OPTIONS_AGGREGATION = CLI_OPTIONS_FILES | CLI_OPTIONS_RAW | CLI_OPTIONS_DATASET |
                              CLI_OPTIONS_THREADS | CLI_OPTIONS_JSON
};

enum { CLI_MOST_OWN = 16, CLI_MOST_REPEATS = 64 };

struct cli_options {
    cli_interval where; /* if `filtered` */
    cli_interval range;
    const cli_command *command;
    const cli_command *called;     /* the same, unless `merging` */
    const char *own[CLI_MOST_OWN]; /* as given for command->own: null if not, "" without a value */
    const char *repeats[CLI_MOST_REPEATS]; /* the values of command->repeatable */
    size_t repeat_count;
    const char *const *operands;
    size_t operand_count;
    rill_file_options file;
    size_t bins;
    size_t count;
    const char *at;
    const char *dataset;
    const char *save;
    const char *label; /* of the parts, if `merging` */
    const char *over;  /* these five as given, or null */
    const char *op;
    const char *weights;
    const char *output;
    const char *tolerance;
    uint64_t offset;
    uint64_t shard;
    uint64_t shards; /* 0 without --shard */
    int threads;     /* 0 for all */
    bool no_decode;
    bool skip_absent;
    bool skip_unsupported;
    bool log;
    bool extent;
    bool ignore_units;
    bool ignore_grid;
    bool ignore_times;
    bool allow_repeats;
    bool merging; /* the operands are saved parts */
    bool filtered;
    bool smallest;
    bool json;
    bool help;
    bool version;
};

/* Parses the arguments, of which argv[0] is the command's name. Returns CLI_SUCCESS, or says what
 * is wrong and returns CLI_WRONG_CALL. */
int cli_parse(const cli_command *command, int argc, char **argv, cli_options *out);

void cli_print_help(const cli_command *command);

/* What the command line says about reading, with every format that was built. */
rill_dataset_options cli_dataset_options(const cli_options *options);

#endif

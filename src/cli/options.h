/* The options of all commands, parsed in one place so that they mean the same everywhere. */
#ifndef RILL_CLI_OPTIONS_H
#define RILL_CLI_OPTIONS_H

#include "cli/command.h"

#include <rill.h>

enum { CLI_OPTIONS_JSON = 1 << 0, CLI_OPTIONS_THREADS = 1 << 1, CLI_OPTIONS_FILES = 1 << 2 };

struct cli_options {
    const char *const *operands;
    size_t operand_count;
    rill_file_options file;
    int threads; /* 0 for all */
    bool json;
    bool help;
    bool version;
};

/* Parses the arguments, of which argv[0] is the command's name. Returns CLI_SUCCESS, or says what
 * is wrong and returns CLI_WRONG_CALL. */
int cli_parse(const cli_command *command, int argc, char **argv, cli_options *out);

void cli_print_help(const cli_command *command);

#endif

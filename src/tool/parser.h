/* Finds a command's options among its words, with getopt_long. */
#ifndef RILL_TOOL_PARSER_H
#define RILL_TOOL_PARSER_H

#include "tool/command.h"

#include <getopt.h>
#include <stddef.h>

enum { CLI_MOST_OPTIONS = 48, CLI_LONGEST_OPTION = 23 };
enum { CLI_NO_MORE_OPTIONS = -1, CLI_WRONG_OPTION = -2 };

typedef struct cli_parser {
    const cli_command *command;
    struct option table[CLI_MOST_OPTIONS * CLI_LONGEST_OPTION + 1];
    char spellings[CLI_MOST_OPTIONS * CLI_LONGEST_OPTION][CLI_LONGEST_OPTION + 1];
    int help, output; /* the options that -h and -o stand for, or -1 */
} cli_parser;

void cli_parser_begin(cli_parser *parser, const cli_command *command,
                      const cli_option *const *options, size_t count);

/* Returns the next option's index, with its value in optarg. After the last, optind is at the
 * operands. CLI_WRONG_OPTION has been explained to the user. */
int cli_parser_next(const cli_parser *parser, int argc, char **argv);

#endif

#include "tool/parser.h"

#include "tool/output.h"

#include <stdio.h>
#include <string.h>

/* Above every character, so that getopt's codes for long and short options differ. */
enum { FIRST_CODE = 256 };

static cli_release since(const cli_command *command, const cli_option *option) {
    return option->since > command->since ? option->since : command->since;
}

/* Whether so many letters of its name fit only newer options besides. */
static bool is_oldest(const cli_command *command, const cli_option *const *options, size_t count,
                      const cli_option *option, size_t letters) {
    for (size_t i = 0; i < count; i++)
        if (options[i] != option && strncmp(options[i]->name, option->name, letters) == 0 &&
            since(command, options[i]) <= since(command, option))
            return false;
    return true;
}

/* getopt_long prefers an exact match, so every abbreviation that has a meaning is spelled out. */
void cli_parser_begin(cli_parser *parser, const cli_command *command,
                      const cli_option *const *options, size_t count) {
    parser->command = command;
    parser->help = parser->output = -1;
    size_t n = 0;
    for (size_t i = 0; i < count; i++) {
        const cli_option *const o = options[i];
        if (strcmp(o->name, "help") == 0) parser->help = (int)i;
        if (strcmp(o->name, "output") == 0) parser->output = (int)i;
        struct option entry = {o->name, o->value ? required_argument : no_argument, NULL,
                               FIRST_CODE + (int)i};
        parser->table[n++] = entry;
        for (size_t letters = 1; letters < strnlen(o->name, CLI_LONGEST_OPTION); letters++) {
            if (!is_oldest(command, options, count, o, letters)) continue;
            *(char *)mempcpy(parser->spellings[n], o->name, letters) = '\0';
            entry.name = parser->spellings[n];
            parser->table[n++] = entry;
        }
    }
    parser->table[n] = (struct option){0};
}

static int explain(const cli_command *command, int code, const char *word) {
    if (code == ':') return cli_wrong_call(command, "%s needs a value", word);
    if (optopt >= FIRST_CODE) return cli_wrong_call(command, "'%s' takes no value", word);
    if (optopt) return cli_wrong_call(command, "unknown option '-%c'", optopt);
    return cli_wrong_call(command, "unknown option '%s'", word);
}

int cli_parser_next(const cli_parser *parser, int argc, char **argv) {
    char letters[8];
    (void)snprintf(letters, sizeof letters, "%s:h%s", parser->command->wraps ? "+" : "",
                   parser->output < 0 ? "" : "o:");
    const int code = getopt_long(argc, argv, letters, parser->table, NULL);
    if (code == -1) return CLI_NO_MORE_OPTIONS;
    if (code == 'h') return parser->help;
    if (code == 'o') return parser->output;
    if (code >= FIRST_CODE) return code - FIRST_CODE;
    (void)explain(parser->command, code, argv[optind - 1]);
    return CLI_WRONG_OPTION;
}

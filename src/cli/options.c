#include "cli/options.h"

#include "cli/output.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

/* Above every character, so that getopt's codes for long and short options differ. */
enum { FIELD = 256, DTYPE, THREADS, JSON, SHOW_HELP, SHOW_VERSION };

static const struct known_option {
    const char *name;
    const char *value; /* null if it takes none */
    const char *help;
    int code;
    unsigned group; /* 0 if every command takes it */
} known[] = {
    {"field", "NAME", "read this field of a structured array (a.b if nested)", FIELD,
     CLI_OPTIONS_FILES},
    {"dtype", "TYPE", "read raw files of this type: f64, int32, '>i2', ...", DTYPE,
     CLI_OPTIONS_FILES},
    {"threads", "N", "use at most N threads (default: all)", THREADS, CLI_OPTIONS_THREADS},
    {"json", NULL, "print one JSON object", JSON, CLI_OPTIONS_JSON},
    {"help", NULL, "print this help", SHOW_HELP, 0},
    {"version", NULL, "print the version", SHOW_VERSION, 0},
};

enum { KNOWN_COUNT = sizeof known / sizeof known[0] };

static bool takes(const cli_command *command, const struct known_option *option) {
    return !option->group || (command->options & option->group);
}

void cli_print_help(const cli_command *command) {
    (void)printf("Usage: rill %s [OPTION]...%s%s\n\n%s\nOptions:\n", command->name,
                 command->operands ? " " : "", command->operands ? command->operands : "",
                 command->description);
    for (const struct known_option *o = known; o < known + KNOWN_COUNT; o++) {
        if (!takes(command, o)) continue;
        char label[32];
        (void)snprintf(label, sizeof label, "--%s %s", o->name, o->value ? o->value : "");
        (void)printf("  %-14s %s\n", label, o->help);
    }
}

static int parse_threads(const cli_command *command, const char *text, int *out) {
    char *end;
    const long n = strtol(text, &end, 10);
    if (*end || n < 1 || n > RILL_MAX_THREADS)
        return cli_wrong_call(command, "--threads takes a number from 1 to %d, not '%s'",
                              RILL_MAX_THREADS, text);
    *out = (int)n;
    return CLI_SUCCESS;
}

/* A second value would silently replace the first. */
static int set_once(const cli_command *command, const char *name, const char **out) {
    if (*out) return cli_wrong_call(command, "--%s can be given only once", name);
    *out = optarg;
    return CLI_SUCCESS;
}

static int apply(const cli_command *command, int code, const char *word, cli_options *out) {
    switch (code) {
    case FIELD: return set_once(command, "field", &out->file.field);
    case DTYPE: return set_once(command, "dtype", &out->file.dtype);
    case THREADS: return parse_threads(command, optarg, &out->threads);
    case JSON: out->json = true; return CLI_SUCCESS;
    case 'h':
    case SHOW_HELP: out->help = true; return CLI_SUCCESS;
    case SHOW_VERSION: out->version = true; return CLI_SUCCESS;
    case ':': return cli_wrong_call(command, "%s needs a value", word);
    default:
        if (optopt >= FIELD) return cli_wrong_call(command, "'%s' takes no value", word);
        if (optopt) return cli_wrong_call(command, "unknown option '-%c'", optopt);
        return cli_wrong_call(command, "unknown option '%s'", word);
    }
}

int cli_parse(const cli_command *command, int argc, char **argv, cli_options *out) {
    struct option table[KNOWN_COUNT + 1] = {{0}};
    size_t n = 0;
    for (const struct known_option *o = known; o < known + KNOWN_COUNT; o++)
        if (takes(command, o))
            table[n++] =
                (struct option){o->name, o->value ? required_argument : no_argument, NULL, o->code};

    *out = (cli_options){.file.struct_size = sizeof out->file};
    for (int code; (code = getopt_long(argc, argv, ":h", table, NULL)) != -1;) {
        const int status = apply(command, code, argv[optind - 1], out);
        if (status != CLI_SUCCESS) return status;
    }
    out->operands = (const char *const *)argv + optind;
    out->operand_count = (size_t)(argc - optind);
    if (out->help || out->version) return CLI_SUCCESS;
    if (command->operands && out->operand_count == 0)
        return cli_wrong_call(command, "%s needs at least one file", command->name);
    if (!command->operands && out->operand_count > 0)
        return cli_wrong_call(command, "unexpected argument '%s'", out->operands[0]);
    return CLI_SUCCESS;
}

#include "study/flags.h"

#include "tool/output.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

/* Above every character, so that getopt's codes for long and short options differ. */
enum { SHOW_HELP = 256, SHOW_VERSION, FIRST_FLAG };

static void print_flag(const scale_flag *flag) {
    char label[32];
    (void)snprintf(label, sizeof label, "--%s %s", flag->name, flag->value ? flag->value : "");
    if (flag->help) (void)printf("  %-17s %s\n", label, flag->help);
}

static int print_help(const cli_command *command, const scale_flag *flags, size_t count) {
    (void)printf("Usage: rill %s [OPTION]... %s\n\n%s\nOptions:\n", command->name,
                 command->operands, command->description);
    for (size_t i = 0; i < count; i++) print_flag(&flags[i]);
    print_flag(&(scale_flag){"help", NULL, "print this help"});
    print_flag(&(scale_flag){"version", NULL, "print the version"});
    return CLI_SUCCESS;
}

static int answer(const cli_command *command, int code, const char *word) {
    if (code == SHOW_VERSION) {
        (void)printf("rill %s\n", rill_version());
        return CLI_SUCCESS;
    }
    if (code == ':') return cli_wrong_call(command, "%s needs a value", word);
    if (optopt >= SHOW_HELP) return cli_wrong_call(command, "'%s' takes no value", word);
    if (optopt) return cli_wrong_call(command, "unknown option '-%c'", optopt);
    return cli_wrong_call(command, "unknown option '%s'", word);
}

int scale_parse_flags(const cli_command *command, const scale_flag *flags, size_t count, bool wraps,
                      int argc, char **argv, const char **values, const char **repeats) {
    struct option table[SCALE_MOST_FLAGS + 3] = {{"help", no_argument, NULL, SHOW_HELP},
                                                 {"version", no_argument, NULL, SHOW_VERSION}};
    for (size_t i = 0; i < count; i++)
        table[i + 2] =
            (struct option){flags[i].name, flags[i].value ? required_argument : no_argument, NULL,
                            FIRST_FLAG + (int)i};
    for (int code; (code = getopt_long(argc, argv, wraps ? "+:ho:" : ":ho:", table, NULL)) != -1;) {
        if (code == 'h' || code == SHOW_HELP) return print_help(command, flags, count);
        if (code == 'o') code = FIRST_FLAG;
        if (code < FIRST_FLAG) return answer(command, code, argv[optind - 1]);
        const int i = code - FIRST_FLAG;
        if (values[i]) return cli_wrong_call(command, "--%s can be given only once", flags[i].name);
        const char **const value = repeats && i + 1 == (int)count ? repeats++ : &values[i];
        *value = flags[i].value ? optarg : "";
    }
    return SCALE_GO_ON;
}

bool scale_list_has(const char *list, const char *word) {
    for (const char *item = list;; item++) {
        const size_t length = strcspn(item, ",");
        if (length == strlen(word) && memcmp(item, word, length) == 0) return true;
        item += length;
        if (!*item) return false;
    }
}

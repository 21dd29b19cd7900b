#include "tool/formats.h"
#include "tool/options.h"
#include "tool/output.h"
#include "tool/ranks.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

static const cli_command *const commands[] = {
    &cli_ls,    &cli_stats, &cli_hist, &cli_quantile, &cli_top,  &cli_reduce,
    &cli_merge, &cli_diff,  &cli_topo, &cli_scale,    &cli_plot, NULL,
};

static bool runs(const cli_command *command) {
    return !cli_has_ranks || (command->options & CLI_OPTIONS_PARTS);
}

static int print_help(void) {
    (void)puts("Usage: rill COMMAND [OPTION]... [FILE]...\n\n"
               "Exact, parallel, reproducible aggregation of array files.\n\n"
               "Commands:");
    for (const cli_command *const *c = commands; *c; c++)
        if (runs(*c)) (void)printf("  %-9s %s\n", (*c)->name, (*c)->summary);
    (void)printf("\nFormats: %s.\n", cli_format_names);
    (void)puts("\n'rill COMMAND --help' lists a command's options, and 'rill --version' prints\n"
               "the version. Exit status: 0, 1 for a failure, 2 for a wrong call.");
    return CLI_SUCCESS;
}

static int print_version(void) {
    (void)printf("rill %s\n", rill_version());
    return CLI_SUCCESS;
}

static int refuse(const cli_command *command) {
    return cli_wrong_call(NULL, "rill-mpi runs stats, hist, top and reduce; use rill for %s",
                          command->name);
}

static int run(const cli_command *command, int argc, char **argv) {
    if (command->own && !runs(command)) return refuse(command);
    cli_options options;
    const int status = cli_parse(command, argc, argv, &options);
    if (status != CLI_SUCCESS) return status;
    if (options.version) return print_version();
    if (options.help) {
        cli_print_help(command);
        return CLI_SUCCESS;
    }
    if (!runs(command)) return refuse(command);
    const int outcome = command->run(&options);
    return outcome == CLI_SAVED ? CLI_SUCCESS : outcome;
}

static int dispatch(int argc, char **argv) {
    if (argc < 2) return cli_wrong_call(NULL, "a command is needed, as in 'rill stats FILE'");
    const char *word = argv[1];
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) return print_help();
    if (strcmp(word, "--version") == 0) return print_version();
    for (const cli_command *const *c = commands; *c; c++)
        if (strcmp(word, (*c)->name) == 0) return run(*c, argc - 1, argv + 1);
    if (word[0] == '-') return cli_wrong_call(NULL, "a command must come before '%s'", word);
    return cli_wrong_call(NULL, "unknown command '%s'", word);
}

int main(int argc, char **argv) {
    /* A closed pipe or a limit on file size is then reported like any other failed write. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    cli_ranks_begin();
    const int status = cli_finish(dispatch(argc, argv));
    cli_ranks_end();
    return status;
}

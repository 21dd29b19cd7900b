/* The commands. Each is one file that defines one of these, and a row in main.c. */
#ifndef RILL_TOOL_COMMAND_H
#define RILL_TOOL_COMMAND_H

#include <stdbool.h>

enum {
    CLI_SUCCESS = 0,
    CLI_FAILURE = 1,
    CLI_WRONG_CALL = 2,
    CLI_SAVED = -1 /* a success with nothing to print */
};

/* The release that brought a command or an option. An abbreviation means the oldest option that it
 * fits, so a new option breaks no script. */
typedef enum cli_release { CLI_0_1, CLI_0_2 } cli_release;

typedef struct cli_option {
    const char *name;
    const char *value; /* null if it takes none */
    const char *help;  /* null if it is not for users */
    cli_release since;
} cli_option;

typedef struct cli_options cli_options;

typedef struct cli_command {
    const char *name;
    const char *summary;     /* one line of rill --help */
    const char *description; /* the text of its own --help */
    const char *operands;    /* such as "FILE...", if it needs one or more; null if it takes none */
    const cli_option *own;   /* options that it shares with no other, up to one without a name */
    const cli_option *repeatable;           /* one of those, or null */
    int (*run)(const cli_options *options); /* returns the exit status */
    unsigned options;                       /* the CLI_OPTIONS_ groups that it takes */
    cli_release since;
    bool wraps; /* its operands, if any, are a command, at which its own options end */
} cli_command;

extern const cli_command cli_ls;
extern const cli_command cli_stats;
extern const cli_command cli_hist;
extern const cli_command cli_quantile;
extern const cli_command cli_top;
extern const cli_command cli_reduce;
extern const cli_command cli_merge;
extern const cli_command cli_diff;
extern const cli_command cli_topo;
extern const cli_command cli_scale;
extern const cli_command cli_plot;

#endif

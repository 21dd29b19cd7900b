/* Options of the commands that run or draw a study, which share none with the other commands. */
#ifndef RILL_STUDY_FLAGS_H
#define RILL_STUDY_FLAGS_H

#include "tool/command.h"

#include <stddef.h>

enum { SCALE_MOST_FLAGS = 16, SCALE_GO_ON = -2 };

typedef struct scale_flag {
    const char *name;
    const char *value; /* null if it takes none */
    const char *help;  /* null if it is not for users */
} scale_flag;

/* Sets values[i] to the value of flags[i], if that is given, and leaves optind at the operands. -o
 * stands for flags[0]. With `wraps`, options end at the first operand. With `repeats`, which has
 * room for argc, the last flag may be repeated, and its values go there. Returns SCALE_GO_ON, or
 * the exit status after a wrong call, --help or --version. */
int scale_parse_flags(const cli_command *command, const scale_flag *flags, size_t count, bool wraps,
                      int argc, char **argv, const char **values, const char **repeats);

/* Whether `word` is an item of a list with commas. */
bool scale_list_has(const char *list, const char *word);

#endif

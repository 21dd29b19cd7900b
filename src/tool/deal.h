/* Dealing whole files to ranks, so that each opens only those that it reads. */
#ifndef RILL_TOOL_DEAL_H
#define RILL_TOOL_DEAL_H

#include <rill/dataset.h>

typedef struct cli_deal {
    size_t first; /* among the paths */
    size_t count;
    uint64_t first_position;
    rill_kind kind;   /* that holds the values of all ranks */
    uint32_t applied; /* on any rank */
} cli_deal;

/* Collective, with the same answer on all ranks. False if the files do not deal evenly, or if
 * anything is wrong with them: every rank must then open all, and so finds the fault that one
 * process would. */
bool cli_deal_files(const char *const *paths, size_t n, const rill_dataset_options *options,
                    cli_deal *out);

#endif

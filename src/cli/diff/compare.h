/* Two datasets of one shape, cell by cell. */
#ifndef RILL_CLI_DIFF_COMPARE_H
#define RILL_CLI_DIFF_COMPARE_H

#include "cli/diff/side.h"

typedef struct diff_rules {
    double relative; /* these two count if `tolerant` */
    double absolute;
    int threads;
    bool tolerant;
    bool raw;
} diff_rules;

/* Of the cells that differ. */
typedef struct diff_tally {
    uint64_t count;
    uint64_t numbers; /* those that are a number on both sides, to which the greatest refer */
    double absolute;
    double relative;
    uint64_t first; /* a flat index */
    diff_cell cells[2];
} diff_tally;

rill_status diff_compare(const diff_variable pair[2], const diff_rules *rules, diff_tally *out);

#endif

/* What rill diff prints. */
#ifndef RILL_CLI_DIFF_REPORT_H
#define RILL_CLI_DIFF_REPORT_H

#include "cli/diff/compare.h"

typedef enum diff_sort {
    DIFF_ABSENT,
    DIFF_CONTENTS,
    DIFF_SHAPE,
    DIFF_ORDER,
    DIFF_VALUES
} diff_sort;

typedef struct diff_finding {
    diff_sort sort;
    const diff_variable *pair;
    const char *field; /* or null */
    diff_tally tally;  /* for DIFF_VALUES */
} diff_finding;

/* "numbers", or what else it holds. */
const char *diff_contents(const rill_dataset *dataset);

/* That of the side that has one, and otherwise "". */
const char *diff_name(const diff_variable pair[2]);

/* One line. */
void diff_print_text(const diff_finding *finding);

/* One object. */
void diff_print_json(const diff_finding *finding);

#endif

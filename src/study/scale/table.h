/* The end of a study, on standard output. */
#ifndef RILL_STUDY_SCALE_TABLE_H
#define RILL_STUDY_SCALE_TABLE_H

#include "study/rows.h"

/* Prints the medians of one study, and where its bits differ if it has results. Reorders the rows,
 * of which there is at least one. Fails as scale_no_memory does. */
bool scale_print_table(scale_rows *rows, bool ranks, bool has_results);

#endif

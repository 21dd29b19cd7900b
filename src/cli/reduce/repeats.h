/* Data that would count twice. --allow-repeats turns both checks off. */
#ifndef RILL_CLI_REDUCE_REPEATS_H
#define RILL_CLI_REDUCE_REPEATS_H

#include "cli/reduce/job.h"

/* Refuses two operands that are one file. */
rill_status reduce_check_operands(const cli_options *options);

/* Refuses two pieces that share a cell of a first coordinate that is no time. Such pieces may come
 * in any order, as the members of an ensemble do. */
rill_status reduce_check_cells(const reduce_job *job, const reduce_field *pieces, size_t n);

#endif

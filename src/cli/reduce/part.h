/* What a part's label holds besides the usual, so that a merge needs none of the input. */
#ifndef RILL_CLI_REDUCE_PART_H
#define RILL_CLI_REDUCE_PART_H

#include "cli/reduce/job.h"

/* For a collapsed job and the weights that it had, which may be null. For free(), or null if there
 * is no memory. */
char *reduce_label_tail(reduce_job *job, const reduce_variable *weights);

/* Rebuilds the collapsed job from the label of the parts. */
rill_status reduce_label_read(reduce_job *job);

#endif

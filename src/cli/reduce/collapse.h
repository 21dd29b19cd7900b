/* From the input's field to the result's. */
#ifndef RILL_CLI_REDUCE_COLLAPSE_H
#define RILL_CLI_REDUCE_COLLAPSE_H

#include "cli/reduce/job.h"

/* Gives each reduced coordinate one cell that spans all of its own, and removes the weights and all
 * that no longer holds. The data keep the input's lengths. */
void reduce_collapse(reduce_job *job);

#endif

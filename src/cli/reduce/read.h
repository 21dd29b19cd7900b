/* From a file to a field. */
#ifndef RILL_CLI_REDUCE_READ_H
#define RILL_CLI_REDUCE_READ_H

#include "cli/reduce/job.h"
#include "tool/input.h"

#include <rill/dataset.h>

/* Describes the slice of one operand's dataset, with any weights that it holds. If the first axis
 * is reduced and its cells do not matter, its coordinate and bounds keep only their two ends. */
rill_status reduce_read_field(const reduce_job *job, size_t file, rill_catalog *catalog,
                              const rill_dataset *dataset, reduce_arena *arena, reduce_field *out);

/* Gives the joined field the weights that have a file of their own. */
rill_status reduce_read_weights(reduce_job *job, cli_input *input);

#endif

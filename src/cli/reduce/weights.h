/* Pairs each value with its weight: the product of the weights' variable and the extents. */
#ifndef RILL_CLI_REDUCE_WEIGHTS_H
#define RILL_CLI_REDUCE_WEIGHTS_H

#include "cli/reduce/job.h"

/* Turns the input, which may still hold NaNs, into a stream of rill_pair, or fails it. Where the
 * value or the weight is missing, the pair is 0 with the weight -0, which no other has. */
void reduce_weigh(reduce_job *job, rill_stream *s);

#endif

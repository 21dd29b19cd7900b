/* What rill_team must know of a stream: whether it equals another's, and what it inherits. */
#ifndef RILL_EXEC_KINSHIP_H
#define RILL_EXEC_KINSHIP_H

#include "pipeline/pipeline.h"

/* For a stream that a kernel has made: fails it if it has that mark. Returns it. */
rill_stream *rill_refuse_team_in_kernel(rill_stream *s);

/* Returns make(first, second), which consumes both. It is a team's stream if either was. */
rill_stream rill_stream_of_two(rill_stream *first, rill_stream *second,
                               rill_stream (*make)(rill_stream *first, rill_stream *second));

/* A number that equal pipelines share, whichever threads made them. It cannot see into contexts. */
uint64_t rill_pipeline_digest(const rill_pipeline *p);

#endif

/* How a terminal takes its stream, which may be a team's. */
#ifndef RILL_EXEC_CONSUME_H
#define RILL_EXEC_CONSUME_H

#include "exec/teamwork.h"

/* Whether the stream's terminal must call rill_teamwork, whatever fails before. In a kernel, it
 * fails a marked stream instead. Ask before the stream is consumed. */
bool rill_meets_team(rill_stream *s);

/* As rill_pipeline_take, for a terminal whose result has one owner. A team is met, and refused. */
rill_status rill_take_for_one_owner(rill_stream *s, const char *name, rill_pipeline **out);

/* The same, and then plans the pipeline and calls `ending`. */
rill_status rill_consume(rill_stream *s, rill_goal goal, rill_ending_fn *ending, void *context);

/* Consumes the stream and calls the errand's `ending`, which writes the outputs: under rill_team on
 * thread 0 alone. */
rill_status rill_run_errand(rill_stream *s, const rill_errand *errand);

#endif

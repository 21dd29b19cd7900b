/* A cursor pulls a whole pipeline in encounter order, a batch at a time. Its caller provides the
 * default floating-point environment, around rill_cursor_open too, which runs the barriers. */
#ifndef RILL_EXEC_CURSOR_H
#define RILL_EXEC_CURSOR_H

#include "exec/plan.h"

/* It needs its own alignment, and must not move while open. */
typedef struct rill_cursor {
    rill_run run;
    rill_plan plan;
    rill_chain chain;
} rill_cursor;

/* Borrows the pipeline, which can be run only once, and runs it under `settings`. Of the demand,
 * `positions`, `short_circuit` and `may_be_endless` count. `name` is for messages. The cursor must
 * be closed whether or not this succeeds. */
rill_status rill_cursor_open(rill_cursor *cursor, rill_pipeline *pipeline,
                             const rill_settings *settings, rill_demand demand, const char *name);

static inline bool rill_cursor_over(const rill_cursor *cursor) {
    return rill_chain_idle(&cursor->chain);
}

/* One step of a cursor that is not over. It gives 0 to `most` elements, valid until the next. After
 * a failure the cursor may only be closed. */
rill_status rill_cursor_next(rill_cursor *cursor, size_t most, rill_batch *batch);

void rill_cursor_close(rill_cursor *cursor);

#endif

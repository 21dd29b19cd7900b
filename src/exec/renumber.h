/* The stage that the planner adds where positions start again from 0 and somebody reads them. */
#ifndef RILL_EXEC_RENUMBER_H
#define RILL_EXEC_RENUMBER_H

#include "pipeline/stage.h"

/* A stage in the arena that numbers the output of `after`, or null. */
rill_stage *rill_renumbering(rill_arena *arena, const rill_stage *after);

#endif

/* What each worker notes during a fork, for the statistics and the profile. */
#ifndef RILL_EXEC_SHIFT_H
#define RILL_EXEC_SHIFT_H

#include "exec/job.h"
#include "exec/queues.h"

/* Counts the run that the worker has just done from `domain`. */
void rill_shift_count(rill_job *job, uint32_t worker, uint32_t domain, rill_span span);

/* Says how much processor time that run took, which starts at `begin`. */
void rill_shift_time(rill_job *job, uint32_t worker, uint64_t begin, uint64_t time);

/* Adds up the shifts of a fork's tasks, and returns the time that they spent. */
uint64_t rill_shifts_end(rill_job *job, uint32_t tasks);

#endif

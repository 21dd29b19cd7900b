/* The part of a job that a team shares. */
#ifndef RILL_EXEC_FORKED_H
#define RILL_EXEC_FORKED_H

#include "exec/job.h"
#include "exec/team.h"

/* Does the job from `begin` on, and returns the nanoseconds that its workers spent in all. A tree's
 * tasks claim from their domains' queues. In a direct fork each thread starts on a block of its
 * own, and cuts its claims by `expected`, the nanoseconds that the work would take one thread. */
uint64_t rill_job_fork(rill_job *job, uint64_t begin, rill_fork_shape shape, uint64_t expected);

#endif

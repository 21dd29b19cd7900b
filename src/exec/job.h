/* The library's one parallel-for. It hands runs of consecutive leaves to the workers of a run. */
#ifndef RILL_EXEC_JOB_H
#define RILL_EXEC_JOB_H

#include "exec/queues.h"
#include "exec/run.h"
#include "pipeline/chain.h"

#include <pthread.h>

typedef struct rill_job rill_job;

/* Does the indexes [begin, end) as worker number `worker`, which no other thread is at the time. */
typedef rill_status rill_work_fn(rill_job *job, uint32_t worker, uint64_t begin, uint64_t end);

struct rill_job {
    rill_run *run;
    rill_work_fn *work;
    void *context;
    /* Optional. The segment that the indexes are of, whose source says where their data lives. */
    const rill_segment *segment;
    uint64_t begin; /* a leaf boundary */
    uint64_t end;
    uint64_t grain; /* see leaves.h. If it is not 0, the job forks at once */

    /* The rest is the scheduler's, and starts zeroed. */
    _Atomic uint64_t bound; /* runs that start at or past it are not needed */
    rill_queues queues;
    pthread_mutex_t lock;
    rill_failure failure; /* the earliest, under `lock` */
    uint64_t failed_at;
    _Atomic uint64_t done;
    _Atomic uint64_t busy; /* nanoseconds, over all workers */
    uint64_t report_due;   /* under `lock` */
};

/* Returns once every needed run has ended. A failure stops the runs after it but not those before,
 * so the one that is reported, on the calling thread, is the earliest. */
rill_status rill_job_run(rill_job *job);

/* Whether the run that starts at `begin` should go on. */
static inline bool rill_job_needs(rill_job *job, uint64_t begin) {
    /* Relaxed: a stale value only costs one more batch. */
    return begin < atomic_load_explicit(&job->bound, memory_order_relaxed);
}

#endif

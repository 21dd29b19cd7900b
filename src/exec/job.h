/* The library's one parallel-for. It hands runs of consecutive leaves to the workers of a run. */
#ifndef RILL_EXEC_JOB_H
#define RILL_EXEC_JOB_H

#include "exec/run.h"
#include "pipeline/chain.h"

#include <pthread.h>

typedef struct rill_job rill_job;

/* Does the indexes [begin, end) as worker number `worker`, which no other thread is at the time. If
 * it stops short, it lowers that worker's `run_end`. */
typedef rill_status rill_work_fn(rill_job *job, uint32_t worker, uint64_t begin, uint64_t end);

/* What a job's workers do with their results when it forks. The last two are optional, as a pair,
 * and get the job's context. */
typedef struct rill_job_joining {
    /* On the caller, before the fork. In a brief one, each worker starts on its own block. */
    rill_status (*prepare)(rill_job *job, bool brief);
    /* In a worker's task, after its last run. */
    void (*retire)(void *context, uint32_t worker);
    /* In the task of the later of two siblings that have retired (see climb.h). A task that began
     * too late to find work takes no part. */
    void (*absorb)(void *context, uint32_t worker, uint32_t other);
} rill_job_joining;

struct rill_job {
    rill_run *run;
    rill_work_fn *work;
    void *context;
    const rill_job_joining *joining; /* optional */
    /* Optional. The segment that the indexes are of, whose source says where their data lives. */
    const rill_segment *segment;
    uint64_t begin; /* a leaf boundary, unless `any_cut` */
    uint64_t end;
    uint64_t grain;     /* see leaves.h. If it is not 0, the job forks at once */
    uint64_t signature; /* the same for jobs whose indexes should cost the same */

    bool alone;     /* it must run on the calling thread */
    bool pays;      /* its owner has timed such work, and knows that it is worth a fork */
    bool searching; /* it may stop early, so its length says nothing of its cost */
    bool any_cut;   /* its runs need not be whole leaves */
    bool in_order;  /* claims come in the order of the indexes, wherever their data lives */

    /* The rest is the scheduler's, and starts zeroed. */
    _Atomic uint64_t bound; /* runs that start at or past it are not needed */
    _Atomic bool cancelled;
    pthread_mutex_t lock;
    rill_failure failure; /* the earliest, under `lock` */
    uint64_t failed_at;
    _Atomic uint64_t done;
    uint64_t report_due; /* under `lock`. It may start as the job before left it */
};

/* Returns once every needed run has ended. A failure stops the runs after it but not those before,
 * so the one that is reported, on the calling thread, is the earliest. */
rill_status rill_job_run(rill_job *job);

/* Keeps the calling thread's message as the failure of the run that starts at `begin`. */
void rill_job_fail(rill_job *job, uint64_t begin, rill_status status);

/* Says that the runs after the one that starts at `begin` are not needed, nor their failures. */
void rill_job_stop_after(rill_job *job, uint64_t begin);

/* Says that no run is needed any more, and cancels the tasks that have not started. */
void rill_job_cancel(rill_job *job);

/* Calls body(context, worker, i) for each i below n, forking at once if the run has a team. The
 * worker's number is below run->team, and rill_run_worker gives its arena. */
typedef rill_status rill_each_fn(void *context, uint32_t worker, uint64_t index);
rill_status rill_parallel_for(rill_run *run, uint64_t n, rill_each_fn *body, void *context);

/* Whether the run that starts at `begin` should go on. */
static inline bool rill_job_needs(rill_job *job, uint64_t begin) {
    /* Relaxed: a stale value only costs one more batch. */
    return begin < atomic_load_explicit(&job->bound, memory_order_relaxed);
}

#endif

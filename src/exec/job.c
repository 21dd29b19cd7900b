/* Where a job's runs stop, and how they fail. */
#include "exec/job.h"

static void lower_bound(rill_job *job, uint64_t bound) {
    uint64_t old = atomic_load(&job->bound);
    while (bound < old && !atomic_compare_exchange_weak(&job->bound, &old, bound)) {
    }
}

void rill_job_stop_after(rill_job *job, uint64_t begin) {
    lower_bound(job, begin + 1);
}

void rill_job_cancel(rill_job *job) {
    job->cancelled = true;
    job->bound = 0;
}

void rill_job_fail(rill_job *job, uint64_t begin, rill_status status) {
    (void)pthread_mutex_lock(&job->lock);
    if (!job->failure.status || begin < job->failed_at) {
        rill_failure_keep(&job->failure, status);
        job->failed_at = begin;
    }
    (void)pthread_mutex_unlock(&job->lock);
    rill_job_stop_after(job, begin);
}

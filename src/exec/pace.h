/* One run of a job, for the scheduler's files: doing it, timing it and counting it. */
#ifndef RILL_EXEC_PACE_H
#define RILL_EXEC_PACE_H

#include "base/clock.h"
#include "exec/job.h"

static inline void rill_job_do(rill_job *job, uint32_t worker, uint64_t begin, uint64_t end) {
    rill_worker *const w = rill_run_worker(job->run, worker);
    w->origin = begin;
    w->run_end = end;
    w->delivered = 0;
    const rill_status status = job->work(job, worker, begin, end);
    if (status) rill_job_fail(job, begin, status);
}

/* The grain between whose leaves its runs may end. */
static inline uint64_t rill_job_cuts(const rill_job *job) {
    return job->any_cut ? 1 : job->grain;
}

/* Whether it counts for progress and statistics. */
static inline bool rill_job_visible(const rill_job *job) {
    return job->segment && !job->segment->internal;
}

static inline bool rill_job_reports(const rill_job *job) {
    return job->run->settings.progress && rill_job_visible(job);
}

/* The time between reports of progress, in nanoseconds. */
enum { RILL_REPORT_EVERY = 100000000 };

/* A worker's clock, and the length that its next run should have. */
typedef struct rill_pace {
    uint64_t started;
    uint64_t now;
    uint64_t span;
} rill_pace;

static inline rill_pace rill_pace_start(void) {
    const uint64_t now = rill_now();
    return (rill_pace){now, now, 1};
}

/* Does a run, brings the pace up to date, and reports progress if that is due. */
void rill_job_do_timed(rill_job *job, uint32_t worker, uint64_t begin, uint64_t end, rill_pace *p);

#endif

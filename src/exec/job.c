/* A job's runs: where they stop, how they fail, and how long they should be. */
#include "base/fpenv.h"
#include "exec/pace.h"

/* What a run should last, in nanoseconds. A claim costs about 100. */
enum { RUN_TIME = 200000 };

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

static void report_progress(rill_job *job, uint64_t indexes, uint64_t now) {
    const rill_settings *const settings = &job->run->settings;
    job->done += indexes;
    if (pthread_mutex_trylock(&job->lock) != 0) return;
    if (now >= job->report_due) {
        const bool known = job->segment->source->flags & (RILL_FLAG_INDEXED | RILL_FLAG_SIZED);
        settings->progress(settings->progress_context, job->begin + job->done,
                           known ? job->segment->extent : 0);
        rill_fpenv_mend();
        job->report_due = now + RILL_REPORT_EVERY;
    }
    (void)pthread_mutex_unlock(&job->lock);
}

void rill_job_do_timed(rill_job *job, uint32_t worker, uint64_t begin, uint64_t end, rill_pace *p) {
    rill_job_do(job, worker, begin, end);
    const uint64_t length = end - begin;
    const uint64_t now = rill_now();
    const uint64_t took = now - p->now;
    p->now = now;
    if (took > RUN_TIME)
        p->span = length / rill_divide_up(took, RUN_TIME) + 1;
    else
        p->span = rill_mul_saturating(length, took < RUN_TIME / 8   ? 4
                                              : took < RUN_TIME / 2 ? 2
                                                                    : 1);
    if (rill_job_reports(job))
        report_progress(job, rill_run_worker(job->run, worker)->run_end - begin, now);
}

#include "exec/pace.h"

#include "base/fpenv.h"

/* What a run should last, in nanoseconds. A claim costs about 100. */
enum { RUN_TIME = 200000 };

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

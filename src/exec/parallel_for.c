#include "exec/job.h"

typedef struct loop {
    rill_each_fn *body;
    void *context;
} loop;

static rill_status work(rill_job *job, uint32_t worker, uint64_t begin, uint64_t end) {
    const loop *const l = job->context;
    rill_status status = RILL_OK;
    for (uint64_t i = begin; i < end && !status && rill_job_needs(job, begin); i++)
        status = l->body(l->context, worker, i);
    return status;
}

rill_status rill_parallel_for(rill_run *run, uint64_t n, rill_each_fn *body, void *context) {
    rill_job job = {
        .run = run, .work = work, .context = &(loop){body, context}, .end = n, .grain = 1};
    return rill_job_run(&job);
}

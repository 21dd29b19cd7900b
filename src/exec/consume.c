#include "exec/consume.h"

#include "exec/kinship.h"
#include "exec/team.h"
#include "numa/binding.h"

#include <omp.h>

bool rill_meets_team(rill_stream *s) {
    if (!rill_private_is_team(s)) return false;
    rill_meet_openmp();
    if (!rill_in_kernel()) return omp_get_level() > 0;
    (void)rill_refuse_team_in_kernel(s);
    return false;
}

rill_status rill_take_for_one_owner(rill_stream *s, const char *name, rill_pipeline **out) {
    const bool team = rill_meets_team(s);
    rill_status status = rill_pipeline_take(s, out);
    if (!team) return status;
    status = rill_teamwork(status ? status : rill_refuse_owner(name), NULL, &(rill_errand){0});
    rill_pipeline_free(*out);
    *out = NULL;
    return status;
}

rill_status rill_consume(rill_stream *s, rill_goal goal, rill_ending_fn *ending, void *context) {
    rill_pipeline *pipeline;
    rill_status status = rill_take_for_one_owner(s, goal.name, &pipeline);
    if (!status) status = rill_execute(pipeline, goal, ending, context);
    rill_pipeline_free(pipeline);
    return status;
}

rill_status rill_run_errand(rill_stream *s, const rill_errand *errand) {
    const bool team = rill_meets_team(s);
    rill_pipeline *pipeline;
    rill_status status = rill_pipeline_take(s, &pipeline);
    if (team) {
        status = rill_teamwork(status, pipeline, errand);
    } else if (!status) {
        status = rill_execute(pipeline, errand->goal, errand->ending, errand->context);
        rill_outputs_add(&errand->outputs, status);
    }
    rill_pipeline_free(pipeline);
    return status;
}
